"""The classical Hopfield network: beside the modern one on one cue, and loaded until it fails."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from ..beliefs.simplex import Array
from ..experiment import Columns, Experiment, Params, Preset, Result
from ..options import Count, Number, Seed
from .hopfield import HOPFIELD, HopfieldParams
from .retrieval import iterate, retrieve

EDGE = 0.138  # memories for each neuron at which a large classical network fails
NETWORKS = ("modern", "synchronous", "asynchronous")


def field(patterns: Array, state: Array) -> Array:
    """W s, for the Hebbian W = XᵀX with a zero diagonal, without building W."""
    return (state @ patterns.T) @ patterns - (patterns**2).sum(0) * state


def energy(patterns: Array, state: Array) -> Array:
    """E = −½ sᵀ W s."""
    return -(state * field(patterns, state)).sum(-1) / 2


def synchronous(patterns: Array, state: Array) -> Array:
    """Every neuron takes the sign of its field at once. One whose field is 0 keeps its value."""
    pull = field(patterns, state)
    return np.where(pull == 0, state, np.sign(pull))


def asynchronous(patterns: Array, state: Array, order: NDArray[np.integer]) -> Array:
    """One sweep in which the neurons do so in turn. Between states of ±1, this never raises the energy."""
    state, overlaps, own = state.copy(), patterns @ state, (patterns**2).sum(0)
    waiting = order
    while len(waiting):  # jump to the next neuron that will change
        pull = (overlaps @ patterns - own * state)[waiting]
        changing = np.flatnonzero((pull != 0) & (np.sign(pull) != state[waiting]))
        if not len(changing):
            break
        neuron, value = waiting[changing[0]], np.sign(pull[changing[0]])
        overlaps += patterns[:, neuron] * (value - state[neuron])
        state[neuron], waiting = value, waiting[changing[0] + 1 :]
    return state


def one_step_error(load: float | Array) -> Array:
    """The chance that one update flips a bit of a stored random pattern: Φ(−√(N/P))."""
    return ndtr(-(load**-0.5))


@dataclass(frozen=True)
class ClassicalRun(Result):
    params: HopfieldParams
    target: int  # the memory that the cue was made from, or else the one nearest to it
    states: dict[str, Array]  # network -> [step, entry]

    def agreement(self, network: str) -> Array:
        """By step, the share of entries that have the target's sign."""
        return (np.sign(self.states[network]) == np.sign(self.params.memories()[self.target])).mean(-1)

    def energy(self, network: str) -> Array:
        return energy(self.params.memories(), self.states[network])

    @property
    def verdict(self) -> str:
        modern, together, in_turn = (self.agreement(network)[-1] for network in NETWORKS)
        words = (
            f"The modern network ends with {modern:.1%} of memory {self.params.names[self.target]} right. The classical "
            f"one has {together:.1%} when all neurons update at once, and {in_turn:.1%} when they take turns."
        )
        last = self.states["synchronous"][-3:]
        if len(last) == 3 and (last[0] == last[2]).all() and (last[1] != last[2]).any():
            words += " Updated at once, it flips between two states for ever."
        return words

    def blocks(self) -> dict[str, list[Columns]]:
        step = np.arange(self.params.steps + 1)
        return {
            "steps": [
                {
                    "network": name,
                    "step": step,
                    "agreement": self.agreement(name),
                    "classical_energy": np.nan if name == "modern" else self.energy(name),
                }
                for name in NETWORKS
            ]
        }


def compare(params: HopfieldParams) -> ClassicalRun:
    memories, cue, rng = params.memories(), params.damaged_cue(), np.random.default_rng([params.seed, 1])
    together, in_turn = [cue], [cue]
    for _ in range(params.steps):
        together.append(synchronous(memories, together[-1]))
        in_turn.append(asynchronous(memories, in_turn[-1], rng.permutation(len(cue))))
    modern = iterate(memories, cue, params.beta, params.steps).states
    target = int((memories @ cue).argmax()) if params.query else params.cue - 1
    return ClassicalRun(params, target, dict(zip(NETWORKS, map(np.array, (modern, together, in_turn)), strict=True)))


CLASSICAL = Experiment(
    "classical",
    "Would the classical network find it too?",
    HopfieldParams,
    compare,
    {
        "letters": Preset("Six letters confuse it"),
        "two": Preset("Two letters do not", {"letters": "YO"}),
        "chapter": Preset("As in the chapter", {**HOPFIELD.settings("chapter-a"), "steps": 4}),
    },
)


class CapacityParams(Params):
    neurons: Annotated[
        int, Count("Neurons N", "The length of each random pattern.", 50, 4000, step=50, shared_high=1000)
    ] = 300
    noise: Annotated[float, Number("Noise", "The share of each cue that is inverted.", 0, 0.5, step=0.01)] = 0.0
    beta: Annotated[float, Number("Sharpness β", "Of the modern network.", 1e-6, 1e6, slider=(1e-3, 10))] = 1.0
    steps: Annotated[int, Count("Steps", "Updates, of all neurons at once.", 1, 100, step=1, shared_high=40)] = 20
    seed: Seed = 0


@dataclass(frozen=True)
class CapacityRun(Result):
    params: CapacityParams
    loads: Array  # memories for each neuron
    overlaps: dict[str, Array]  # network -> [step, load, cue], from −1 to 1

    def edge(self, network: str) -> float | None:
        """The first load at which the mean final overlap is below 0.9."""
        failed = np.flatnonzero(self.overlaps[network][-1].mean(-1) < 0.9)
        return float(self.loads[failed[0]]) if len(failed) else None

    @property
    def verdict(self) -> str:
        def outcome(network: str) -> str:
            edge = self.edge(network)
            if edge is None:
                return "holds at every load tried"
            return f"drops below an overlap of 0.9 at {edge * self.params.neurons:.0f} memories, or {edge:.2f}·N"

        return f"The classical network {outcome('synchronous')}; for large N, theory says {EDGE}·N. The modern one {outcome('modern')}."

    @property
    def summary(self) -> dict[str, Any]:
        return {"edge": self.edge("synchronous"), "modern_edge": self.edge("modern")}

    def blocks(self) -> dict[str, list[Columns]]:
        finals = {name: overlaps[-1].mean(-1) for name, overlaps in self.overlaps.items()}
        return {"loads": [{"load": self.loads, **finals, "one_step_error": one_step_error(self.loads)}]}


def load_up(params: CapacityParams) -> CapacityRun:
    rng, size, cues = np.random.default_rng(params.seed), params.neurons, 24
    counts = np.rint(np.linspace(0.02, 0.3, 15) * size).astype(int)
    stock = rng.choice(np.array([-1, 1], np.float32), (counts[-1], size))
    overlaps: dict[str, Array] = {
        name: np.empty((params.steps + 1, len(counts), cues)) for name in ("synchronous", "modern")
    }
    for index, count in enumerate(counts):
        patterns = stock[:count]
        wanted = patterns[np.arange(cues) % count]
        cue = np.where(rng.random(wanted.shape) < params.noise, -wanted, wanted)
        for name, record in overlaps.items():
            state = cue
            for step in range(params.steps + 1):
                record[step:, index] = np.vecdot(state, wanted) / size
                before = state
                state = retrieve(patterns, state, params.beta) if name == "modern" else synchronous(patterns, state)
                if np.abs(state - before).max() < 1e-4:
                    break
    return CapacityRun(params, counts / size, overlaps)


CAPACITY = Experiment(
    "capacity",
    "How many memories fit?",
    CapacityParams,
    load_up,
    {
        "small": Preset("300 neurons: a soft edge"),
        "large": Preset("1000 neurons: a sharper one", {"neurons": 1000}),
        "soft": Preset("The modern one fails too", {"beta": 0.021}),
    },
)
