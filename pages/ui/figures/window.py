from collections.abc import Callable
from typing import Annotated

import numpy as np

from core.beliefs.analysis import QUIET_KL, Analysis
from core.beliefs.simplex import Array
from core.options import Choice
from core.reasoning.window import PRINTED, PRINTED_HOPS, Reading, WindowParams, WindowRun

from ..plot import Axis, Figure, Plot, count
from ..theme import BAYES, CHAPTER, GUIDE, MODELS, PRIOR, QUIET, TRUTH

KL_FLOOR, KL_TICKS = 1e-4, {1e-4: "≤10⁻⁴", 0.01: "0.01", 1.0: "1"}  # below the floor is sampling noise
PRINTED_STYLE = CHAPTER._replace(label="The chapter's table", width=1.25)


class WindowControls(WindowParams):
    clock: Annotated[
        str,
        Choice(
            "Play through",
            "Watch the window widen as training goes on, or follow the trained models along a chain.",
            {"training": "Training", "hop": "Hops"},
        ),
    ] = "training"


class Frames:
    """One model's readings on the figure's clock: one a checkpoint, or the newest one drawn hop by hop."""

    def __init__(self, run: WindowRun, model: str, by_hop: bool) -> None:
        self.style, self.by_hop = MODELS[model], by_hop
        self.readings = [readings[model] for readings in run.history.values()][-1 if by_hop else 0 :]
        self.hops = np.arange(len(self.readings[0].analysis.belief))

    def stack(self, pick: Callable[[Analysis], Array | float]) -> Array:
        return np.array([pick(reading.analysis) for reading in self.readings]).reshape(len(self.readings), -1)

    def draw(self, plot: Plot, pick: Callable[[Analysis], Array]) -> None:
        curves = self.stack(pick)
        plot.trace(self.style, self.hops, curves[0]) if self.by_hop else plot.line(self.style, self.hops, curves)


def _title(name: str, reading: Reading) -> str:
    return f"{name}: {str(reading.analysis.regime).replace('-', ' ')}, {reading.accuracy:.0%} right"


def _belief(run: WindowRun, frames: Frames, model: str, hop_axis: Axis) -> Plot:
    params, style = run.params, frames.style
    titles = [_title(style.label, reading) for reading in frames.readings]
    plot = Plot(titles, hop_axis, Axis.probability(f"P(yes) when {run.task.condition}"), span=12 // len(params.models))
    plot.shade(
        style,
        frames.stack(lambda found: found.window.start - 0.5 if found.window else np.nan),
        frames.stack(lambda found: found.window.stop - 0.5),
    )
    low, high = frames.stack(lambda found: found.band[0]), frames.stack(lambda found: found.band[1])
    plot.band(style, frames.hops, low, high, grow=frames.by_hop).level(TRUTH, 1).level(PRIOR, params.prior)
    frames.draw(plot, lambda found: found.belief)
    if params.task != "parity":
        plot.line(BAYES, np.arange(len(run.bayes)), run.bayes)
    if params.test_hops > params.hops:
        words = "no inputs past here" if model == "ffn" else "trained to here"
        plot.line(GUIDE, params.hops, [0, 1]).text(GUIDE, params.hops, 0, words, "left", 4, -6)
    if _is_printed(params):
        plot.line(PRINTED_STYLE, PRINTED_HOPS, PRINTED[model]).dots(
            PRINTED_STYLE, PRINTED_HOPS, PRINTED[model], size=18
        )
    return plot


def _is_printed(params: WindowParams) -> bool:
    return params.task == "chapter" and params.hops == 32


def beliefs(run: WindowRun, params: WindowControls) -> Figure:
    by_hop, steps = params.clock == "hop", list(run.history)
    hop_axis, kl_axis = Axis.steps("Hop", params.test_hops), Axis("KL (nats)", KL_FLOOR / 2, 10, True, KL_TICKS)
    to_prior = Plot("Distance from the prior", hop_axis, kl_axis, span=4).level(GUIDE, QUIET_KL, "ε")
    moves = Plot("Change between hops", hop_axis, kl_axis, span=4).level(GUIDE, QUIET_KL, "ε")
    right = Axis("Share right", 0, 1.05, ticks={0: "0%", 0.5: "50%", 1: "100%"})
    accuracy = Plot("Held-out accuracy, last hop", Axis.steps("Training step", params.steps), right, span=4)

    panels = []
    for model in params.models:
        frames = Frames(run, model, by_hop)
        panels.append(_belief(run, frames, model, hop_axis))
        frames.draw(to_prior, lambda found: found.kl_prior.clip(KL_FLOOR))
        frames.draw(moves, lambda found: found.kl_step.clip(KL_FLOOR))
        accuracy.line(frames.style, steps, [run.history[step][model].accuracy for step in steps], grow=not by_hop)

    legend = [TRUTH.named("Truth A* (and exact Bayes)"), PRIOR] if params.task == "parity" else [TRUTH, PRIOR, BAYES]
    legend += [PRINTED_STYLE] * _is_printed(params) + [MODELS[model] for model in params.models]
    legend.append(QUIET._replace(label="Window", width=12))
    clock = count("Hop", params.test_hops) if by_hop else [f"Training step {step}" for step in steps]
    return Figure([*panels, to_prior, moves, accuracy], clock, legend, rows=(1.55, 1), seconds=4)
