"""Can a reasoner verify itself, or get away from its prior? (the derivation's section 12, and the afterword)"""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import lambertw, softmax

from ..beliefs.simplex import Array, kl
from ..experiment import Columns, Experiment, OptionError, Params, Preset, Result
from ..limits import Profile
from ..options import Choice, Count, Distribution, Number
from .descent import descend, mirror, mixture
from .energies import KL
from .settings import Anchor, Start


class QuestionParams(Params):
    """One question with three answers."""

    anchor: Anchor = (0.5, 0.3, 0.2)
    start: Start = (0.05, 0.05, 0.9)
    truth: Annotated[int, Count("True answer", "Which of the three is right.", 1, 3, step=1)] = 3
    steps: Annotated[int, Count("Steps", "How many steps to take.", 4, 500, step=1, slider=(4, 100))] = 30

    def check(self, profile: Profile) -> None:
        super().check(profile)
        for name in ("anchor", "start"):
            if len(getattr(self, name)) != 3 or min(getattr(self, name)) <= 0:
                raise OptionError(name, "needs three probabilities, each above 0")

    def slide(self, anchor: Array, step_size: float) -> Array:
        """Beliefs by step, under mirror descent on KL to an anchor."""
        energy = KL(np.maximum(anchor, 1e-300))
        return descend(energy, mirror, np.array(self.start), lambda *_: step_size, self.steps).beliefs

    def is_right(self, beliefs: Array) -> NDArray[np.bool_]:
        """Whether the truth is the one most likely answer."""
        return beliefs[..., self.truth - 1] > np.delete(beliefs, self.truth - 1, axis=-1).max(-1)


class VerifierParams(QuestionParams):
    eta: Annotated[float, Number("Step size η", "Of mirror descent on KL to the anchor.", 0.01, 1, step=0.01)] = 0.2
    epsilon: Annotated[
        float, Number("Self-check's tolerance", "It accepts an energy below this.", 1e-9, 2, slider=(1e-4, 1))
    ] = 0.01


@dataclass(frozen=True)
class VerifierRun(Result):
    params: VerifierParams
    beliefs: Array
    energy: Array
    accepts: dict[str, NDArray[np.bool_]]  # "self" or "truth" -> by step

    @property
    def verdict(self) -> str:
        own, truth = self.accepts.values()

        def when(flags: NDArray[np.bool_]) -> str:
            steps = np.flatnonzero(flags)
            return f"from step {steps[0]} to step {steps[-1]}" if len(steps) else "at no step"

        words = f"The answer is right {when(truth)}. The self-check accepts {when(own)}"
        if own.any():
            share = truth[own].mean()
            words += {0: ": only when the answer is wrong", 1: ", and the answer is then right"}.get(
                share, f", and is right {share:.0%} of that time"
            )
        return words + ". It sees only the energy, so it would say the same whichever answer were true."

    @property
    def summary(self) -> dict[str, Any]:
        own, truth = self.accepts.values()
        return {
            "accepted": int(own.sum()),
            "accepted_and_right": int((own & truth).sum()),
            "best_blind_accuracy": max(self.params.anchor),
        }

    def blocks(self) -> dict[str, list[Columns]]:
        checks = {f"{name}_accepts": flags for name, flags in self.accepts.items()}
        p_truth = self.beliefs[:, self.params.truth - 1]
        return {"steps": [{"step": np.arange(len(self.energy)), "energy": self.energy, "p_truth": p_truth, **checks}]}


def verify(params: VerifierParams) -> VerifierRun:
    beliefs = params.slide(np.array(params.anchor), params.eta)
    energy = kl(beliefs, params.anchor)
    return VerifierRun(params, beliefs, energy, {"self": energy < params.epsilon, "truth": params.is_right(beliefs)})


ESCAPE = Experiment(
    "escape",
    "Can a reasoner verify itself, or get away from its prior?",
    VerifierParams,
    verify,
    {"wrong": Preset("Satisfied only when wrong"), "lucky": Preset("The prior happens to be right", {"truth": 1})},
)


@np.errstate(all="ignore")
def with_evidence(form: str, anchor: Array, evidence: Array, weight: float | Array) -> Array:
    """The belief that minimises (1 − λ)·(a pull to the anchor) + λ·(a pull to the evidence), for each weight λ."""
    share = np.asarray(weight)[..., None]
    odds = share / (1 - share)
    if form == "mixture":  # KL(A‖p) and KL(Q‖p)
        return (1 - share) * anchor + share * evidence
    if form == "geometric":  # KL(p‖A) and KL(p‖Q)
        return softmax((1 - share) * np.log(anchor) + share * np.log(evidence), axis=-1)
    if form == "bayes":  # KL(p‖A) and −⟨p, log Q⟩
        return softmax(np.log(anchor) + odds * np.log(evidence), axis=-1)
    favoured = evidence == evidence.max()  # KL(p‖A) and −log p of the answer that the evidence favours
    before = anchor[favoured].sum()
    after = np.where(odds > 0, odds / (odds + lambertw(odds * np.exp(-odds) * (1 - before) / before).real), before)
    return anchor * np.where(favoured, after / before, (1 - after) / (1 - before))


class WaysOutParams(QuestionParams):
    shift: Annotated[
        float, Number("1. Change the data", "The share of training labels replaced by the truth.", 0, 1, step=0.01)
    ] = 0.35
    eta: Annotated[
        float, Number("2. Enlarge the step", "Above 2, the step no longer contracts.", 0.05, 3, step=0.05)
    ] = 2.2
    weight: Annotated[float, Number("3. Weigh evidence", "Its weight λ against the prior.", 0, 0.99, step=0.01)] = 0.4
    evidence: Annotated[tuple[float, ...], Distribution("Evidence Q", "What the outside source says.", 1e-6, 1, 3)] = (
        0.05,
        0.05,
        0.9,
    )
    form: Annotated[
        str,
        Choice(
            "How evidence enters",
            "Which energy joins it to the prior. The maths lists them.",
            {"geometric": "Geometric mean", "mixture": "Mixture", "bayes": "Bayes", "log-loss": "Log loss"},
        ),
    ] = "geometric"

    def check(self, profile: Profile) -> None:
        super().check(profile)
        if len(self.evidence) != 3 or np.ptp(self.evidence) == 0:
            raise OptionError("evidence", "needs three probabilities that are not all equal")

    def rest(self, way: str, dial: float | Array) -> Array:
        """Where the belief comes to rest, for the ways out that have a resting point."""
        anchor = np.array(self.anchor)
        if way == "data":
            return with_evidence("mixture", anchor, np.eye(3)[self.truth - 1], dial)
        return with_evidence(self.form, anchor, np.array(self.evidence), dial)

    def flip(self, way: str) -> float | None:
        """The least setting at which the resting answer is right, found by narrowing a grid."""
        low, high = 0.0, 0.99
        for _ in range(5):
            dials = np.linspace(low, high, 200)
            right = np.flatnonzero(self.is_right(self.rest(way, dials)))
            if not len(right) or not right[0]:
                return low if len(right) else None
            low, high = dials[right[0] - 1], dials[right[0]]
        return high

    def overstep(self, step_size: float | Array, steps: int) -> Array:
        starts = np.broadcast_to(self.start, (*np.shape(step_size), 3))
        return descend(KL(np.array(self.anchor)), mixture, starts, lambda *_: step_size, steps).beliefs


@dataclass(frozen=True)
class Way:
    dial: float  # the slider's value
    path: Array  # [step, class], at that value
    dials: Array
    ends: Array  # [phase, dial, class]: where each setting ends up; a run that never settles has two phases
    flip: float | None


@dataclass(frozen=True)
class WaysOutRun(Result):
    params: WaysOutParams
    ways: dict[str, Way]

    @property
    def verdict(self) -> str:
        def flips(way: str) -> str:
            flip = self.ways[way].flip
            return "never makes the answer right" if flip is None else f"makes the answer right from {flip:.3g}"

        step = "still contracts to the anchor" if self.params.eta < 2 else "no longer contracts"
        return (
            f"New data {flips('data')}, for this one question. Evidence {flips('evidence')}. "
            f"A step of {self.params.eta:g} {step}, and it takes the same path whichever answer is true."
        )

    @property
    def summary(self) -> dict[str, Any]:
        return {f"{name}_flip": way.flip for name, way in self.ways.items() if name != "step"}

    def blocks(self) -> dict[str, list[Columns]]:
        truth, ways = self.params.truth - 1, self.ways.items()
        return {
            "steps": [
                {"way": name, "step": np.arange(len(way.path)), "p_truth": way.path[:, truth]} for name, way in ways
            ],
            "dials": [
                {
                    "way": name,
                    "dial": way.dials,
                    "p_truth_low": way.ends[..., truth].min(0),
                    "p_truth_high": way.ends[..., truth].max(0),
                }
                for name, way in ways
            ],
        }


def get_out(params: WaysOutParams) -> WaysOutRun:
    def settling(way: str, dial: float, most: float) -> Way:
        dials = np.linspace(0, most, 100)
        return Way(
            dial, params.slide(params.rest(way, dial), 0.2), dials, params.rest(way, dials)[None], params.flip(way)
        )

    sizes = np.linspace(0.05, 3, 60)
    step = Way(params.eta, params.overstep(params.eta, params.steps), sizes, params.overstep(sizes, 150)[-2:], None)
    ways = {
        "data": settling("data", params.shift, 1),
        "step": step,
        "evidence": settling("evidence", params.weight, 0.99),
    }
    return WaysOutRun(params, ways)


WAYS_OUT = Experiment(
    "ways-out",
    "Which of the three ways out work?",
    WaysOutParams,
    get_out,
    {
        "enough": Preset("Enough of each"),
        "little": Preset("Too little of each", {"shift": 0.1, "eta": 1.5, "weight": 0.1}),
        "misled": Preset("The evidence is wrong", {"evidence": (0.05, 0.9, 0.05)}),
    },
)
