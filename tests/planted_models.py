"""PyTorch models whose way of adding is known by construction, and near misses that only look so."""

import numpy as np
import torch
from torch import nn

FORMS = ("disc", "torus", "clock")
NEAR_MISSES = (
    "untrained",
    "memorises its training pairs",
    "memorises all pairs",
    "decoy",
    "bypass",
    "two forms",
)
ACTIVATIONS = (torch.relu, nn.functional.gelu, torch.square)


class Waves(nn.Module):
    """A layer of one form, whose neurons' output phases make it add."""

    def __init__(self, form, n, frequencies, rng, activation=torch.relu, gain=1.0):
        super().__init__()
        side = int(rng.integers(5, 9))
        first, second = 2 * np.pi * np.indices((side, side)).reshape(2, -1) / side
        if form != "torus":
            first = second = first + second / side
        offsets = rng.uniform(0, 2 * np.pi, (2, len(frequencies), 1))
        of_a, of_b = (first + offsets[0]).ravel(), (second + offsets[1]).ravel()
        angles = 2 * np.pi * np.outer(range(n), np.repeat(frequencies, side**2)) / n
        self.is_clock = form == "clock"
        if self.is_clock:
            of_b, activation = 0 * of_b, torch.relu if activation is torch.square else activation
        sizes = gain * rng.uniform(0.8, 1.2, len(of_a))
        self.activation = activation
        self.of_a, self.of_b, self.readout = (
            torch.tensor(array, dtype=torch.float32)
            for array in (
                np.stack([sizes * np.cos(angles + of_a), sizes * np.sin(angles + of_a)], axis=1),
                np.stack([np.cos(angles + of_b), np.sin(angles + of_b)], axis=1)
                * (1 if self.is_clock else sizes),
                20 / gain * np.cos(angles + of_a + of_b).T / side**2,
            )
        )

    def pre(self, tokens):
        a, b = self.of_a[tokens[:, 0]], self.of_b[tokens[:, 1]]
        return a[:, 0] * b[:, 0] - a[:, 1] * b[:, 1] if self.is_clock else a[:, 0] + b[:, 0]

    def forward(self, tokens):
        return self.activation(self.pre(tokens)) @ self.readout


def draw_sizes(rng):
    n = int(rng.choice([17, 19, 23, 29, 31]))
    return n, rng.permutation(np.arange(1, n // 2 + 1))[: rng.integers(5, 8)]


def planted_model(form, rng, idle=None):
    """Give a model of this form and its order. An `idle` layer, of another form, is `before` or `after`."""
    n, frequencies = draw_sizes(rng)
    working = Waves(form, n, frequencies, rng, ACTIVATIONS[rng.integers(3)])
    other = Waves(rng.choice([name for name in FORMS if name != form]), n, frequencies, rng)
    other.readout = torch.tensor(rng.normal(size=other.readout.shape), dtype=torch.float32) / 10
    return {
        None: working,
        "before": lambda tokens: 1e-3 * other(tokens) + working(tokens),
        "after": lambda tokens: working(tokens) + 1e-3 * other(tokens),
    }[idle], n


def near_miss(kind, rng):
    """Give a model of which no verdict may be verified, and its order."""
    n, frequencies = draw_sizes(rng)
    shown, hidden = rng.choice(FORMS, 2, replace=False)
    layer = Waves(shown, n, frequencies, rng)
    pairs = torch.cartesian_prod(torch.arange(n), torch.arange(n))
    answers = nn.functional.one_hot(pairs.sum(1) % n).float()
    if kind == "bypass":  # the layer adds, but so does a path round it
        return lambda tokens: layer(tokens) + 30 * answers[tokens[:, 0] * n + tokens[:, 1]], n
    if kind in ("decoy", "two forms"):  # faint neurons of another form do all the work, or enough of it
        faint = Waves(hidden, n, frequencies, rng, gain=0.1)
        readout = torch.cat([(kind == "two forms") * layer.readout, faint.readout])
        return lambda tokens: torch.cat([layer.pre(tokens), faint.pre(tokens)], 1).relu() @ readout, n
    if kind == "untrained":  # its neurons have a form, and nothing reads them rightly
        layer.readout = torch.tensor(rng.normal(size=layer.readout.shape), dtype=torch.float32)
        return layer, n
    # Faint random neurons beside those of a form store the answers, by least squares.
    tables = torch.tensor(rng.normal(size=(2, n, 3 * n * n // 2)), dtype=torch.float32) / 8

    def features(tokens):
        return torch.cat([layer.pre(tokens), tables[0][tokens[:, 0]] + tables[1][tokens[:, 1]]], 1).relu()

    seen = torch.tensor(rng.random(n * n) < (1 if kind == "memorises all pairs" else 0.92))
    stored = features(pairs)[seen, len(layer.readout) :].double()
    solved = stored.T @ torch.linalg.solve(
        stored @ stored.T + 1e-6 * torch.eye(len(stored)), answers[seen].double()
    )
    readout = torch.cat([0 * layer.readout, 10 * solved.float()])
    return lambda tokens: features(tokens) @ readout, n
