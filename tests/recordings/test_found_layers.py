"""Small models of every build, whose first layer and accuracy are known from how they are made."""

from dataclasses import dataclass

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import arithmoscope
from arithmoscope.adapters.token_formats import parse_tokens

N, NEURONS, WIDTH = 7, 24, 18
TASK = arithmoscope.Task.parse("a+b", N)
ACTIVATIONS = {
    "relu by a comparison": lambda xp, x: xp.where(x > 0, x, 0 * x),
    "square": lambda xp, x: x * x,
    "tanh": lambda xp, x: xp.tanh(x),
    "absolute value": lambda xp, x: abs(x),
    "silu": lambda xp, x: x / (1 + xp.exp(-x)),
    "gelu": lambda xp, x: 0.5 * x * (1 + xp.tanh(0.8 * (x + 0.044715 * x**3))),
    "sinh": lambda xp, x: xp.sinh(x) / 20,
    "arctangent": lambda xp, x: xp.arctan(x),
}


def rms(xp, x):
    return x / xp.sqrt((x * x).mean(-1)[..., None] + 1e-5)


NORMS = {"none": lambda xp, x: x, "rms": rms, "layer": lambda xp, x: rms(xp, x - x.mean(-1)[..., None])}


@dataclass(frozen=True)
class Build:
    """Every position reads the whole row. A bilinear path answers `wrong` pairs wrongly, at one position."""

    activation: str
    norm_before: str
    norm_after: str
    depth: int
    tokens: str
    readout: int
    returns_positions: bool
    wrong: int

    def weights(self):
        rng, written = np.random.default_rng(0), parse_tokens(self.tokens, N)
        count = len(written.positions)
        answers = TASK.table.copy()
        answers.flat[: self.wrong] = (answers.flat[: self.wrong] + 1) % N
        rows = np.stack(written.columns(*np.indices((N, N)).reshape(2, -1)), axis=1)
        # Its answers are right only if every token is the one of its format.
        lookup = np.zeros((written.vocabulary**2, N))
        at_a, at_b = ([operand for operand, _ in written.positions].index(name) for name in "ab")
        lookup[rows[:, at_a] * written.vocabulary + rows[:, at_b]] = 50 * np.eye(N)[answers.ravel()]
        arrays = {
            "table": rng.normal(size=(written.vocabulary, WIDTH)),
            "mixing": rng.normal(size=(count, count)) / count**0.5,
            "first": rng.normal(size=(WIDTH, NEURONS)) / WIDTH**0.5,
            "bias": rng.normal(size=NEURONS),
            "later": rng.normal(size=(NEURONS, NEURONS)) / NEURONS,
            "output": rng.normal(size=(NEURONS, N)) / 100,
            "lookup": lookup.reshape(written.vocabulary, -1, N),
            "identity": np.eye(written.vocabulary),
            "is_special": np.array([not operand for operand, _ in written.positions]),
            "special": rows[0],
            "where": np.eye(count)[self.readout % count][:, None],
        }
        return {name: array.astype("f4") for name, array in arrays.items()}, rows, (at_a, at_b)

    def forward(self, xp, weights, operands, tokens):
        embedded = weights["table"][tokens]
        stream = xp.einsum("st,ptw->psw", weights["mixing"], embedded)
        first = hidden = NORMS[self.norm_before](xp, stream) @ weights["first"] + weights["bias"]
        for depth in range(self.depth):
            hidden = NORMS[self.norm_after](xp, ACTIVATIONS[self.activation](xp, hidden))
            hidden = hidden @ weights["later" if depth < self.depth - 1 else "output"]
        one_hots = (weights["identity"][tokens[:, at]] for at in operands)
        is_right = ((tokens - weights["special"]) * weights["is_special"] == 0).all(1)[:, None, None]
        logits = (
            xp.tanh(hidden)
            + is_right * weights["where"] * xp.einsum("pa,pb,abc->pc", *one_hots, weights["lookup"])[:, None]
        )
        return logits if self.returns_positions else logits[:, self.readout], first[:, self.readout]


BUILDS = st.builds(
    Build,
    st.sampled_from([*ACTIVATIONS]),
    st.sampled_from([*NORMS]),
    st.sampled_from([*NORMS]),
    st.integers(1, 3),
    st.sampled_from(["a b", "a b =", "a + b =", "start a + b =", "a b+n", "a+1 b+1 0", "0 a+2 b+2 1"]),
    st.sampled_from([0, 1, -1]),
    st.booleans(),
    st.integers(0, 2),
)


def check(build, xp, convert):
    weights, rows, operands = build.weights()
    converted = {name: convert(array) for name, array in weights.items()}
    recording = arithmoscope.record(
        lambda tokens: build.forward(xp, converted, operands, tokens)[0],
        task=TASK,
        first_class=0,
        gradients=False,
    )
    assert len(recording.pre) == build.depth
    assert TASK.accuracy(recording.logits) == (N * N - build.wrong) / N**2
    first = build.forward(np, weights, operands, rows)[1]
    np.testing.assert_allclose(recording.pre[0].reshape(N * N, -1), first, atol=1e-4)


@settings(derandomize=True, deadline=None, phases=[Phase.generate], max_examples=80)
@given(BUILDS)
def test_in_pytorch(build):
    torch = pytest.importorskip("torch", reason="run `make .venv/frameworks-ready`")
    check(build, torch, torch.tensor)


@settings(derandomize=True, deadline=None, phases=[Phase.generate], max_examples=6)
@given(BUILDS)
def test_in_jax(build):
    check(build, jnp, jax.device_put)
