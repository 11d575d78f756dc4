"""The one training loop. It knows no task and no model."""

from collections.abc import Callable, Iterator
from typing import Protocol

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.adam import adam


class Optimiser(Protocol):
    def zero_grad(self) -> None: ...
    def step(self) -> object: ...


def pin_to_one_thread() -> None:
    """Models this small gain nothing from more threads, and with one their sums always add up in the same order."""
    if torch.get_num_threads() != 1:
        torch.set_num_threads(1)


def train(optimiser: Optimiser, next_loss: Callable[[], Tensor], steps: int) -> Iterator[float]:
    """Take one step each time it is advanced, and yield that step's loss. To cancel, stop iterating."""
    for _ in range(steps):
        pin_to_one_thread()  # each time, since a paused run can resume in another thread
        optimiser.zero_grad()
        loss = next_loss()
        loss.backward()
        optimiser.step()
        yield loss.item()


def generator(*seeds: int) -> torch.Generator:
    """A generator that belongs to one run, so that no other training can disturb it."""
    return torch.Generator().manual_seed(int(np.random.SeedSequence(seeds).generate_state(1)[0]))


def adam_step(
    weights: Tensor, gradient: Tensor, mean: Tensor, square: Tensor, taken: Tensor, rate: float, beta2: float
) -> None:
    """Torch's functional Adam, in place. Its Adam class imports the compiler: over a second and 75 MB."""
    adam(
        [weights], [gradient], [mean], [square], [], [taken],
        fused=True, amsgrad=False, beta1=0.9, beta2=beta2, lr=rate, weight_decay=0, eps=1e-8, maximize=False,
    )  # fmt: skip


class ScheduledAdam:
    """Adam with gradient clipping, a short warm-up, and a linear decay over the last 40% of the steps.

    The weights become views of one flat tensor, so that clipping and the update are one call each.
    """

    WARM_UP = 20

    def __init__(self, model: nn.Module, rate: float, steps: int) -> None:
        self.rate, self.steps = rate, steps
        weights = list(model.parameters())
        self.flat = nn.utils.parameters_to_vector(weights).detach()
        nn.utils.vector_to_parameters(self.flat, weights)
        self.gradient, self.mean, self.square = torch.zeros(3, len(self.flat))
        for weight, gradient in zip(weights, self.gradient.split([w.numel() for w in weights]), strict=True):
            weight.grad = gradient.view_as(weight)
        self.taken = torch.zeros(())

    def zero_grad(self) -> None:
        self.gradient.zero_()

    def step(self) -> None:
        taken = self.taken.item()
        rate = self.rate * min((taken + 1) / self.WARM_UP, 1, (self.steps - taken) / (0.4 * self.steps))
        self.gradient /= max(1.0, self.gradient.norm().item())
        adam_step(self.flat, self.gradient, self.mean, self.square, self.taken, rate, beta2=0.98)
