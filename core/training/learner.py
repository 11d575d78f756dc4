"""Networks that learn to label sequences, and a way to watch several learn side by side."""

import time
from collections.abc import Callable, Iterator, Mapping
from typing import TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn
from torch.nn import functional

from .models import Decoder, initialise
from .trainer import ScheduledAdam, generator, pin_to_one_thread, train

Integers = NDArray[np.int64]
Lesson = tuple[Integers, Integers]  # tokens [chain, position, field] and labels [chain, position], negative for none
T = TypeVar("T")


class Learner:
    def __init__(
        self, network: nn.Module, lessons: Iterator[Lesson], rate: float, embedding_std: float, steps: int, seed: int
    ) -> None:
        pin_to_one_thread()
        initialise(network, generator(seed, *type(network).__name__.encode()), embedding_std)
        self.network, self.steps = network, steps
        self.taken, self.seconds = 0, 0.0
        self._training = train(ScheduledAdam(network, rate, steps), lambda: _loss(network, *next(lessons)), steps)

    @property
    def is_done(self) -> bool:
        return self.taken == self.steps

    def step(self) -> None:
        started = time.perf_counter()
        next(self._training)
        self.taken, self.seconds = self.taken + 1, self.seconds + time.perf_counter() - started


def _loss(network: nn.Module, tokens: Integers, labels: Integers) -> torch.Tensor:
    if isinstance(network, Decoder) and (labels[:, :-1] < 0).all():
        logits, labels = network(torch.from_numpy(tokens), last_only=True), labels[:, -1:]
    else:
        logits = network(torch.from_numpy(tokens))
    total = functional.cross_entropy(logits.flatten(0, 1), torch.from_numpy(labels).flatten(), reduction="sum")
    return total / max(1, int((labels >= 0).sum()))


def lockstep(
    learners: Mapping[str, Learner], read: Callable[[Learner], T], checkpoints: int
) -> Iterator[tuple[float, dict[int, dict[str, T]]]]:
    """Train together, reading each learner at the start and at evenly spaced steps up to the last.

    Yields the share done and the readings so far by step, at each reading and at least five times a second.
    """
    steps = next(iter(learners.values())).steps
    due = set(np.linspace(steps, 0, checkpoints + 1).round().astype(int))
    history: dict[int, dict[str, T]] = {}
    reported = time.monotonic()
    for step in range(steps + 1):
        for learner in learners.values() if step else ():
            learner.step()
        if step in due:
            history = {**history, step: {name: read(learner) for name, learner in learners.items()}}
        if step in due or time.monotonic() - reported > 0.2:
            yield (step + 1) / (steps + 1), history
            reported = time.monotonic()
