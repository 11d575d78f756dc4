"""Three causal architectures. Each maps tokens [chain, hop, field] to logits [chain, hop, answer].

The output at a hop depends only on the hops up to it, so one pass gives the belief at every prefix.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .recurrence import Recurrence


class FieldEmbedding(nn.Module):
    """The sum of one vector for each of a hop's tokens."""

    def __init__(self, vocabulary: int, width: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(vocabulary, width))

    def forward(self, tokens: Tensor) -> Tensor:
        vectors = self.weight.index_select(0, tokens.flatten()).unflatten(0, tokens.shape)
        return vectors.squeeze(-2) if tokens.shape[-1] == 1 else vectors.sum(-2)


class GRU(nn.Module):
    def __init__(self, vocabulary: int, width: int, answers: int = 2, keep_bias: float = 0.0) -> None:
        """`keep_bias` is added to the update gate, so that the state starts out long-lived."""
        super().__init__()
        self.embed = FieldEmbedding(vocabulary, width)
        self.drive, self.echo = nn.Linear(width, 3 * width), nn.Linear(width, 3 * width)
        self.head = nn.Linear(width, answers)
        self.offset = torch.tensor([0.0, keep_bias, 0.0]).repeat_interleave(width)

    def forward(self, tokens: Tensor) -> Tensor:
        drive = self.drive(self.embed(tokens)).permute(1, 2, 0).contiguous()  # [hop, 3 width, chain]
        states = Recurrence.apply(drive, self.echo.weight, self.echo.bias + self.offset)
        return self.head(states.permute(2, 0, 1))  # from [chain, hop, width]


class Block(nn.Module):
    """Causal attention and then an MLP, each added to the stream after a layer norm."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.norm = nn.LayerNorm(width)
        self.qkv = nn.ModuleList(nn.Linear(width, width, bias=False) for _ in range(3))
        self.mix = nn.Linear(width, width)
        self.mlp = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )

    def forward(self, stream: Tensor) -> Tensor:
        normed = self.norm(stream)
        # each is [chain, head, hop, head width]
        query, key, value = (layer(normed).unflatten(-1, (self.heads, -1)).transpose(1, 2) for layer in self.qkv)
        attended = functional.scaled_dot_product_attention(query, key, value, is_causal=True)
        stream = stream + self.mix(attended.transpose(1, 2).flatten(2))  # [chain, hop, width]
        return stream + self.mlp(stream)


class Decoder(nn.Module):
    """A pre-norm causal transformer. Its positions are sinusoids, so it can read chains of any length."""

    def __init__(self, vocabulary: int, width: int, answers: int = 2, layers: int = 1, heads: int = 2) -> None:
        super().__init__()
        self.embed = FieldEmbedding(vocabulary, width)
        self.blocks = nn.Sequential(*(Block(width, heads) for _ in range(layers)))
        self.head = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, answers))
        self.frequencies = 2 * torch.logspace(0, -2.5, width // 2)

    def forward(self, tokens: Tensor) -> Tensor:
        angles = torch.arange(tokens.shape[1])[:, None] * self.frequencies  # [hop, width / 2]
        return self.head(self.blocks(self.embed(tokens) + 0.3 * torch.cat([angles.sin(), angles.cos()], -1)))


class FeedForward(nn.Module):
    """An MLP on the one-hot chain with the later hops zeroed. It has no inputs for more than `length` hops.

    Its first layer is a running sum of one vector for each (hop, token), which gives every prefix at once.
    """

    def __init__(self, vocabulary: int, width: int, length: int, answers: int = 2) -> None:
        super().__init__()
        self.embed = FieldEmbedding(length * vocabulary, width)
        self.slots = vocabulary * torch.arange(length)[:, None]
        bend = nn.LeakyReLU(0.1)  # plain ReLUs can all die at the first hops, which then never learn
        self.mlp = nn.Sequential(bend, nn.Linear(width, width), bend, nn.Linear(width, answers))

    def forward(self, tokens: Tensor) -> Tensor:
        tokens = tokens[:, : len(self.slots)]
        return self.mlp(self.embed(tokens + self.slots[: tokens.shape[1]]).cumsum(1))


def initialise(model: nn.Module, generator: torch.Generator, embedding_std: float) -> None:
    """Redraw every weight from the run's own generator. The layers drew theirs from torch's shared one."""
    for layer in model.modules():
        if isinstance(layer, FieldEmbedding):
            nn.init.normal_(layer.weight, std=embedding_std, generator=generator)
        elif isinstance(layer, nn.Linear):
            reach = layer.in_features**-0.5
            for weight in layer.parameters():
                nn.init.uniform_(weight, -reach, reach, generator=generator)
