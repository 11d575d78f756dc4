"""What the chapter reports, beside what a run found. Each function returns Markdown."""

from collections.abc import Iterable

import numpy as np

from core.beliefs.statistics import t_test
from core.experiment import Columns, Tabled
from core.memory.hopfield import CHAPTER_QUERIES, HOPFIELD, HopfieldRun
from core.reasoning.intervene import PRINTED_TESTS, InterveneRun
from core.reasoning.window import MODELS, PRINTED, PRINTED_HOPS, WindowRun
from core.theory.ads import AdsRun
from core.theory.contraction import ContractionRun
from core.theory.optimizers import OPTIMIZERS, RaceRun, over_seeds
from core.theory.optimizers import PRINTED as PRINTED_LOSSES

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
        ["Step limit near the resting point", found["chapter_limit"], found["stability_limit"]],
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


def optimizers(run: RaceRun) -> str:
    rows = []
    for name, printed in PRINTED_LOSSES.items():
        ours = (float(over_seeds(run.curve(name, measure)[-1])[0]) for measure in ("train_loss", "val_loss"))
        rows.append([OPTIMIZERS[name], *(f"{value:.4f}" for pair in zip(printed, ours, strict=True) for value in pair)])
    return (
        table(["", "Last batch, chapter", "This run", "Validation, chapter", "This run"], rows)
        + f"\n\n{USE_PRESET} The chapter's labels are random, so no model can expect a validation loss below "
        "ln 8 = 2.079, and its comparison says nothing about generalisation. "
        "Its listing has stand-ins for the gradients of three attention matrices. "
        "We use true ones, which barely moves SGD and ADS; Adam's figure is chaotic."
    )


def t_tests(tests: Iterable[Columns]) -> str:
    rows = (
        [
            MODELS[test["model"]],
            f"{test['first_hop']} to {test['last_hop']}",
            *(test[key] for key in ("n", "mean", "sd", "t", "p", "p_holm")),
        ]
        for test in tests
    )
    return table(["Model", "Broken hops", "Chains n", "Mean effect", "SD", "t", "p", "p, Holm-corrected"], rows)


def intervene(run: InterveneRun | Tabled) -> str:
    rows = [
        [f"{first} to {last}", mean, sd, t, p, t_test(mean, sd, last - first + 1)[1]]
        for first, last, mean, sd, t, p in PRINTED_TESTS
    ]
    return (
        "The chapter's table, for 64 hops:\n\n"
        + table(["Broken hops", "Mean effect", "SD", "t", "p", "p if n is the number of hops"], rows)
        + "\n\nIt states no n, and none fits both t and p of any row. "
        "Its largest effect is 0.028; a model that has learned the task "
        "should lose nearly all its belief at any break. This run, with chains as the unit:\n\n"
        + t_tests(run.blocks()["tests"])
    )


def recorded(run: Tabled) -> str:
    found, made = run.blocks()["models"][0], run.summary
    rows = [
        ["Late belief", "0.35 to 0.75", found["plateau"]],
        ["Algorithm 1 stops at", 64, found["t_conv"]],
        ["Held-out accuracy", "not given", found["accuracy"]],
    ]
    return (
        f"{table(COLUMNS, rows)}\n\nAlgorithm 1 cannot return more than 59 on 64 hops. "
        "The chapter does not give its MLP's width, its heads or its optimiser; "
        f"we use 256, four and Adam.\n\n{intervene(run)}\n\n"
        f"`{made['command']}` makes this recording again; it took {made['seconds'] / 60:.0f} minutes on one core. "
        "Started with `yonglin`, the first tab also offers it as a live preset."
    )
