"""Beliefs that reproduce themselves: w = softmax(b + g·G w), for a gain g and a symmetric coupling G.

Hopfield retrieval rests at these (G = XXᵀ, g = β), and so does descent on the potato chip (G = I, g = γ, b = log A).
"""

import itertools
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from .simplex import Array, distinct


@dataclass(frozen=True)
class FixedPoints:
    weights: Array  # [point, class]
    slopes: Array  # [point], the most that one step stretches a small error

    @property
    def attractors(self) -> Array:
        return self.weights[self.slopes < 1]


def _jacobian(coupling: Array, weights: Array) -> Array:
    """Of z ↦ G softmax(z)."""
    scaled = coupling * weights[..., None, :]
    return scaled - scaled.sum(-1, keepdims=True) * weights[..., None, :]


def _slope(coupling: Array, weights: Array) -> Array:
    return np.linalg.eigvals(_jacobian(coupling, weights)).real.max(-1)


@np.errstate(all="ignore")
def fixed_points(coupling: Array, gains: Array, bias: Array | float = 0.0) -> list[FixedPoints]:
    """The fixed points at each gain, by Newton's method from every even mixture of classes and some uneven ones.

    It is a search, so it can miss an unstable point. What it returns solves the equation to nine digits.
    """
    classes = len(coupling)
    subsets = np.array(list(itertools.product((0, 1), repeat=classes))[1:])
    starts = np.vstack([subsets / subsets.sum(1, keepdims=True), np.random.default_rng(0).dirichlet([1] * classes, 16)])
    scaled = np.repeat(gains[:, None, None] * coupling, len(starts), axis=0)  # [gain × start, class, class]
    logits = bias + np.matvec(scaled, np.tile(starts, (len(gains), 1)))
    tolerance = 1e-13 * (1 + np.abs(scaled).max((1, 2)))
    live = np.arange(len(logits))
    for _ in range(40):
        weights = softmax(logits[live], axis=-1)
        error = logits[live] - bias - np.matvec(scaled[live], weights)
        going = ~(np.abs(error).max(-1) < tolerance[live])
        live, weights, error = live[going], weights[going], error[going]
        if not len(live):
            break
        matrix = np.eye(classes) * (1 + tolerance[live, None, None]) - _jacobian(scaled[live], weights)
        logits[live] -= np.linalg.solve(matrix, error[..., None])[..., 0]

    weights = softmax(logits, axis=-1)
    weights[live] = np.nan
    found = []
    for gain, candidates in zip(gains, weights.reshape(len(gains), -1, classes), strict=True):
        solved = distinct(candidates[~np.isnan(candidates[:, 0])], 1e-3)
        found.append(FixedPoints(solved, gain * _slope(coupling, solved)))
    return found


def births(
    coupling: Array, gains: Array, found: list[FixedPoints], bias: Array | float = 0.0
) -> list[tuple[float, Array]]:
    """The gain and the weights at which each further attractor appears: where it is fixed and its slope is 1."""
    from scipy.optimize import root

    def conditions(unknown: Array) -> Array:
        gain, weights = unknown[0], softmax(unknown[1:])
        return np.append(gain * _slope(coupling, weights) - 1, unknown[1:] - bias - gain * coupling @ weights)

    events = []
    for index in range(1, len(gains)):
        old, new = found[index - 1].attractors, found[index].attractors
        if len(new) > len(old) > 0:
            newcomer = new[np.abs(new[:, None] - old).sum(-1).min(1).argmax()]
            guess = np.append(gains[index], bias + gains[index] * coupling @ newcomer)
            exact = root(conditions, guess, tol=1e-13).x
            best = exact if gains[index - 1] <= exact[0] <= gains[index] else guess
            events.append((float(best[0]), softmax(best[1:])))
    return events
