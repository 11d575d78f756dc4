"""What the chapter reports, beside what a run found. Each function returns Markdown."""

import numpy as np

from core.memory.hopfield import CHAPTER_QUERIES, HOPFIELD, HopfieldRun
from core.reasoning.window import MODELS, PRINTED, PRINTED_HOPS, WindowRun
from core.theory.ads import AdsRun
from core.theory.contraction import ContractionRun

from .text import table

COLUMNS = ["", "The chapter", "This run"]
USE_PRESET = 'Choose "As in the chapter" to compare like with like.'


def hopfield(run: HopfieldRun) -> str:
    claims = {
        "A": "a partial cue retrieves pattern a",
        "B": "a blank cue returns the mean of the patterns, which is the prior anchor",
        "C": "repeated retrieval settles on an attractor, as the belief settles on the prior",
    }
    rows = []
    for name in CHAPTER_QUERIES:
        weights = HOPFIELD.run(f"chapter-{name.lower()}").path.weights
        rows.append([name, claims[name], *(", ".join(f"{w:.3f}" for w in weights[step]) for step in (0, -1))])
    return (
        table(["Experiment", "The chapter says that", "Weights on a, b, c at first", "At the end"], rows)
        + "\n\nA holds. B holds for one step, but the mean is not a resting point at β = 2: further steps leave it "
        "for pattern c. C does settle, on pattern a and away from the mean. Retrieval ends near the average "
        f"only when β is small. For the memories on this page, every cue is certain to end at one point when β is "
        f"below {run.summary['single_attractor_beta']:.3g}."
    )


def window(run: WindowRun) -> str:
    rows: list[list[object]] = []
    for model, reading in run.latest.items():
        ours = [
            f"{reading.analysis.belief[hop]:.2f}" if hop < len(reading.analysis.belief) else "" for hop in PRINTED_HOPS
        ]
        rows.append([f"{MODELS[model]}, chapter", *(f"{value:.2f}" for value in PRINTED[model]), "100%"])
        rows.append([f"{MODELS[model]}, this run", *ours, f"{reading.accuracy:.0%}"])
    return (
        table(["P(yes) at hop", *map(str, PRINTED_HOPS), "Test accuracy"], rows)
        + "\n\nThe chapter reports 100% test accuracy together with P(yes) near 0.5 on complete, intact chains. "
        "Its training code is not published, so the chapter task here follows its description: 1000 chains, "
        f"half of them broken, with one label each. It trains for 300 epochs, which is about 9400 steps. {USE_PRESET}"
    )


def contraction(run: ContractionRun) -> str:
    found = run.summary
    rows = [
        ["Largest safe step", found["chapter_limit"], found["stability_limit"]],
        ["Steps to reach the anchor", found["t_eff_chapter"], found["t_eff"]],
        ["Steps at which KL rises", 0, int((np.diff(run.kl) > 1e-15).sum()) if run.path.crash != 0 else 0],
        ["Steps above the chapter's bound", 0, found["chapter_crossings"]],
    ]
    return (
        table(COLUMNS, rows) + f"\n\n**The chapter's bound.** {run.chapter.reason}\n\n"
        f"**The proved bound.** {run.proved.reason}\n\n"
        "The chapter's conclusion stands: on a convex bowl, small steps reach the anchor at an exponential rate. "
        "But the steps contract Euclidean distance, where the chapter says KL. KL can rise on the way, "
        "so a true bound on it needs a factor in front."
    )


def ads(run: AdsRun) -> str:
    fixed, adaptive = run.racers["fixed"], run.racers["ads"]
    rows = [
        ["Final KL, fixed step", "about 1e-13", fixed.kl[-1]],
        ["Final KL, ADS", "about 1e-05", adaptive.kl[-1]],
        ["ADS step size, first and last", "0.042, 0.027", "{:.3f}, {:.3f}".format(*adaptive.path.step_sizes[[0, -1]])],
        ["Barrier α, first and last", "0.85, 2.15", "{:.2f}, {:.2f}".format(*adaptive.alpha[[0, -1]])],
        ["Final belief in the truth, ADS", "0.21", adaptive.path.beliefs[-1, 0]],
    ]
    return (
        table(COLUMNS, rows) + f"\n\n{USE_PRESET} The chapter reads a rising α as growing confidence, "
        "but α rises with entropy, so it means growing doubt. It also calls the schedule guaranteed to converge; "
        "from a uniform belief, the exact rule never moves."
    )
