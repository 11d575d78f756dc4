"""Upper bounds on KL(p_t‖A): the ones that can be proved, and the chapter's. docs/experiments.md has the proofs."""

from dataclasses import dataclass

import numpy as np

from ..beliefs.analysis import stays_below
from ..beliefs.simplex import Array, kl
from .descent import Operator, mirror, mixture
from .energies import KL, Chip, CrossEntropy, Energy, Quadratic

ROUNDING = 1e-20  # a computed belief stops at rounding error, so no bound is claimed below this


@dataclass(frozen=True)
class Bound:
    values: Array  # by step; NaN where it claims nothing
    reason: str  # why it holds, or why there is none
    rate: float | None = None  # its factor per step, where that is constant

    def t_eff(self, epsilon: float) -> int | None:
        """The step from which the bound is below ε. With a constant rate, that may lie past the end of the run."""
        if self.rate is None:
            return stays_below(self.values, epsilon)
        if self.values[0] < epsilon:
            return 0
        return 1 + (int(np.log(self.values[0] / epsilon) / -np.log(self.rate)) if self.rate else 0)


def _geometric(first: float, rate: float, count: int, reason: str) -> Bound:
    return Bound(np.maximum(first * rate ** np.arange(count), ROUNDING), reason, rate)


def _running(first: float, factors: Array, reason: str) -> Bound:
    """first · (ρ_0 ⋯ ρ_{t−1})², for factors ρ that are measured along the run."""
    values = first * np.append(1, factors[:-1]).cumprod() ** 2
    return Bound(np.where(np.isfinite(values), np.maximum(values, ROUNDING), np.nan), reason)


def _none(count: int, reason: str) -> Bound:
    return Bound(np.full(count, np.nan), reason)


@np.errstate(all="ignore")
def proved_bound(energy: Energy, operator: Operator, step_size: float, beliefs: Array) -> Bound:
    anchor, start, count = energy.anchor, beliefs[0], len(beliefs)
    euclidean = float(((start - anchor) ** 2).sum() / anchor.min())  # KL(p‖A) ≤ ‖p − A‖² / min A

    if operator is mixture:
        if step_size <= 1:
            reason = "KL is convex, so each step of mixing multiplies it by at most 1 − η."
            return _geometric(float(kl(start, anchor)), 1 - step_size, count, reason)
        energy = Quadratic(anchor, np.ones_like(anchor))
    if isinstance(energy, Chip):
        return _none(count, "The chip's minima need not be at the anchor.")
    if operator is mirror:
        return _mirror_bound(energy, step_size, beliefs)
    if isinstance(energy, Quadratic):
        factor = energy.contraction(step_size)
        if factor >= 1:
            return _none(count, f"The proof needs η < 2/L = {2 / energy.stiffness.max():.3g}.")
        reason = f"Each step multiplies the Euclidean distance to the anchor by at most ρ = {factor:.4g}."
        return _geometric(euclidean, factor**2, count, reason)

    # ∇E(p) − ∇E(A) = h (p − A) exactly, for these secant slopes h.
    gap = beliefs - anchor
    slopes = np.where(gap == 0, 1 / anchor, np.log1p(gap / anchor) / gap) if isinstance(energy, KL) else 1 / beliefs
    factors = np.where((beliefs > 0).all(-1), np.abs(1 - step_size * slopes).max(-1), np.nan)
    reason = (
        "This energy has no finite L, so the bound multiplies up a proved factor for each step, which can exceed 1."
    )
    return _running(euclidean, factors, reason)


def _mirror_bound(energy: Energy, step_size: float, beliefs: Array) -> Bound:
    """From KL ≤ R²/8, where R is the range of log(p/A)."""
    count = len(beliefs)
    first = float(np.ptp(np.log(beliefs[0] / energy.anchor)) ** 2 / 8)
    if not np.isfinite(first):
        return _none(count, "A mirror step cannot leave the edge of the simplex.")
    if isinstance(energy, CrossEntropy):
        reason = "The bound multiplies up a proved factor for each step's range of log(p/A), which can exceed 1."
        return _running(first, np.abs(1 - step_size * energy.anchor / beliefs).max(-1), reason)
    if not isinstance(energy, KL):
        return _none(count, "We have no proof for mirror steps on a quadratic energy.")
    if step_size >= 2:
        return _none(count, "The proof needs η < 2.")
    reason = "Each step multiplies the range of log(p/A) by exactly |1 − η|."
    return _geometric(first, (1 - step_size) ** 2, count, reason)


def chapter_constants(energy: Energy, operator: Operator) -> tuple[float, float] | None:
    """The chapter's μ and L. Where curvature varies we take it at the anchor, as section 10.5 does at one belief."""
    if operator is mixture:
        return 1.0, 1.0
    if isinstance(energy, Chip):
        return None
    curvature = energy.curvature(energy.anchor)
    return float(curvature.min()), float(curvature.max())


def chapter_limit(mu: float, lipschitz: float) -> float:
    return 2 * mu / lipschitz**2


def chapter_bound(energy: Energy, operator: Operator, step_size: float, beliefs: Array) -> Bound:
    """KL_t ≤ kᵗ KL_0, with k = 1 − η(2μ − ηL²)/C. This is the chapter's claim, and runs can cross it.

    The chapter leaves C open. We take 1/min A, for which KL(p‖A) ≤ C‖p − A‖² is true.
    """
    constants = chapter_constants(energy, operator)
    if constants is None:
        return _none(len(beliefs), "The chapter's theorem does not cover it either.")
    mu, lipschitz = constants
    if step_size >= (limit := chapter_limit(mu, lipschitz)):
        return _none(len(beliefs), f"The chapter's bound needs η < 2μ/L² = {limit:.3g}.")
    rate = min(1 - step_size * (2 * mu - step_size * lipschitz**2) * energy.anchor.min(), 1 - 1e-16)
    return _geometric(float(kl(beliefs[0], energy.anchor)), rate, len(beliefs), f"The chapter's k is {rate:.4g}.")
