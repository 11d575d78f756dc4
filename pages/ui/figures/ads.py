import numpy as np

from core.theory.ads import AdsParams, AdsRun

from ..plot import Axis, Figure, Plot, count
from ..theme import FAILURE, GUIDE, PRIOR, SCHEDULES, TRUTH


def race(run: AdsRun, params: AdsParams) -> Figure:
    racers, steps, clock = run.racers.values(), np.arange(params.steps + 1), Axis.steps("Step", params.steps)
    limit = params.step_limits()[1]
    kl_axis = Axis.decades("KL(belief ‖ A)", *(racer.kl for racer in racers), params.epsilon)
    distance = Plot("Distance to the anchor", clock, kl_axis).level(GUIDE, params.epsilon, "ε", left=True)
    size_axis = Axis.around("Step size η", 0, 1.15 * limit, *(racer.path.step_sizes for racer in racers))
    size = Plot("Step size", clock, size_axis).level(GUIDE, limit, "unstable above")
    alpha = Plot("Barrier (high means unsure)", clock, Axis.around("Barrier α", 0, 1, *(r.alpha for r in racers)))
    belief = Plot("Belief in the true answer", clock, Axis.probability("Probability"))
    belief.level(TRUTH, 1, "Truth A*", below=True).level(
        PRIOR, params.anchor[0], "Anchor A", below=params.anchor[0] > 0.7
    )

    for name, racer in run.racers.items():
        style = SCHEDULES[name]
        distance.trace(style, steps, racer.kl)
        size.trace(style, steps, racer.path.step_sizes)
        alpha.trace(style, steps, np.where(np.isinf(racer.alpha), np.nan, racer.alpha))
        belief.trace(style, steps, racer.path.beliefs[:, 0])
        if (crash := racer.path.crash) is not None:
            distance.dots(
                FAILURE.named(f"{style.label}: infinite gradient"), crash, racer.kl[crash], size=130, shape="cross"
            )
    if np.isinf(run.racers["ads"].alpha[-1]):
        alpha.level(SCHEDULES["ads"].named(""), alpha.y.high * 0.995, "↑ ADS is at α = ∞, so its step is 0", below=True)
    return Figure(
        [distance, size, alpha, belief], count("Step", params.steps), [SCHEDULES[name] for name in run.racers], (1, 1)
    )
