"""The simplex of three classes as a triangle, and terrain drawn as contours."""

from collections.abc import Callable
from typing import Any

import numpy as np
from contourpy import contour_generator
from numpy.typing import ArrayLike

from core.beliefs.simplex import Array, project

from ..plot import Axis, Plot
from ..theme import INK, QUIET, Style

HEIGHT = 3**0.5 / 2
CORNERS = np.array([[0, 0], [1, 0], [0.5, HEIGHT]])


def place(beliefs: ArrayLike) -> tuple[Array, Array]:
    """The x and y of beliefs [..., 3]."""
    points = np.asarray(beliefs) @ CORNERS
    return points[..., 0], points[..., 1]


def belief_at(x: float, y: float) -> tuple[float, ...]:
    """The belief nearest to a click, in thousandths and just inside the edge."""
    top = y / HEIGHT
    _, second, third = np.rint(1 + 997 * project([1 - x - top / 2, x - top / 2, top])).tolist()
    third = min(third, 999 - second)
    return (1000 - second - third) / 1000, second / 1000, third / 1000


def mesh(side: int) -> Array:
    """Beliefs [side, side, 3] that cover the triangle, a hair inside its edges."""
    across, up = np.meshgrid(*[np.linspace(1e-4, 1 - 1e-4, side)] * 2)
    return np.stack([(1 - across) * (1 - up), across * (1 - up), up], axis=-1)


def triangle(title: str, names: tuple[str, ...] = ("Answer 1", "Answer 2", "Answer 3"), **layout: Any) -> Plot:
    x, y = Axis("", -0.04, 1.04), Axis("", -0.08, HEIGHT + 0.08)
    plot = Plot(title, x, y, aspect=(x.high - x.low) / (y.high - y.low), axes=False, **layout)
    plot.line(INK, *CORNERS[[0, 1, 2, 0]].T, opacity=0.6)
    for corner, name, align, dy in zip(CORNERS, names, ("left", "right", "center"), (12, 12, -11), strict=True):
        plot.text(QUIET, corner[0], corner[1], name, align, dy=dy)
    return plot


def regions(x: Array, y: Array, heights: Array) -> Callable[[float], Array]:
    """A function from a level to the outline [x or y, point] of all that lies below it."""
    contours = contour_generator(x, y, heights)

    def below(level: float) -> Array:
        gap = np.full((1, 2), np.nan)
        rings = [
            np.vstack([ring, gap])
            for points, offsets in zip(*contours.filled(-np.inf, level), strict=True)
            for ring in np.split(points, offsets[1:-1])
        ]
        return np.vstack(rings or [gap]).T

    return below


def terrain(plot: Plot, x: Array, y: Array, heights: Array, style: Style = QUIET) -> None:
    """Nested contours, darker where the ground is lower. Their levels are spaced to be evenly visible."""
    below = regions(x, y, heights)
    outlines = [below(level) for level in np.quantile(heights, np.linspace(0.1, 0.93, 9) ** 2)]
    for outline in outlines:
        plot.area(style, outline[0], outline[1], opacity=0.05)
    lines = np.hstack(outlines)
    plot.line(QUIET._replace(width=0.75), lines[0], lines[1], opacity=0.4)
