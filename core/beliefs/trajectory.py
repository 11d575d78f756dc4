"""The one form in which beliefs reach the analysis."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .simplex import Array

YES = 1


@dataclass(frozen=True)
class Trajectory:
    beliefs: Array  # [chain, step, answer] probabilities; step 0 is the start
    prior: Array | None = None  # [answer]
    truth: NDArray[np.integer] | None = None  # [chain, step], the index of the right answer

    def __post_init__(self) -> None:
        if self.beliefs.ndim != 3 or 0 in self.beliefs.shape:
            raise ValueError(f"beliefs must have the shape [chain, step, answer]; got {self.beliefs.shape}")
        if self.prior is not None and self.prior.shape != self.beliefs.shape[2:]:
            raise ValueError(f"the prior needs {self.beliefs.shape[2]} entries; got {self.prior.shape}")
        if self.truth is not None and self.truth.shape != self.beliefs.shape[:2]:
            raise ValueError(f"truth must have the shape {self.beliefs.shape[:2]}; got {self.truth.shape}")
