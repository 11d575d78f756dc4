"""The reasoning operators F, their iteration, and the step size past which they fail."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..beliefs.simplex import Array, project
from .energies import Energy

Operator = Callable[[Energy, Array, Array], Array]
Schedule = Callable[[int, Array], Array | float]  # (step, beliefs [..., class]) -> step sizes [...]


def projected(energy: Energy, belief: Array, step_size: Array) -> Array:
    """The chapter's operator, F(p) = proj(p − η ∇E(p))."""
    return project(belief - step_size * energy.gradient(belief))


def mirror(energy: Energy, belief: Array, step_size: Array) -> Array:
    """F(p) ∝ p exp(−η ∇E(p)): the same step, in the geometry of KL."""
    logits = np.log(belief) - step_size * energy.gradient(belief)
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return odds / odds.sum(-1, keepdims=True)


def mixture(energy: Energy, belief: Array, step_size: Array) -> Array:
    """F(p) = (1 − η) p + η A, whatever the energy. Only η > 1 needs the projection."""
    return project(belief + step_size * (energy.anchor - belief))


OPERATORS: dict[str, Operator] = {"projected": projected, "mirror": mirror, "mixture": mixture}


@dataclass(frozen=True)
class Descent:
    """A run that reaches the edge where the gradient is infinite has no next step, and is NaN from there on."""

    beliefs: Array  # [step, ..., class]
    step_sizes: Array  # [step, ...], of the step that leaves each belief

    @property
    def crash(self) -> int | None:
        """For a single run, the step at which it met an infinite gradient."""
        lost = np.flatnonzero(np.isnan(self.beliefs[:, 0]))
        return int(lost[0]) - 1 if len(lost) else None


def descend(energy: Energy, operator: Operator, start: Array, schedule: Schedule, steps: int) -> Descent:
    """Iterate F from one start, or from many at once."""
    # In memory the class comes first, because NumPy is slow along a short last axis.
    beliefs = np.moveaxis(np.empty((steps + 1, start.shape[-1], *start.shape[:-1])), 1, -1)
    step_sizes = np.empty(beliefs.shape[:-1])
    beliefs[0] = start
    with np.errstate(all="ignore"):
        for step in range(steps + 1):
            step_sizes[step] = schedule(step, beliefs[step])
            if step < steps:
                size = step_sizes[step, ..., None]
                beliefs[step + 1] = np.where(size == 0, beliefs[step], operator(energy, beliefs[step], size))
    return Descent(beliefs, np.where(np.isnan(beliefs[..., 0]), np.nan, step_sizes))


def local_rates(energy: Energy, operator: Operator, rest: Array) -> Array:
    """The eigenvalues λ, ascending, such that near a fixed point each step multiplies the error by 1 − ηλ."""
    classes = len(rest)
    if operator is mixture:
        return np.ones(classes - 1)
    # A step is −η M ∇E. M removes the part of the gradient that would leave the simplex.
    metric = np.diag(rest) - np.outer(rest, rest) if operator is mirror else np.eye(classes) - 1 / classes
    rates = np.linalg.eigvals(metric * energy.curvature(rest)).real
    return np.sort(np.delete(rates, np.abs(rates).argmin()))  # the zero belongs to the direction off the simplex


def stability_limit(energy: Energy, operator: Operator, rest: Array) -> float:
    """The step size above which a fixed point repels. It is local: a distant start can fail below it."""
    return float(2 / local_rates(energy, operator, rest)[-1])
