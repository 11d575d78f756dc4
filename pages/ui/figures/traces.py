import numpy as np

from core.beliefs.analysis import QUIET_KL
from core.evidence.traces import MOST_LISTED, TracesParams, TracesRun

from ..drawing.axis import Axis
from ..drawing.plot import Figure, Plot
from ..drawing.theme import BELIEF, GUIDE, INK, PRIOR, QUIET, TRUTH, nth
from .window import KL_AXIS, KL_FLOOR

MOST_STEPS, MOST_POINTS = 400, 6000


def beliefs(run: TracesRun, params: TracesParams) -> Figure:
    found, traces = run.found, run.traces
    stride = -(-len(traces.steps) // MOST_STEPS)
    shown = np.unique(np.append(np.arange(0, len(traces.steps), stride), len(traces.steps) - 1))
    steps, axis = traces.steps[shown], Axis.steps("Step", traces.steps[-1], traces.steps[0])
    count = min(len(traces.names), MOST_LISTED, MOST_POINTS // len(shown))
    has_truth = traces.truth is not None and (traces.truth == traces.followed).any()

    title = (
        f"Belief in “{run.answer[:30]}”"
        + " where that is the truth"
        * bool(has_truth and np.asarray(traces.truth != traces.followed)[run.trajectory.present].any())
        + f", one step in {stride}" * (stride > 1)
    )
    main = Plot(title, axis, Axis.probability("Probability"), span=8, rows=2)
    each = traces.beliefs[:count, shown, traces.followed]
    drawn = ~np.isnan(each) & (
        traces.truth[:count, shown] == traces.followed if traces.truth is not None and has_truth else True
    )
    x, y = (
        np.concatenate([np.append(row[keep], np.nan) for row, keep in zip(rows, drawn, strict=True)])
        for rows in ([steps] * count, each)
    )
    one = QUIET.named("Each trace" if count == len(traces.names) else f"The first {count} traces")
    main.line(one, x, y, opacity=max(0.15, 0.7 / count**0.5)).band(
        BELIEF, steps, found.band[0, shown], found.band[1, shown]
    )
    legend = [one, BELIEF.named("Mean, with the middle 80%")]
    for style, level in ((TRUTH, 1 if has_truth else None), (PRIOR, run.prior)):
        if level is not None:
            main.level(style, level)
            legend.append(style)
    main.moment(run.at(found.t_conv), "Algorithm 1", row=2).moment(run.at(found.t_eff), "t_eff", PRIOR, row=3)
    main.line(INK.named("Plateau"), [0.8 * axis.high + 0.2 * axis.low, axis.high], found.plateau)
    main.trace(BELIEF.named("Mean"), steps, found.belief[shown])

    moves = Plot("KL: between steps, and to the prior", axis, KL_AXIS, span=4).level(GUIDE, QUIET_KL, "ε")
    moves.trace(BELIEF.named("Between steps"), steps, found.kl_step[shown].clip(KL_FLOOR))
    moves.trace(PRIOR.named("To the prior"), steps, found.kl_prior[shown].clip(KL_FLOOR))
    shares = Plot("Every answer, over all traces", axis, Axis.probability("Mean"), span=4)
    means = np.nanmean(traces.beliefs[:, shown], axis=0)
    for index, name in enumerate(traces.answers):
        style = QUIET.named(name) if name == "other" else nth(index + 1, name[:20])
        shares.line(style, steps, means[:, index])
        legend.append(style)
    return Figure([main, moves, shares], [f"Step {step:.10g}" for step in steps], legend, (1, 1))
