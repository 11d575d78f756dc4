"""The one analysis: where a belief settles, when, and whether that is the prior."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from .simplex import Array, kl
from .statistics import mean_and_margin
from .trajectory import YES, Trajectory

QUIET_KL = 0.01  # the chapter's threshold ε
QUIET_STEPS = 5  # the chapter's window w
SEPARATED = 0.25  # the least gap in belief between true and false chains that counts as telling them apart
NEAR_PRIOR = 0.05  # how close the plateau must be to count as the prior
DRIFT = 0.03  # how far the late belief may move and still count as settled


class Regime(StrEnum):
    RETURNS_TO_PRIOR = "returns-to-prior"
    HOLDS_TRUTH = "holds-truth"
    SETTLES_ELSEWHERE = "settles-elsewhere"
    NEVER_LEARNED = "never-learned"
    STILL_MOVING = "still-moving"


@dataclass(frozen=True)
class Analysis:
    """Curves are by step, and follow one answer over the chains on which that answer is true."""

    belief: Array  # the mean
    band: Array  # [2, step], the 10th and 90th percentiles over chains
    separation: Array  # the mean where the answer is true, less the mean where it is false
    kl_step: Array  # KL(mean belief ‖ the one before); NaN at step 0
    kl_prior: Array  # KL(mean belief ‖ prior); NaN without a prior
    window: range  # the steps at which the belief separates true chains from false ones
    t_conv: int | None
    t_eff: int | None
    plateau: float
    plateau_interval: tuple[float, float]  # 95%, over chains; NaN for a single chain
    regime: Regime | None  # None where the belief has settled and there is no prior to compare it with


def algorithm1(beliefs: Array, threshold: float = QUIET_KL, steps: int = QUIET_STEPS) -> int | None:
    """The first step that is followed by `steps` moves each below `threshold` in KL, or None.

    The chapter's listing also accepts a short last stretch and then reads past the end; this does not.
    It detects slow change, which a steady climb shows too, and so says nothing about the prior.
    """
    quiet = kl(beliefs[1:], beliefs[:-1]) < threshold
    if len(quiet) < steps:
        return None
    found = np.flatnonzero(sliding_window_view(quiet, steps).all(-1))
    return int(found[0]) if len(found) else None


def stays_below(values: Array, threshold: float) -> int | None:
    """The first step from which every value is below the threshold, or None. On KL to the prior this is t_eff.

    >>> stays_below(np.array([0.0, 1.0, 0.001, 0.0]), 0.01)
    2
    """
    above = np.flatnonzero(~(values < threshold))
    first = int(above[-1]) + 1 if len(above) else 0
    return first if first < len(values) else None


def analyse(trajectory: Trajectory, answer: int = YES) -> Analysis:
    beliefs, prior, truth = trajectory.beliefs, trajectory.prior, trajectory.truth
    followed = beliefs[..., answer]  # [chain, step]
    is_true = np.ones(followed.shape, bool) if truth is None else truth == answer
    mean = _mean(beliefs, is_true[..., None])  # [step, answer]
    curve = mean[:, answer]

    separation, noise = _separation(followed, is_true, None if prior is None else prior[answer])
    window = _longest_run((separation > SEPARATED) & (separation > 4 * noise))
    late = slice(-max(1, len(curve) // 5), None)
    settled = _mean(followed[:, late].T, is_true[:, late].T)  # [chain]
    settled = settled[~np.isnan(settled)]
    plateau, margin = map(float, mean_and_margin(settled))

    # Confident guesses can average to the prior, so the chains must also be near it one by one.
    at_prior = (
        prior is not None
        and abs(plateau - prior[answer]) <= NEAR_PRIOR
        and np.abs(followed[:, late][is_true[:, late]] - prior[answer]).mean() <= 2 * NEAR_PRIOR
    )
    regime: Regime | None
    if truth is not None and not np.isnan(separation).all() and window.stop <= 1:
        regime = Regime.NEVER_LEARNED  # echoing step 0 is not reasoning
    elif truth is not None and separation[-1] >= max(0.7, np.fmax.reduce(separation) - 0.1):
        regime = Regime.HOLDS_TRUTH
    elif at_prior:
        regime = Regime.RETURNS_TO_PRIOR
    elif _is_drifting(curve):
        regime = Regime.STILL_MOVING
    else:
        regime = None if prior is None else Regime.SETTLES_ELSEWHERE

    kl_prior = np.full(len(curve), np.nan) if prior is None else kl(mean, prior)
    return Analysis(
        belief=curve,
        band=_percentiles(followed, is_true, np.array([0.1, 0.9])),
        separation=separation,
        kl_step=np.append(np.nan, kl(mean[1:], mean[:-1])),
        kl_prior=kl_prior,
        window=window,
        t_conv=algorithm1(mean),
        t_eff=stays_below(kl_prior, QUIET_KL),
        plateau=plateau,
        plateau_interval=(max(plateau - margin, 0), min(plateau + margin, 1)),
        regime=regime,
    )


def _mean(values: Array, chosen: NDArray[np.bool_]) -> Array:
    """The mean over the first axis of the chosen entries; NaN where none is chosen."""
    with np.errstate(invalid="ignore"):
        return np.where(chosen, values, 0).sum(0) / chosen.sum(0)


def _percentiles(values: Array, chosen: NDArray[np.bool_], shares: Array) -> Array:
    """Nearest-rank percentiles over chains. One sort, where np.nanquantile loops over the steps."""
    ranked = np.sort(np.where(chosen, values, np.nan), axis=0)  # NaN sorts last
    ranks = np.rint(shares[:, None] * np.maximum(chosen.sum(0) - 1, 0)).astype(int)
    return np.take_along_axis(ranked, ranks, axis=0)


def _separation(followed: Array, is_true: NDArray[np.bool_], prior: float | None) -> tuple[Array, Array]:
    """The gap between true and false chains, and its standard error.

    With no false chain to compare, it is the share of the way from the prior to certainty.
    """
    if is_true.all():
        rise = np.nan if prior is None or prior == 1 else (followed.mean(0) - prior) / (1 - prior)
        return np.broadcast_to(rise, followed.shape[1:]), np.zeros(followed.shape[1])
    groups = (is_true, ~is_true)
    means = [_mean(followed, group) for group in groups]
    variances = [
        _mean((followed - mean) ** 2, group) / np.maximum(group.sum(0), 1)
        for mean, group in zip(means, groups, strict=True)
    ]
    return means[0] - means[1], np.sqrt(variances[0] + variances[1])


def _longest_run(flags: NDArray[np.bool_]) -> range:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)
    return max((range(start, stop) for start, stop in edges), key=len, default=range(0))


def _is_drifting(curve: Array) -> bool:
    """Whether the last fifth of the curve differs from the fifth before it, or swings within itself."""
    fifth = max(1, len(curve) // 5)
    last, before = curve[-fifth:], curve[-2 * fifth : -fifth]
    return len(before) == 0 or not (abs(last.mean() - before.mean()) <= DRIFT and last.std() <= 2 * DRIFT)
