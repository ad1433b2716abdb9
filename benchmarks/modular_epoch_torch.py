"""The modular networks in eager PyTorch, with fused Adam: the baseline of `modular_epoch`."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from arithmoscope.modular.models.attention import Transformer
from arithmoscope.modular.models.layers import Dense
from arithmoscope.modular.models.mlp import MLP
from arithmoscope.modular.settings.training import TrainingSettings


def _parameter(array: object) -> nn.Parameter:
    return nn.Parameter(torch.tensor(np.ascontiguousarray(array)))


def _linear(weight: object, bias: object = None) -> nn.Linear:
    matrix = np.asarray(weight)
    layer = nn.Linear(*matrix.shape, bias=bias is not None)
    layer.weight = _parameter(matrix.T)
    if bias is not None:
        layer.bias = _parameter(bias)
    return layer


def _layers(hidden: tuple[Dense, ...], output: Dense) -> nn.Sequential:
    parts = [part for layer in hidden for part in (_linear(layer.weight, layer.bias), nn.ReLU())]
    return nn.Sequential(*parts, _linear(output.weight, output.bias))


class TorchMLP(nn.Module):
    def __init__(self, ours: MLP) -> None:
        super().__init__()
        self.embedding = _parameter(ours.embedding)
        self.layers = _layers(ours.hidden, ours.output)
        self.concatenate = ours.concatenate

    def forward(self, tokens: Tensor) -> Tensor:
        embedded = functional.embedding(tokens, self.embedding)
        return self.layers(embedded.flatten(1) if self.concatenate else embedded.sum(1))


class TorchTransformer(nn.Module):
    """Our transformer in PyTorch.

    Like ours, it works out only the last position, and has no queries or keys at rate 0.
    """

    def __init__(self, ours: Transformer) -> None:
        super().__init__()
        attention = ours.attention
        self.embedding, self.positions = _parameter(ours.embedding), _parameter(ours.positions)
        self.heads, self.rate = attention.heads, attention.rate
        if self.rate:
            self.query, self.key = _linear(attention.query), _linear(attention.key)
        self.value, self.output = _linear(attention.value), _linear(attention.output)
        self.layers = _layers(ours.hidden, ours.output)
        self.unembedding = _linear(ours.unembedding)

    def forward(self, tokens: Tensor) -> Tensor:
        stream = functional.embedding(tokens, self.embedding) + self.positions
        x = stream[:, -1]
        if self.rate:
            query, keys, values = (
                part.unflatten(-1, (self.heads, -1))
                for part in (self.query(x)[:, None], self.key(stream), self.value(stream))
            )
            scores = (query * keys).sum(-1, keepdim=True) * query.shape[-1] ** -0.5
            read = ((self.rate * scores.softmax(1) + (1 - self.rate)) * values).sum(1).flatten(1)
        else:
            read = self.value(stream.sum(1))
        x = x + self.output(read)
        return self.unembedding(x + self.layers(x))


class TorchTrainer:
    """Trains a copy of one of our networks."""

    def __init__(self, ours: MLP | Transformer, settings: TrainingSettings) -> None:
        torch.set_num_threads(1)
        torch.set_flush_denormal(True)  # as XLA does: dying neurons would otherwise slow PyTorch down
        self.modulus = ours.modulus
        self.model = TorchMLP(ours) if isinstance(ours, MLP) else TorchTransformer(ours)
        self.adam = torch.optim.Adam(
            self.model.parameters(), settings.learning_rate, weight_decay=2 * settings.l2_penalty, fused=True
        )

    def epoch(self, batches: np.ndarray) -> float:
        """Take a step on each batch of pairs, and return the mean cross-entropy."""
        tokens = torch.tensor(np.stack(np.divmod(batches, self.modulus), axis=-1), dtype=torch.long)
        losses = []
        for batch, answers in zip(tokens, tokens.sum(-1) % self.modulus, strict=True):
            self.adam.zero_grad()
            loss = functional.cross_entropy(self.model(batch), answers)
            loss.backward()
            self.adam.step()
            losses.append(loss.detach())
        return float(torch.stack(losses).mean())
