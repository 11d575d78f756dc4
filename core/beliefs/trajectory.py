"""The one form in which beliefs reach the analysis."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .simplex import Array, yes_no

YES = 1


@dataclass(frozen=True)
class Trajectory:
    beliefs: Array  # [chain, step, answer] probabilities; step 0 is the start, and NaN is a step that a chain lacks
    prior: Array | None = None  # [answer]; NaN where an answer's share is not known
    truth: NDArray[np.integer] | None = None  # [chain, step], the index of the right answer

    def __post_init__(self) -> None:
        if self.beliefs.ndim != 3 or 0 in self.beliefs.shape:
            raise ValueError(f"beliefs must have the shape [chain, step, answer]; got {self.beliefs.shape}")
        if self.prior is not None and self.prior.shape != self.beliefs.shape[2:]:
            raise ValueError(f"the prior needs {self.beliefs.shape[2]} entries; got {self.prior.shape}")
        if self.truth is not None and self.truth.shape != self.beliefs.shape[:2]:
            raise ValueError(f"truth must have the shape {self.beliefs.shape[:2]}; got {self.truth.shape}")

    @property
    def present(self) -> NDArray[np.bool_]:
        """[chain, step]"""
        return ~np.isnan(self.beliefs[..., 0])

    @classmethod
    def of(cls, beliefs: ArrayLike, prior: ArrayLike | None, truth: ArrayLike | None, answer: int) -> "Trajectory":
        """From the looser shapes of `core.analyse`, with the values checked too."""
        try:
            values = np.asarray(beliefs, float)
        except ValueError as error:
            raise ValueError("beliefs must be an array of numbers; pad chains of unequal length with NaN") from error
        if values.ndim == 2 and len(values) > 2 and np.allclose(values.sum(1), 1, atol=1e-3):
            raise ValueError("two axes mean P(yes) by [chain, step]; for beliefs by [step, answer], pass beliefs[None]")
        values = yes_no(np.atleast_2d(values)) if values.ndim < 3 else values
        shares = None if prior is None else np.asarray(prior, float)
        if shares is not None and not shares.ndim:  # the share of the followed answer alone
            shares = np.where(
                np.arange(values.shape[-1]) == answer, shares, 1 - shares if values.shape[-1] == 2 else np.nan
            )
        for name, given in (("beliefs", values), ("the prior", shares)):
            if given is not None and ((given < 0).any() or (np.abs(given.sum(-1) - 1) > 0.02).any()):
                raise ValueError(f"{name} must be probabilities, which sum to 1 over the answers")
        right = None if truth is None else np.asarray(truth).astype(int)
        if right is not None and right.ndim < 2:
            right = np.broadcast_to(right.reshape(-1, 1), values.shape[:2])
        trajectory = cls(values, shares, right)
        if not trajectory.present.any(1).all():
            raise ValueError("every chain needs at least one step that is not NaN")
        if not np.isin(
            answer if right is None else np.append(right[trajectory.present], answer), range(values.shape[-1])
        ).all():
            raise ValueError(f"truth and answer must be indices from 0 to {values.shape[-1] - 1}")
        end = np.flatnonzero(trajectory.present.any(0))[-1] + 1  # without padding that every chain has
        return cls(values[:, :end], shares, None if right is None else right[:, :end])
