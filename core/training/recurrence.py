"""A GRU's loop over time, with its gradient.

torch.nn.GRU spends nearly all its time on the CPU dispatching tiny operations. The same arithmetic
in NumPy, with everything that does not depend on the previous step hoisted out, is several times faster.
The tests hold its states and gradients equal to torch's.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor


class Recurrence(torch.autograd.Function):
    """h' = n + z·(h − n), with r, z = σ(x_rz + (Wh + b)_rz) and n = tanh(x_n + r·(Wh + b)_n), from h = 0.

    `drive` is x as [time, 3 width, batch], in torch's gate order r, z, n. States are [time, width, batch].
    With the batch last, each gate is one contiguous block. `jolts`, if any, are added to the states.
    """

    @staticmethod
    def forward(ctx: Any, drive: Tensor, weight: Tensor, bias: Tensor, jolts: Tensor | None) -> Tensor:
        x, w, b = (tensor.detach().numpy() for tensor in (drive, weight, bias))
        steps, width, batch = len(x), w.shape[1], x.shape[2]
        states = np.zeros((steps + 1, width, batch), x.dtype)
        gates, recalled = np.empty((2, *x.shape), x.dtype)
        b = np.repeat(b[:, None], batch, axis=1)
        for t in range(steps):
            echo, rz, n = recalled[t], gates[t, : 2 * width], gates[t, 2 * width :]
            np.add(w @ states[t], b, out=echo)
            np.tanh((x[t, : 2 * width] + echo[: 2 * width]) * 0.5, out=rz)  # σ(a) = (1 + tanh(a/2)) / 2
            rz *= 0.5
            rz += 0.5
            np.tanh(x[t, 2 * width :] + rz[:width] * echo[2 * width :], out=n)
            np.add(n, rz[width:] * (states[t] - n), out=states[t + 1])
            if jolts is not None:
                states[t + 1] += jolts[t].numpy()
        ctx.memory = w, states[:-1], gates, recalled[:, 2 * width :]
        return torch.from_numpy(states[1:])

    @staticmethod
    def backward(ctx: Any, *outer: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
        w, before, gates, echo_n = ctx.memory
        r, z, n = np.split(gates, 3, axis=1)
        through_n = (1 - z) * (1 - n * n)
        # ∂h'/∂(Wh + b) for each gate: [time, gate, width, batch]
        slopes = np.stack([through_n * echo_n * r * (1 - r), (before - n) * z * (1 - z), through_n * r], axis=1)
        d_states = np.array(outer[0].numpy(), order="C")
        d_echo = slopes.reshape(gates.shape)  # a view: the loop turns slopes into gradients in place
        for t in reversed(range(len(gates))):
            slopes[t] *= d_states[t]
            if t:
                d_states[t - 1] += d_states[t] * z[t] + w.T @ d_echo[t]
        d_weight, d_bias = (d_echo @ before.transpose(0, 2, 1)).sum(0), d_echo.sum(0).sum(1)
        slopes[:, 2] = through_n * d_states  # x_n, unlike (Wh + b)_n, is not scaled by r
        return torch.from_numpy(d_echo), torch.from_numpy(d_weight), torch.from_numpy(d_bias), None
