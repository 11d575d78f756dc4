"""Does a real language model fall back to a prior? Live with the `llm` extra, or else from our recordings."""

import re
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from itertools import accumulate
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

import numpy as np

from .. import recordings
from ..beliefs.analysis import NEAR_PRIOR, analyse
from ..beliefs.simplex import Array, yes_no
from ..beliefs.statistics import mean_and_margin
from ..beliefs.trajectory import Trajectory
from ..experiment import Columns, Experiment, OptionError, Params, Preset, Progress, Tabled
from ..limits import Profile
from ..options import Choice, Count, Number, Paragraph, Seed, Text

if TYPE_CHECKING:
    from .language_model import LanguageModel

HOW_TO_RUN = 'install the extra with pip install ".[llm]" in the project\'s folder, and start the app with yonglin'
NAMES = ("Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal", "Ida", "Joe", "Kim", "Lee")
STATES, EXAMPLES = (" off", " on"), 10


class ModelParams(Params):
    experiment: ClassVar[str]

    source: Annotated[
        str,
        Choice(
            "Source",
            "A live run downloads the model, and takes a minute or two.",
            {"recorded": "Recorded", "live": "Live"},
        ),
    ] = "live"
    model: Annotated[str, Text("Model", "A causal model's hub name, or a folder.", 300)] = (
        "HuggingFaceTB/SmolLM2-360M-Instruct"
    )

    def recording(self) -> dict[str, Any] | None:
        """The recorded run with exactly these settings."""
        wanted = {name: value for name, value in self if name != "source"}
        runs = recordings.load("llm")["runs"].values()
        return next(
            (run for run in runs if run["experiment"] == self.experiment and wanted.items() <= run["params"].items()),
            None,
        )

    def check(self, profile: Profile) -> None:
        super().check(profile)
        if self.source == "recorded":
            if self.recording() is None:
                raise OptionError("source", f"has no recording with these settings. To run them live, {HOW_TO_RUN}")
        elif profile is Profile.SHARED or not find_spec("transformers"):
            raise OptionError("source", f"can only be recorded here. To run live, {HOW_TO_RUN}")


def _live_or_recorded(run: "Callable[[Any, LanguageModel], Iterator[Progress[Tabled]]]") -> Any:
    def compute(params: ModelParams) -> Iterator[Progress[Tabled]]:
        if params.source == "recorded":
            found: Any = params.recording()
            yield Progress(
                1.0,
                Tabled(f"Recorded run. {found['verdict']}", {**found["summary"], "recorded": True}, found["tables"]),
            )
        else:
            from .language_model import load

            yield Progress(0.0)
            yield from run(params, load(params.model))

    return compute


class LightParams(ModelParams):
    experiment = "llm"

    share: Annotated[
        float,
        Number(
            "Examples that say “on”",
            "The prior: their share of the ten worked examples.",
            0,
            1,
            step=0.3,
            slider=(0.2, 0.8),
        ),
    ] = 0.2
    notes: Annotated[
        str,
        Choice(
            "Steps",
            "Written out, the model states the light after each hop.",
            {"silent": "In its head", "written": "Written out"},
        ),
    ] = "silent"
    hops: Annotated[int, Count("Hops", "How many people walk past.", 2, 40, step=1)] = 24
    prompts: Annotated[
        int,
        Count("Prompts", "Each has its own examples, and is asked with both truths.", 2, 200, step=1, slider=(2, 40)),
    ] = 8
    seed: Seed = 0

    def unused(self) -> set[str]:
        return {"model", "hops", "prompts", "seed"} if self.source == "recorded" else set()

    @property
    def prior(self) -> float:
        return round(self.share * EXAMPLES) / EXAMPLES

    @property
    def cue(self) -> str:
        return " Is the light on or off? It is"

    def hop(self, name: str, state: int) -> str:
        return f" {name} walks past." + f"{self.cue}{STATES[state]}." * (self.notes == "written")

    def examples(self, rng: np.random.Generator) -> str:
        """Ten short stories with their answers. With notes, the last note is the answer."""
        stories = []
        for state in rng.permutation(np.arange(EXAMPLES) < self.prior * EXAMPLES - 1e-9).astype(int):
            hops = "".join(self.hop(name, state) for name in rng.choice(NAMES, rng.integers(1, 4)))
            stories.append(
                f"The light is{STATES[state]}.{hops}" + f"{self.cue}{STATES[state]}." * (self.notes == "silent")
            )
        return "\n".join(stories)


def _follow_light(params: LightParams, model: "LanguageModel", examples: Any, truth: int, names: list[str]) -> Array:
    """P(on) after 0, 1, … hops.

    Notes are the model's own. We guess them, check them all in one pass, and go again from the first
    that it would not have written, which gives what writing them one at a time would.
    """
    cue, answers = model.continuation(params.cue), [model.continuation(state) for state in STATES]
    notes = np.full(len(names), truth)
    settled = 0  # notes before this are known to be the model's own
    while True:
        tokens = model.continuation(f"\nThe light is{STATES[truth]}.")
        cuts = [len(tokens)]
        for name, note in zip(names, notes, strict=True):
            cuts.append(len(tokens) + len(model.continuation(f" {name} walks past.")))
            tokens += model.continuation(params.hop(name, note))
        offset = examples[0][0].shape[2]
        if offset + len(tokens) > model.most_tokens - 20:
            raise OptionError(
                "hops", f"makes a prompt of {offset + len(tokens)} tokens; the limit is {model.most_tokens - 20}"
            )
        p_on = np.vstack(
            list(model.beliefs(model.remember(tokens, examples), [offset + cut for cut in cuts], cue, answers))
        )[:, 1]
        differing = settled + np.flatnonzero(((p_on[1:] > 0.5) != notes)[settled:])
        if params.notes == "silent" or not len(differing):
            return p_on
        settled = differing[0] + 1
        notes[settled - 1 :] = p_on[settled] > 0.5


def _light_result(params: LightParams, p_on: Array) -> Tabled:
    """`p_on` is [prompt, truth, hop]."""
    truth = np.broadcast_to(np.arange(2)[:, None], p_on.shape).reshape(-1, params.hops + 1)
    found = analyse(Trajectory(yes_no(p_on.reshape(truth.shape)), yes_no(params.prior), truth))
    (mean, margin), hop = mean_and_margin(p_on), np.arange(params.hops + 1)
    late = p_on[..., -max(1, len(hop) // 5) :].mean(-1)
    (level, spread), gap = mean_and_margin(late.mean(1)), mean[1] - mean[0]
    verdict = (
        f"The gap between the two truths goes from {gap[1]:.2f} after one hop to {gap[-1]:.2f} after {params.hops}."
    )
    if gap[-1] <= 2 * NEAR_PRIOR:
        verdict += f" The belief ends near {level:.2f} ± {spread:.2f}, where the examples' share is {params.prior:.2f}."
    else:
        verdict += f" The belief ends at {mean[1, -1]:.2f} when the light is on, and {mean[0, -1]:.2f} when it is off."
    rows: list[Columns] = [
        {"truth": STATES[state].strip(), "hop": hop, "p_on": mean[state], "margin": margin[state]} for state in (1, 0)
    ]
    summary = {"prior": params.prior, "level": level, "plateau": found.plateau, "window": max(found.window, default=0)}
    return Tabled(verdict, summary | {"regime": found.regime, "prompts": len(p_on)}, {"belief": rows})


def light(params: LightParams, model: "LanguageModel") -> Iterator[Progress[Tabled]]:
    rng, curves = np.random.default_rng(params.seed), []
    for index in range(params.prompts):
        examples, names = model.remember(model.encode(params.examples(rng))), rng.choice(NAMES, params.hops).tolist()
        curves.append([_follow_light(params, model, examples, truth, names) for truth in (0, 1)])
        yield Progress((index + 1) / params.prompts, _light_result(params, np.array(curves)))


LLM: Experiment[LightParams, Tabled] = Experiment(
    "llm",
    "Does a real language model fall back to a prior?",
    LightParams,
    _live_or_recorded(light),
    {
        "off": Preset("Examples lean to off"),
        "on": Preset("Examples lean to on", {"share": 0.8}),
        "written": Preset("It writes each step", {"notes": "written"}),
    },
)


class ReasoningParams(ModelParams):
    experiment = "llm-reasoning"

    question: Annotated[str, Paragraph("Question", "What the model is asked.", 2000)] = (
        "A shelf holds 14 books. Mia takes away 6, then puts back 2, then adds 3 new ones. How many books are on the shelf?"
    )
    choices: Annotated[str, Text("Answers", "Two to eight, joined by commas or by |.", 400)] = "13, 10, 8, 19"
    reasoning: Annotated[str, Paragraph("Reasoning", "The belief is read after each sentence or line.", 6000)] = (
        "The shelf starts with 14 books. Taking away 6 leaves 8. Putting back 2 makes 10. Adding 3 more makes 13. "
        "Mia likes to read in the evening. Her brother prefers films. It has been raining all week."
    )

    @property
    def answers(self) -> list[str]:
        return [
            " ".join(answer.split())
            for answer in self.choices.split("|" if "|" in self.choices else ",")
            if answer.strip()
        ]

    @property
    def sentences(self) -> list[str]:
        return [part.strip() for part in re.split(r"(?<=[.!?])\s+|(?<=[。！？])|\n", self.reasoning) if part.strip()]

    def unused(self) -> set[str]:
        return {"model"} if self.source == "recorded" else set()

    def check(self, profile: Profile) -> None:
        super().check(profile)
        if not 2 <= len(set(self.answers)) == len(self.answers) <= 8:
            raise OptionError("choices", f"needs two to eight different answers; got {self.choices!r}")
        if not self.sentences:
            raise OptionError("reasoning", "needs at least one sentence")


def reason(params: ReasoningParams, model: "LanguageModel") -> Iterator[Progress[Tabled]]:
    pieces = [
        model.encode(f"Question: {params.question}\nReasoning:"),
        *(model.continuation(f" {s}") for s in params.sentences),
    ]
    cuts, cue = list(accumulate(map(len, pieces))), model.continuation("\nThe answer is")
    answers = [model.continuation(f" {answer}") for answer in params.answers]
    if (length := cuts[-1] + len(cue) + max(map(len, answers))) > model.most_tokens:
        raise OptionError("reasoning", f"comes to {length} tokens with the question; the limit is {model.most_tokens}")
    beliefs = np.empty((0, len(answers)))
    for batch in model.beliefs(model.remember([token for piece in pieces for token in piece]), cuts, cue, answers):
        beliefs = np.vstack([beliefs, batch])
        if len(beliefs) < len(cuts):
            yield Progress(len(beliefs) / len(cuts))

    first, last = beliefs[[0, -1]].argmax(1)
    turn = int(np.abs(np.diff(beliefs, axis=0)).sum(1).argmax()) + 1
    verdict = (
        f"Before any reasoning the model favours “{params.answers[first]}” ({beliefs[0, first]:.0%}), and after it all, "
        f"“{params.answers[last]}” ({beliefs[-1, last]:.0%}). Sentence {turn} moves the belief most."
    )
    step, found = np.arange(len(cuts)), analyse(Trajectory(beliefs[None]), int(last))
    tables: dict[str, list[Columns]] = {
        "belief": [
            {"step": step, "answer": answer, "probability": beliefs[:, i]} for i, answer in enumerate(params.answers)
        ],
        "sentences": [{"step": step[1:], "sentence": params.sentences}],
    }
    yield Progress(1.0, Tabled(verdict, {"answer": params.answers[last], "t_conv": found.t_conv}, tables))


LLM_REASONING: Experiment[ReasoningParams, Tabled] = Experiment(
    "llm-reasoning",
    "What does each sentence of reasoning do to the belief?",
    ReasoningParams,
    _live_or_recorded(reason),
    {},
)

COLOURS = ("red", "green", "blue")


class LensParams(ModelParams):
    experiment = "llm-layers"

    hops: Annotated[int, Count("Hops in the long story", "The short one has one.", 2, 100, step=1)] = 24

    def unused(self) -> set[str]:
        return {"model", "hops"} if self.source == "recorded" else set()


def through_layers(params: LensParams, model: "LanguageModel") -> Iterator[Progress[Tabled]]:
    def story(colour: str, hops: int) -> str:
        walks = "".join(f" {NAMES[hop % len(NAMES)]} walks past." for hop in range(hops))
        return f"The light is {colour}.{walks} What colour is the light? It is"

    answers = [model.continuation(f" {colour}")[0] for colour in COLOURS]
    if len(set(answers)) < len(COLOURS):
        raise OptionError("model", "starts red, green and blue with the same token, so one pass cannot tell them apart")
    examples = "".join(f"{story(colour, 1)} {colour}.\n" for colour in ("red", "blue", "red", "green", "red"))
    rows: list[Columns] = []
    for hops in (1, params.hops):
        path, strides = model.lens(model.encode(examples + story("green", hops)), answers)
        rows.append(
            {
                "hops": hops,
                "layer": np.arange(len(path)),
                "stride": np.append(np.nan, strides),
                **dict(zip(COLOURS, path.T, strict=True)),
            }
        )
    short, long = (row["green"][-1] for row in rows)
    verdict = f"The light is green. After {len(strides)} layers, the model gives green {short:.0%} in the short story and {long:.0%} in the long one."
    yield Progress(1.0, Tabled(verdict, {"p_truth_short": short, "p_truth_long": long}, {"paths": rows}))


LLM_LAYERS: Experiment[LensParams, Tabled] = Experiment(
    "llm-layers",
    "What happens between input and answer in a real model?",
    LensParams,
    _live_or_recorded(through_layers),
    {},
)
