"""How each model is built and fed for each yes-or-no task. Importing this module loads torch."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from torch import nn

from ..training.learner import Learner
from ..training.models import GRU, Decoder, FeedForward
from .tasks import Chain, Chains, Chapter, Clues, Parity, Relay, Task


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


def batches(task: Task, hops: int, seed: int) -> Iterator[Chains]:
    """The training stream. It depends on the task and the seed alone, so every model sees the same batches."""
    rng = np.random.default_rng([seed, 0])
    if task.samples is None:
        return (task.lesson(rng, task.batch, hops) for _ in itertools.count())
    fixed = training_set(task, hops, seed)
    epochs = itertools.chain.from_iterable(rng.permutation(task.samples) for _ in itertools.count())
    return (fixed[np.fromiter(epochs, np.int64, task.batch)] for _ in itertools.count())


def training_set(task: Task, hops: int, seed: int) -> Chains:
    return task.lesson(np.random.default_rng([seed, 2]), task.samples or 0, hops)


def learner(model: str, task: Task, hops: int, width: int, steps: int, seed: int, layers: int = 1) -> Learner:
    recipe = RECIPES[type(task)][model]
    rate = recipe.rate * min(1, 32 / width)  # larger networks need smaller steps
    network: nn.Module
    if model == "gru":
        network = GRU(task.vocabulary, width // 2, keep_bias=recipe.keep_bias)
    elif model == "decoder":
        network, rate = Decoder(task.vocabulary, width, layers=layers, heads=4 if width >= 128 else 2), rate / layers
    else:
        network = FeedForward(task.vocabulary, 2 * width, hops + 1)
    lessons = ((chains.tokens, chains.labels) for chains in batches(task, hops, seed))
    return Learner(network, lessons, rate, recipe.embedding_std, steps, seed)
