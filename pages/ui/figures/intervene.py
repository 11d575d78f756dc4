from typing import Annotated, Any

import numpy as np

from core.beliefs.statistics import mean_and_margin
from core.options import Count
from core.reasoning.intervene import InterveneParams, InterveneRun
from core.reasoning.perturb import CONDITIONS, PerturbParams, PerturbRun

from ..drawing.axis import Axis
from ..drawing.plot import Figure, Plot, count
from ..drawing.theme import FAILURE, GUIDE, INK, MODELS, PRIOR, QUIET, TRUTH, Style, remark

BROKEN = INK._replace(label="Broken chain", width=1.5)
MOST_READOUTS = 65


class InterveneControls(InterveneParams):
    broken: Annotated[
        int, Count("Hop to break", "You can also click it. The nearest breakable hop is used.", 0, 3200)
    ] = 3


def _pick(x: float, y: float, tile: int) -> dict[str, Any]:
    return {"broken": max(0, round(x))}


def _strip(run: InterveneRun, index: int) -> Plot:
    hop, last = run.breaks[index], run.params.test_hops
    title = f"Click a hop to break it. Hop {hop}: “{run.words[hop]}” becomes “{run.broken_words[index]}”"
    plot = Plot(title, Axis("", -0.5, last + 0.5), Axis("", 0, 1), span=12, axes=False, pick=_pick)
    plot.boxes(QUIET, run.breaks - 0.45, run.breaks + 0.45, 0.1, 1, 0.18).boxes(
        FAILURE, hop - 0.45, hop + 0.45, 0.1, 1, 0.55
    )
    labelled = np.arange(0, last + 1, -(-last // 16))
    return plot.text(INK, labelled, 0.55, [str(each) for each in labelled])


def one_break(run: InterveneRun, params: InterveneControls) -> Figure:
    index, span = int(np.abs(run.breaks - params.broken).argmin()), 12 // len(run.effects)
    hop, hops = run.breaks[index], Axis.steps("Hop", params.test_hops)
    means = {model: mean_and_margin(effects.final) for model, effects in run.effects.items()}
    noises = [effects.noise * sign for effects in run.effects.values() for sign in (1, -1)]
    size = Axis.around(
        f"{params.chains} chains",
        0.02,
        -0.02,
        *noises,
        *(mean + sign * margin for mean, margin in means.values() for sign in (1, -1)),
    )
    curves, bars = [], []
    for model, effects in run.effects.items():
        style, read = MODELS[model], np.arange(len(effects.example))
        plot = Plot(
            f"{style.label}: belief in the true answer", hops, Axis.share("One chain"), span=span, pick=_pick
        ).line(GUIDE, hop, [0, 1])
        for look, p_yes in ((style, effects.example), (BROKEN, effects.example_broken[index])):
            plot.trace(look._replace(dash=()), read, np.where(run.truth[read], p_yes, 1 - p_yes))
        curves.append(plot)

        (mean, margin), edges = means[model], (run.breaks[:, None] + [-0.5, 0.5]).ravel()
        axis = Axis("Broken hop", -0.6, params.test_hops + 0.6, ticks=hops.ticks)
        plot = Plot(f"{style.label}: effect at the last hop", axis, size, span=span, pick=_pick)
        plot.band(QUIET, edges, -effects.noise.repeat(2), effects.noise.repeat(2)).bars(style, run.breaks, mean)
        whiskers = np.column_stack([mean - margin, mean + margin, mean * np.nan]).ravel()
        bars.append(
            plot.line(INK._replace(width=1), run.breaks.repeat(3), whiskers).dots(FAILURE, hop, mean[index], size=25)
        )
    legend = [*(MODELS[model]._replace(dash=()) for model in run.effects), BROKEN, QUIET.swatch("Noise level")]
    return Figure([_strip(run, index), *curves, *bars], count("Hop", params.test_hops), legend, (0.34, 1, 1))


def effect_map(run: InterveneRun, params: InterveneControls) -> Figure:
    panels, last = [], params.test_hops
    for model, effects in run.effects.items():
        stride = -(-len(effects.example) // MOST_READOUTS)
        read, style = np.arange(0, len(effects.example), stride), MODELS[model]
        x, y = (
            Axis(title, -0.5, last + 0.5, ticks=Axis.steps("", last).ticks)
            for title in ("Hop at which the answer is read", "Broken hop")
        )
        plot = Plot(style.label, x, y, span=12 // len(run.effects))
        cell = stride, max(1, np.diff(run.breaks).max(initial=1))
        plot.heat(style.named("Size of the effect"), read, run.breaks, np.abs(effects.by_readout[:, read]), cell)
        panels.append(
            plot.line(GUIDE, [0, last], [0, last]).line(QUIET, np.arange(last + 1)[:, None], [-0.5, last + 0.5])
        )
    legend = [remark("Full colour: the break flips the answer. Blank: it changes nothing.")]
    return Figure(panels, count("Hop", last), legend)


def disturbed(run: PerturbRun, params: PerturbParams) -> Figure:
    looks = {
        "clean": ("gray", ()),
        "shuffled": ("yellow", (9, 3)),
        "misreported": ("red", ()),
        "noisy": ("text", (4, 2)),
    }
    styles = {
        name: Style(CONDITIONS[name], color, dash, 4.5 if name == "clean" else 2)
        for name, (color, dash) in looks.items()
    }
    panels = []
    for model, conditions in run.found.items():
        axis = Axis.probability(f"P(yes) if {run.task.condition}")
        plot = Plot(MODELS[model].label, Axis.steps("Hop", params.test_hops), axis, span=12 // len(run.found))
        plot.level(TRUTH, 1).level(PRIOR, params.prior)
        for name, found in conditions.items():
            plot.trace(styles[name], np.arange(len(found.belief)), found.belief)
        panels.append(plot)
    return Figure(panels, count("Hop", params.test_hops), [*styles.values(), TRUTH, PRIOR])
