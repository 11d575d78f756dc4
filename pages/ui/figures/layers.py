from typing import Annotated

import numpy as np

from core.options import Choice
from core.reasoning.layers import HOPS, PRIOR, LayersParams, LayersRun
from core.wording import several

from ..drawing.axis import Axis
from ..drawing.plot import Figure, Plot, count
from ..drawing.theme import MODELS, QUIET, Style
from ..drawing.triangle import mark_anchor, place, triangle, walk


class LayersControls(LayersParams):
    model: Annotated[
        str,
        Choice(
            "Model", "A decoder steps through layers, and a GRU through hops.", {"decoder": "Decoder", "gru": "GRU"}
        ),
    ] = "decoder"

    def unused(self) -> set[str]:
        return {"eta", "layers"} if self.model == "gru" else set()


def _cups(title: str | list[str], truth: int, span: int) -> Plot:
    plot = triangle(title, tuple(f"Cup {cup + 1}{' ✓' * (cup == int(truth))}" for cup in range(3)), span=span)
    mark_anchor(plot, PRIOR, "Prior A")
    return plot


def _depths(layers: int) -> list[str]:
    return ["Embedding"] + [f"Layer {layer + 1}, {half}" for layer in range(layers) for half in ("attention", "MLP")]


def passage(run: LayersRun, params: LayersControls) -> Figure:
    found, style, is_decoder = run.passages[params.model], MODELS[params.model], params.model == "decoder"
    chains = [style._replace(label="Short chain", dash=()), Style("Long chain", "gray")]
    clock = _depths(params.layers) if is_decoder else count("Hop", HOPS)
    steps = Axis(
        "Half-layer" if is_decoder else "Hop", 0.4, len(clock) - 0.4, ticks=Axis.steps("", len(clock) - 1).ticks
    )
    sizes = Plot("How far each Euler step moves", steps, Axis.around("Distance moved", 0, 0.1, *found.strides), span=4)
    triangles = []
    for look, hops, truth, path, strides, shift in zip(
        chains, (params.hop, HOPS), run.truths, found.paths, found.strides, (-0.2, 0.2), strict=True
    ):
        triangles.append(_cups(f"{look.label}: {several(hops, 'swap')}", truth, 4))
        triangles[-1].rows = 2
        walk(triangles[-1], look, path)
        taken = np.arange(1, len(path))
        sizes.boxes(look, taken + shift - 0.19, taken + shift + 0.19, strides, 0, 0.25)
        sizes.bars(
            look.named(""), taken + shift, np.where(taken <= np.arange(len(clock))[:, None], strides, np.nan), 0.38
        )

    depth = len(found.in_truth)
    rows = Axis(
        "Half-layer" * is_decoder,
        -0.5,
        depth - 0.5,
        ticks=Axis.steps("", depth - 1).ticks if is_decoder else {0: "GRU"},
    )
    grid = Plot(
        "Belief in the truth (full colour: 1)",
        Axis("Swaps", -0.5, HOPS + 0.5, ticks=Axis.steps("", HOPS).ticks),
        rows,
        span=4,
    )
    grid.heat(style.named("Belief in the truth"), np.arange(HOPS + 1), np.arange(depth), found.in_truth)
    return Figure([*triangles, sizes, grid], clock, chains, (1, 1), seconds=4)


def two_dynamics(run: LayersRun, params: LayersControls) -> Figure:
    """The clock runs through training first, and then through one forward pass."""
    paths, style, depths = (
        np.array(list(run.training.values())),
        MODELS["decoder"]._replace(dash=()),
        _depths(params.layers),
    )
    training = _cups("Training moves the whole path", run.truths[0], 6)
    training.line(QUIET._replace(label="The answer, over training", width=2), *place(paths[:, -1]), grow=True)
    training.line(style.named(""), *place(paths)).dots(style.named("A half-layer"), *place(paths), size=22)
    forward = _cups("The forward pass walks it", run.truths[0], 6)
    clock = [f"Training step {step}" for step in run.training]
    if max(run.training) == params.steps:
        arrival = len(clock) + np.arange(len(depths))
        x, y = (np.append(np.full(len(clock), np.nan), values)[:, None] for values in place(paths[-1]))
        forward.line(style.named(""), *place(paths[-1]), opacity=0.16).line(
            style.named(""), *place(paths[-1]), grow=arrival
        )
        forward.dots(style.named("The state"), x, y, size=110)
        clock += depths
    return Figure(
        [training, forward],
        clock,
        [style.named("Embedding to answer"), QUIET.named("The answer, over training")],
        seconds=8,
    )
