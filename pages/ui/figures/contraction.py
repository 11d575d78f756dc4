from typing import Annotated

import numpy as np

from core.options import Choice
from core.theory.contraction import ContractionParams, ContractionRun

from ..plot import Axis, Figure, Plot, count
from ..theme import BELIEF, CHAPTER, FAILURE, GUIDE, PRIOR, PROVED
from .triangle import belief_at, mesh, place, terrain, triangle


class ContractionControls(ContractionParams):
    click: Annotated[
        str, Choice("A click moves the", "Click the triangle to place it.", {"start": "Start", "anchor": "Anchor"})
    ] = "start"

    def unused(self) -> set[str]:
        return super().unused() | ({"click"} if self.classes != 3 else set())


def step_marks(params: ContractionParams) -> dict[str, dict[str, float | None]]:
    claimed, real = params.step_limits()
    return {"eta": {"The chapter's 2μ/L² is": claimed, "The real limit is": real}}


def _on_triangle(run: ContractionRun, params: ContractionControls) -> Plot:
    title = f"Energy contours (click to move the {params.click})"
    plot = triangle(title, span=5, pick=lambda x, y, tile: {params.click: belief_at(x, y)})
    grid = mesh(56)
    terrain(plot, *place(grid), params.terrain().value(grid))
    x, y = place(run.path.beliefs)
    plot.dots(PRIOR, *place(params.anchor), size=190, shape="diamond", hollow=True)
    plot.text(PRIOR, *place(params.anchor), "Anchor A", dy=20)
    plot.dots(BELIEF.named("Start"), x[0], y[0], hollow=True).text(BELIEF, x[0], y[0], "Start", "right", -9)
    plot.dots(BELIEF.named(""), x, y, size=8, grow=True).trace(BELIEF._replace(width=2), x, y)
    if run.path.crash is not None:
        plot.dots(FAILURE.named("Infinite gradient"), x[run.path.crash], y[run.path.crash], size=170, shape="cross")
    return plot


def _as_bars(run: ContractionRun) -> Plot:
    classes = np.arange(run.params.classes)
    answers = Axis.categories("Answer", [str(index + 1) for index in classes])
    plot = Plot("The belief, answer by answer", answers, Axis.probability("Probability"), span=5)
    beliefs = run.path.beliefs if run.path.crash is None else run.path.beliefs[: run.path.crash + 1]
    ends = (classes[:, None] + [-0.46, 0.46, np.nan]).ravel()
    return plot.bars(BELIEF, classes, beliefs).line(PRIOR, ends, np.repeat(run.params.anchor, 3))


def _distance(run: ContractionRun) -> Plot:
    params, steps = run.params, np.arange(len(run.kl))
    top = np.append(run.proved.values[:3], run.kl.clip(max=1e3) * 3)
    axis = Axis.decades("KL(belief ‖ anchor)", run.kl, top, params.epsilon / 3, ceiling=1e6)
    plot = Plot("Distance to the anchor", Axis.steps("Step", params.steps), axis, span=7)
    plot.level(GUIDE, params.epsilon, f"ε = {params.epsilon:g}", left=True)
    promised = run.proved.t_eff(params.epsilon)
    for step, style, words, dy in ((run.t_eff, BELIEF, "t_eff = ", 14), (promised, PROVED, "proved ≤ ", -13)):
        if step is not None and step <= params.steps:
            plot.dots(style.named(""), step, params.epsilon, hollow=True)
            align = "right" if step > (0.2 if dy > 0 else 0.75) * params.steps else "left"  # clear of its falling line
            x = params.steps if dy < 0 and align == "right" else step
            plot.text(style, x, params.epsilon, f"{words}{step}", align, dy=dy)
    plot.line(PROVED, steps, run.proved.values).line(CHAPTER, steps, run.chapter.values).trace(BELIEF, steps, run.kl)
    crossed = run.crossings.astype(int)
    return plot.dots(FAILURE.named("Above the chapter's bound"), crossed, run.kl[crossed], shape="cross", size=80)


def descent(run: ContractionRun, params: ContractionControls) -> Figure:
    bounds = [style for style, bound in ((PROVED, run.proved), (CHAPTER, run.chapter)) if np.isfinite(bound.values[0])]
    picture, legend = (
        (_on_triangle(run, params), []) if params.classes == 3 else (_as_bars(run), [PRIOR.named("Anchor A")])
    )
    return Figure([picture, _distance(run)], count("Step", params.steps), [BELIEF, *legend, *bounds])
