"""Timings in Python, each beside the usual way of doing the same work."""

import timeit
from collections.abc import Callable, Iterator

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from core.reasoning.learners import Learner, batches, beliefs
from core.reasoning.tasks import Chapter, Parity
from core.training.models import Decoder, initialise
from core.training.trainer import generator

from .browser import Row


def best(work: Callable[[], object], repeats: int = 3) -> float:
    return min(timeit.repeat(work, number=1, repeat=repeats))


def compared(what: str, ours: float, baseline: float) -> Row:
    return what, f"{ours:.3g} s ({baseline / ours:.1f}x)", f"{baseline:.3g} s"


def recurrence() -> Iterator[Row]:
    task, steps = Parity(0.3, 32), 200

    def ours() -> None:
        learner = Learner("gru", task, 32, 32, steps, seed=0)
        for _ in range(steps):
            learner.step()

    def stock() -> None:
        layers = nn.ModuleList([nn.Embedding(4, 16), nn.GRU(16, 16, batch_first=True), nn.Linear(16, 2)])
        optimiser = torch.optim.Adam(layers.parameters())
        for _, chains in zip(range(steps), batches(task, 32, 0), strict=False):
            logits = layers[2](layers[1](layers[0](torch.from_numpy(chains.tokens[..., 0])))[0])
            optimiser.zero_grad()
            functional.cross_entropy(logits.mT, torch.from_numpy(chains.labels)).backward()
            nn.utils.clip_grad_norm_(layers.parameters(), 1)
            optimiser.step()

    yield compared("200 steps of the GRU, against torch.nn.GRU with torch.optim.Adam", best(ours), best(stock))


def prefixes() -> Iterator[Row]:
    task = Chapter(0.52, 64)
    network, tokens = (
        Decoder(task.vocabulary, 128, layers=3, heads=4),
        task.draw(np.random.default_rng(0), 100, 64).tokens,
    )
    initialise(network, generator(0), 1.0)
    one_by_one = best(lambda: [beliefs(network, tokens[:, :end]) for end in range(1, 66)], 2)
    yield compared("beliefs at every prefix, 100 chains of 64 hops", best(lambda: beliefs(network, tokens)), one_by_one)
