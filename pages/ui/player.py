"""Hands a figure to the browser, which plays it with no further help from the server."""

import base64
from collections.abc import Callable
from typing import Any

import numpy as np
import streamlit as st
from numpy.typing import NDArray

from .drawing.plot import Figure, Mark, Panel, Pictures, Plot
from .runtime import asset
from .spec import spec


def _packed(array: NDArray[Any], dtype: str = "<f4") -> str:
    return base64.b64encode(np.ascontiguousarray(array, dtype).tobytes()).decode()


def _mark(mark: Mark) -> dict[str, Any]:
    return {
        "kind": mark.kind,
        "name": mark.name,
        "look": mark.look,
        "grow": mark.grow if isinstance(mark.grow, bool) else mark.grow.tolist(),
        "texts": list(mark.texts),
        "points": mark.fields["x"].shape[1],
        "fields": {name: _packed(values) for name, values in mark.fields.items()},
    }


def signals(plot: Plot) -> dict[str, Any]:
    """The values that turn the shared chart into this plot."""
    values: dict[str, Any] = {}
    for name, axis in (("x", plot.x), ("y", plot.y)):
        ticks = axis.tick_labels()
        values |= {
            f"{name}Domain": [float(axis.low), float(axis.high)],
            f"{name}Ticks": [float(tick) for tick in ticks],
            f"{name}Labels": list(ticks.values()),
            f"{name}Title": axis.title,
        }
    return values


def _panel(panel: Panel) -> dict[str, Any]:
    titles = [panel.title] if isinstance(panel.title, str) else list(panel.title)
    common = {"titles": titles, "span": panel.span, "rows": panel.rows, "pick": panel.pick is not None}
    if isinstance(panel, Pictures):
        ink = np.rint((panel.pixels.clip(-1, 1) + 1) * 127.5)
        tiles = {"shape": ink.shape, "captions": list(panel.captions), "chosen": panel.chosen}
        return {**common, **tiles, "pixels": _packed(ink, "u1")}
    assert isinstance(panel, Plot)
    return {
        **common,
        "spec": spec(panel.x.log, panel.y.log, panel.axes),
        "signals": signals(panel),
        "axes": panel.axes,
        "aspect": panel.aspect,
        "marks": [_mark(mark) for mark in panel.marks],
    }


def payload(figure: Figure, description: str) -> dict[str, Any]:
    return {
        "panels": [_panel(panel) for panel in figure.panels],
        "clock": list(figure.clock),
        "legend": [style._asdict() for style in figure.legend],
        "rows": list(figure.rows),
        "seconds": figure.seconds,
        "description": description,
    }


def play(
    figure: Figure,
    description: str,
    key: str,
    on_pick: Callable[..., None] = lambda **_: None,
    take: int = 0,
    live: bool = False,
) -> None:
    """Show a figure. A new `take` plays it again from the start; while `live`, it follows the newest frame."""

    def picked() -> None:
        if (click := st.session_state[key].get("pick")) and click["panel"] < len(figure.panels):
            pick = figure.panels[click["panel"]].pick
            on_pick(**(pick(click["x"], click["y"], click["tile"]) if pick else {}))

    # Registered on each call, because the registry belongs to the runtime and tests start new ones.
    mount = st.components.v2.component("player", html=asset("player.html"), css=asset("player.css"), js=script())
    mount(key=key, on_pick_change=picked, data={**payload(figure, description), "take": take, "live": live})


def script() -> str:
    return asset("panels.js") + asset("player.js")
