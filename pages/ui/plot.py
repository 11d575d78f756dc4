"""Figures as data: panels of marks on one clock.

A mark's coordinates broadcast together. One axis lists its points; a second, in front, is the frame.
"""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.beliefs.simplex import Array

from .theme import GUIDE, Style

Pick = Callable[[float, float, int], dict[str, Any]]  # (x, y, tile) of a click -> the settings that it changes
Growth = bool | NDArray[np.integer]  # the frame at which each point appears, ascending; True is one a frame
CROSS = "M-1,-1L1,1M-1,1L1,-1"  # a dot's shape, for a failure
GHOST = 0.16  # the opacity of a curve's part that the clock has yet to reach
_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    log: bool = False
    ticks: dict[float, str] | None = None

    @classmethod
    def steps(cls, title: str, last: float, first: float = 0) -> "Axis":
        last = max(last, first + 1)
        return cls(title, first, last, ticks={tick: f"{tick:g}" for tick in _round_ticks(first, last, 6, least=1)})

    @classmethod
    def probability(cls, title: str) -> "Axis":
        return cls(title, -0.03, 1.04, ticks={0: "0", 0.25: "0.25", 0.5: "0.5", 0.75: "0.75", 1: "1"})

    @classmethod
    def share(cls, title: str) -> "Axis":
        return cls(title, -0.03, 1.04, ticks={0: "0%", 0.5: "50%", 1: "100%"})

    @classmethod
    def categories(cls, title: str, names: Sequence[str]) -> "Axis":
        shown = list(enumerate(names))[:: -(-len(names) // 32)]
        return cls(title, -0.6, len(names) - 0.4, ticks=dict(shown))

    @classmethod
    def around(cls, title: str, *values: ArrayLike) -> "Axis":
        """A linear axis that holds the finite values with a little room."""
        finite = _finite(values)
        low, high = (finite.min(), finite.max()) if len(finite) else (0, 1)
        room = max(0.06 * (high - low), 1e-4 * abs(high), 1e-9)
        return cls(title, low - room, high + room)

    @classmethod
    def decades(cls, title: str, *values: ArrayLike, floor: float = 1e-16, ceiling: float = 1e16) -> "Axis":
        """A log axis that holds the values, as far as they lie between the floor and the ceiling."""
        powers = np.log10(np.append(_finite(values), []).clip(floor, ceiling))
        low, high = (np.floor(powers.min()), np.ceil(powers.max())) if len(powers) else (-1, 0)
        return cls(title, 10.0 ** min(low, high - 1), 10.0**high, log=True)

    def tick_labels(self) -> dict[float, str]:
        if self.ticks is not None:
            return self.ticks
        if not self.log:
            return {tick: f"{tick:.6g}".replace("-", "−") for tick in _round_ticks(self.low, self.high, 5)}
        powers = _round_ticks(np.log10(self.low), np.log10(self.high), 6, least=1)
        plain = max(map(abs, powers), default=0) <= 3
        return {
            10.0**power: f"{10.0**power:g}" if plain or not power else "10" + f"{power:.0f}".translate(_SUPERSCRIPT)
            for power in powers
        }

    def drawable(self, values: ArrayLike) -> Array:
        """Zeros on a log axis and infinities become points well outside it, so that a line leaves the plot."""
        reach = 100 * (self.high - self.low)
        low, high = (self.low / 1e9, self.high * 1e9) if self.log else (self.low - reach, self.high + reach)
        return np.clip(np.asarray(values, float), low, high)


def _finite(values: Sequence[ArrayLike]) -> Array:
    flat = np.concatenate([np.ravel(np.asarray(value, float)) for value in values])
    return flat[np.isfinite(flat)]


def _round_ticks(low: float, high: float, most: int, least: float = 0) -> list[float]:
    rough = max((high - low) / most, least)
    unit = 10.0 ** np.floor(np.log10(rough))
    stride = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough * 0.999)
    return [
        float(f"{index * stride:.12g}")
        for index in range(int(np.ceil(low / stride - 1e-9)), int(np.floor(high / stride + 1e-9)) + 1)
    ]


@dataclass(frozen=True)
class Mark:
    kind: str
    name: str  # what a tooltip calls it; marks without a name have no tooltip
    look: dict[str, Any]
    fields: dict[str, Array]  # each [frame or 1, point]
    grow: Growth = False
    texts: Sequence[str] = ()  # by point


@dataclass
class Panel:
    title: str | Sequence[str]  # one title, or one for each frame
    _: KW_ONLY
    span: int = 6  # of the figure's 12 columns
    rows: int = 1
    pick: Pick | None = None


@dataclass
class Pictures(Panel):
    """Tiles of pixels [frame, tile, row, column], from −1 (paper) to 1 (ink)."""

    pixels: Array
    captions: Sequence[str] = ()
    chosen: int | None = None


@dataclass
class Plot(Panel):
    x: Axis
    y: Axis
    _: KW_ONLY
    aspect: float | None = None  # width over height, for a picture that must not stretch
    axes: bool = True
    marks: list[Mark] = field(default_factory=list)

    def _add(self, kind: str, name: str, look: dict[str, Any], fields: dict[str, ArrayLike], **more: Any) -> Self:
        arrays = {key: np.atleast_2d(getattr(self, key[0]).drawable(values)) for key, values in fields.items()}
        (points,) = np.broadcast_shapes(*(array.shape[1:] for array in arrays.values()))
        arrays = {key: np.broadcast_to(array, (len(array), points)) for key, array in arrays.items()}
        self.marks.append(Mark(kind, name, look, arrays, **more))
        return self

    def line(self, style: Style, x: ArrayLike, y: ArrayLike, *, opacity: float = 1, grow: Growth = False) -> Self:
        """A path, broken where a coordinate is NaN."""
        look = {"color": style.color, "width": style.width, "dash": style.dash, "opacity": opacity}
        return self._add("line", style.label, look, {"x": x, "y": y}, grow=grow)

    def trace(self, style: Style, x: ArrayLike, y: ArrayLike) -> Self:
        """A curve that the clock draws point by point, over a faint copy of the whole."""
        head = [np.asarray(values, float)[:, None] for values in (x, y)]
        return self.line(style, x, y, opacity=GHOST).line(style.named(""), x, y, grow=True).dots(style.named(""), *head)

    def dots(
        self,
        style: Style,
        x: ArrayLike,
        y: ArrayLike,
        *,
        size: float = 55,
        shape: str = "circle",
        hollow: bool = False,
        opacity: float = 1,
        grow: Growth = False,
    ) -> Self:
        fill = "background" if hollow else style.color
        look = {"color": style.color, "fill": fill, "size": size, "shape": shape, "opacity": opacity}
        y = np.where(_inside(self.y, y), y, np.nan)  # dots are not clipped, so those outside are dropped
        return self._add("dot", style.label, look, {"x": np.where(_inside(self.x, x), x, np.nan), "y": y}, grow=grow)

    def band(self, style: Style, x: ArrayLike, low: ArrayLike, high: ArrayLike, *, grow: Growth = False) -> Self:
        return self._add("band", "", {"color": style.color, "opacity": 0.22}, {"x": x, "y": low, "y2": high}, grow=grow)

    def area(self, style: Style, x: ArrayLike, y: ArrayLike, opacity: float) -> Self:
        """Filled polygons, separated by NaN."""
        return self._add("area", "", {"color": style.color, "opacity": opacity}, {"x": x, "y": y})

    def boxes(self, style: Style, x: ArrayLike, x2: ArrayLike, y: ArrayLike, y2: ArrayLike, opacity: float) -> Self:
        look = {"color": style.color, "opacity": opacity}
        return self._add("rect", style.label, look, {"x": x, "x2": x2, "y": y, "y2": y2})

    def bars(self, style: Style, x: ArrayLike, heights: ArrayLike, width: float = 0.7) -> Self:
        centres = np.asarray(x)
        return self.boxes(style, centres - width / 2, centres + width / 2, heights, 0, opacity=0.9)

    def shade(self, style: Style, start: ArrayLike, stop: ArrayLike) -> Self:
        return self.boxes(style.named(""), start, stop, self.y.low, self.y.high, opacity=0.09)

    def heat(self, style: Style, x: ArrayLike, y: ArrayLike, values: Array, cell: tuple[float, float] = (1, 1)) -> Self:
        """Cells centred on each x and y, as opaque as their values [..., y, x] are large, from 0 to 1."""
        across, up = (grid.ravel() for grid in np.meshgrid(x, y))
        corners = {"x": across - cell[0] / 2, "x2": across + cell[0] / 2, "y": up - cell[1] / 2, "y2": up + cell[1] / 2}
        self._add("rect", style.label, {"color": style.color}, dict(corners))
        self.marks[-1].fields["opacity"] = np.nan_to_num(values).clip(0, 1).reshape(-1, len(across))
        return self

    def text(
        self,
        style: Style,
        x: ArrayLike,
        y: ArrayLike,
        words: str | Sequence[str],
        align: str = "center",
        dx: int = 0,
        dy: int = 0,
    ) -> Self:
        look = {"color": style.color, "align": align, "dx": dx, "dy": dy}
        return self._add("text", "", look, {"x": x, "y": y}, texts=[words] if isinstance(words, str) else words)

    def level(self, style: Style, y: float, label: str = "", *, below: bool = False, left: bool = False) -> Self:
        """A horizontal reference line, labelled at one end."""
        self.line(style, [self.x.low, self.x.high], y)
        if label and _inside(self.y, y):
            x, align, dx = (self.x.low, "left", 4) if left else (self.x.high, "right", -2)
            self.text(style, x, y, label, align, dx, 11 if below else -9)
        return self

    def moment(self, x: float | None, label: str, style: Style = GUIDE, row: int = 0) -> Self:
        """A vertical reference line, labelled near the top. It is left out where it falls off the plot."""
        if x is None or not _inside(self.x, x):
            return self
        middle = np.sqrt(self.x.low * self.x.high) if self.x.log else (self.x.low + self.x.high) / 2
        align, dx = ("right", -5) if x > middle else ("left", 5)
        self.line(style._replace(label="", width=1.25), x, [self.y.low, self.y.high])
        return self.text(style, x, self.y.high, label, align, dx, 9 + 16 * row)


def _inside(axis: Axis, values: ArrayLike) -> NDArray[np.bool_]:
    return (np.asarray(values) >= axis.low) & (np.asarray(values) <= axis.high)


@dataclass(frozen=True)
class Figure:
    panels: Sequence[Panel]
    clock: Sequence[str] = ("",)  # each frame's name
    legend: Sequence[Style] = ()
    rows: Sequence[float] = (1,)  # the rows' shares of the height
    seconds: float = 5.0  # how long playback takes


def count(word: str, last: int) -> list[str]:
    """A clock that counts from 0."""
    return [f"{word} {index}" for index in range(last + 1)]
