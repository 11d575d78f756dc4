"""A network learning a task: how it is built, fed and questioned. Importing this module loads torch."""

import itertools
import time
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from ..beliefs.simplex import Array
from ..training.models import GRU, Decoder, FeedForward, initialise
from ..training.trainer import ScheduledAdam, generator, train
from .tasks import UNLABELLED, Chain, Chains, Chapter, Clues, Integers, Parity, Relay, Task


class Recipe(NamedTuple):
    rate: float
    embedding_std: float
    keep_bias: float = 0.0


# Chosen on seeds 0 to 5. The tests use other seeds.
RECIPES: dict[type[Task], dict[str, Recipe]] = {
    Parity: {"gru": Recipe(2e-2, 1.0), "decoder": Recipe(3e-3, 0.1), "ffn": Recipe(1e-2, 0.3)},
    Relay: {"gru": Recipe(1e-2, 1.0, 1.0), "decoder": Recipe(3e-3, 0.1), "ffn": Recipe(5e-3, 0.1)},
    Clues: {"gru": Recipe(1e-2, 1.0, 1.0), "decoder": Recipe(3e-3, 0.1), "ffn": Recipe(5e-3, 0.1)},
    Chain: {"gru": Recipe(2e-2, 1.0, 4.0), "decoder": Recipe(3e-3, 0.1), "ffn": Recipe(1e-2, 0.01)},
    Chapter: {"gru": Recipe(1e-2, 1.0), "decoder": Recipe(1e-2, 0.3), "ffn": Recipe(1e-2, 0.1)},
}
TOKENS_AT_ONCE = 8192  # bounds the memory of a forward pass, and keeps it in the CPU's cache


def batches(task: Task, hops: int, seed: int) -> Iterator[Chains]:
    """The training stream. It depends on the task and the seed alone, so every model sees the same batches."""
    rng = np.random.default_rng([seed, 0])
    if task.samples is None:
        return (task.lesson(rng, task.batch, hops) for _ in itertools.count())
    fixed = training_set(task, hops, seed)
    return (fixed[rng.choice(task.samples, task.batch, replace=False)] for _ in itertools.count())


def training_set(task: Task, hops: int, seed: int) -> Chains:
    return task.lesson(np.random.default_rng([seed, 2]), task.samples or 0, hops)


class Learner:
    def __init__(self, model: str, task: Task, hops: int, width: int, steps: int, seed: int) -> None:
        recipe = RECIPES[type(task)][model]
        self.network: nn.Module
        if model == "gru":
            self.network = GRU(task.vocabulary, width // 2, keep_bias=recipe.keep_bias)
        elif model == "decoder":
            self.network = Decoder(task.vocabulary, width)
        else:
            self.network = FeedForward(task.vocabulary, 2 * width, hops + 1)
        initialise(self.network, generator(seed, *model.encode()), recipe.embedding_std)
        self.seconds = 0.0
        self._batches = batches(task, hops, seed)
        rate = recipe.rate * min(1, 32 / width)  # wider networks need smaller steps
        self._training = train(ScheduledAdam(self.network, rate, steps), self._next_loss, steps)

    def _next_loss(self) -> torch.Tensor:
        chains = next(self._batches)
        logits = self.network(torch.from_numpy(chains.tokens))
        total = functional.cross_entropy(
            logits.flatten(0, 1), torch.from_numpy(chains.labels).flatten(), reduction="sum"
        )
        return total / max(1, int((chains.labels != UNLABELLED).sum()))

    def step(self) -> None:
        started = time.perf_counter()
        next(self._training)
        self.seconds += time.perf_counter() - started


@torch.no_grad()
def beliefs(network: nn.Module, tokens: Integers) -> Array:
    """[chain, hop, answer]: the belief after every prefix, from one causal pass."""
    groups = torch.from_numpy(tokens).split(max(1, TOKENS_AT_ONCE // tokens.shape[1]))
    logits = torch.cat([network(group) for group in groups]).double()
    return logits.mT.softmax(1).mT.numpy()  # torch's softmax is slow along a short last axis
