"""Flax's two interfaces and plain JAX functions, against what each computes itself."""

from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import arithmoscope
from arithmoscope import UserError

flax = pytest.importorskip("flax", reason="run `make .venv/frameworks-ready`")
from flax import linen, nnx  # noqa: E402

N, TASK = 11, "a+b mod 11"
PAIRS = np.indices((N, N)).reshape(2, -1).T
ROWS = np.c_[PAIRS, np.full(N * N, N)]


def same(actual, expected):
    np.testing.assert_allclose(actual, np.reshape(expected, actual.shape), atol=1e-4)


class Transformer(linen.Module):
    @linen.compact
    def __call__(self, tokens, factor=1):
        x = linen.Embed(N + 1, 16)(tokens) + linen.Embed(3, 16)(jnp.arange(tokens.shape[-1]))
        x += linen.MultiHeadDotProductAttention(2)(linen.LayerNorm()(x), mask=linen.make_causal_mask(tokens))
        pre = linen.Dense(24)(linen.LayerNorm()(x))
        self.sow("intermediates", "pre", pre)
        return linen.Dense(N)(x + linen.Dense(16)(linen.gelu(factor * pre)))


def test_linen_bound_or_applied():
    module = Transformer()
    variables = {"params": module.init(jax.random.key(0), ROWS)["params"]}
    logits, sown = module.apply(variables, ROWS, mutable="intermediates")
    for source in (module.bind(variables), partial(module.apply, variables)):
        model = arithmoscope.wrap(source, task=TASK)
        assert model.sites[2:] == ("stream 1", "layer 1", "activation 1", "stream 2", "logits")
        same(model.read("layer 1"), sown["intermediates"]["pre"][0][:, -1])
        same(model.read("logits"), logits[:, -1])
    same(model.read("logits", {"layer 1": lambda pre: 3 * pre}), module.apply(variables, ROWS, 3)[:, -1])
    with pytest.raises(UserError, match=r"module\.bind\(variables\)"):
        arithmoscope.wrap(module)


class MLP(nnx.Module):
    def __init__(self, rngs):
        self.table, self.hidden = nnx.Embed(N, 8, rngs=rngs), nnx.Linear(16, 20, rngs=rngs)
        self.dropout, self.output = nnx.Dropout(0.5, rngs=rngs), nnx.Linear(20, N, rngs=rngs)

    def __call__(self, tokens):
        return self.output(self.dropout(nnx.relu(self.hidden(self.table(tokens).reshape(len(tokens), -1)))))


def test_nnx_is_run_without_dropout_and_left_in_training():
    network = MLP(nnx.Rngs(0))
    recording = arithmoscope.record(network)
    assert not network.dropout.deterministic
    network.eval()
    same(recording.logits, network(PAIRS))
    same(recording.readout, network.output.kernel[...])
    same(recording.embeddings[1], network.table.embedding[...])
    squares = [np.square(weight).sum() for weight in jax.tree.leaves(nnx.state(network, nnx.Param))]
    assert recording.weight_norm == pytest.approx(np.sqrt(sum(squares)))


def test_blocks_under_a_scan_are_layers_and_new_weights_are_not_taken_for_old():
    rng = np.random.default_rng(0)
    table, output = jnp.array(rng.normal(size=(N, 12))), jnp.array(rng.normal(size=(12, N)))

    def forward(tokens):
        stream, pre = jax.lax.scan(
            lambda x, w: (x + jnp.tanh(x @ w) @ w, x @ w), table[tokens].sum(0), blocks
        )
        return stream @ output, pre

    for _ in range(2):
        blocks = jnp.array(rng.normal(size=(2, 12, 12)) / 3)
        recording = arithmoscope.record(lambda tokens: forward(tokens)[0], task=TASK, gradients=False)
        same(np.stack(recording.pre, axis=2), jax.vmap(forward)(PAIRS)[1])


@pytest.mark.parametrize("returned", ["logits", "both", "pre"])
def test_a_function_of_a_pair_gives_its_logits_or_its_layer_or_both(returned):
    angle = 2 * np.pi * np.outer(range(N), np.repeat(range(1, 6), 12)) / N
    phase = np.tile(2 * np.pi * np.arange(12) / 12, 5)
    table, readout = jnp.cos(angle + phase), jnp.cos(angle + 2 * phase).T

    def forward(a, b):
        pre = table[a] + table[b]
        logits = jax.nn.relu(pre) @ readout
        return {"logits": logits, "both": {"pre": pre, "logits": logits}, "pre": pre}[returned]

    described = arithmoscope.as_json(arithmoscope.inspect(forward, task=TASK, gradients=False))
    runs = None if returned == "pre" else True
    assert (described["accuracy"], described["verdict"]["form"], described["verdict"]["verified"]) == (
        runs,
        "disc",
        runs,
    )
