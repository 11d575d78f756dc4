"""Geometry of the probability simplex. The last axis holds the classes, and logarithms are natural."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import xlog1py

Array = NDArray[np.floating]


def kl(p: ArrayLike, q: ArrayLike) -> Array:
    """KL(p‖q) = Σ p log(p/q).

    Summed as Σ [p log(p/q) − (p − q)], whose terms are each small and positive near q. The plain sum
    cancels, and turns to noise below 1e-16.

    >>> float(kl([0.99, 0.01], [0.01, 0.99]).round(4))
    4.5032
    """
    p, q = np.asarray(p, float), np.asarray(q, float)
    with np.errstate(all="ignore"):
        near = np.abs(p - q) < q / 2
        terms = np.where(near, xlog1py(p, (p - q) / q), p * (np.log(p) - np.log(q)))
    return np.maximum((np.where(p == 0, 0, terms) - (p - q)).sum(-1), 0)


def project(points: ArrayLike) -> Array:
    """The nearest point of the simplex in Euclidean distance.

    >>> project([0.5, 0.8, -0.2]).round(2).tolist()
    [0.35, 0.65, 0.0]
    """
    points = np.asarray(points, float)
    points = points - points.max(-1, keepdims=True)  # same answer, and a huge entry no longer swallows the 1
    excess = np.sort(points)[..., ::-1].cumsum(-1) - 1
    level = (excess / np.arange(1, points.shape[-1] + 1)).max(-1, keepdims=True)
    return np.maximum(points - level, 0)


def yes_no(p_yes: ArrayLike) -> Array:
    """The belief (P(no), P(yes)), so that an answer's index is its truth value."""
    p_yes = np.asarray(p_yes, float)
    return np.stack([1 - p_yes, p_yes], axis=-1)


def distinct(points: Array, tolerance: float) -> Array:
    """The rows that are not within the tolerance of an earlier one."""
    return points[~np.tril(np.abs(points[:, None] - points).max(-1) < tolerance, -1).any(1)]
