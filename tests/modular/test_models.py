from dataclasses import replace

import equinox as eqx
import jax
import numpy as np
import pytest
import scipy.special
from random_networks import random_network

from arithmoscope.errors import UserError
from arithmoscope.modular.models.architectures import build
from arithmoscope.modular.models.network import on_grid
from arithmoscope.modular.settings.model import ModelSettings

SMALL = {"modulus": 6, "embedding_width": 8, "hidden_width": 16, "heads": 2}


def small(**changes):
    return random_network(ModelSettings(**SMALL | changes))


def interaction(pre):
    """The part of `[a, b, neuron]` that is not a function of a plus a function of b."""
    return abs(pre - pre[:1] - pre[:, :1] + pre[0, 0]).max()


@pytest.mark.parametrize(
    ("changes", "commutes", "additive"),
    [
        ({"kind": "mlp_add", "depth": 3}, True, True),
        ({"kind": "mlp_concat", "depth": 2}, False, True),
        ({"kind": "attention", "attention_rate": 0}, False, True),
        ({"kind": "attention", "attention_rate": 1, "depth": 2}, False, False),
    ],
)
def test_each_architecture_has_the_structure_that_its_name_implies(changes, commutes, additive):
    grid = on_grid(small(**changes))
    assert [layer.shape for layer in grid.pre] == [(6, 6, 16)] * changes.get("depth", 1)
    np.testing.assert_array_equal(grid.post, np.maximum(grid.pre, 0))
    assert np.allclose(grid.logits, grid.logits.swapaxes(0, 1), atol=1e-5) == commutes
    assert (interaction(grid.pre[0]) < 1e-5) == additive


def test_the_transformer_agrees_with_numpy():
    network = small(kind="attention", attention_rate=0.3)
    w = jax.tree.map(np.asarray, network)
    stream = w.embedding[[1, 4]] + w.positions
    heads = []
    for head in (slice(0, 4), slice(4, 8)):
        q, k, v = (stream @ m[:, head] for m in (w.attention.query, w.attention.key, w.attention.value))
        heads.append((0.3 * scipy.special.softmax(k @ q[1] / 2) + 0.7) @ v)
    x = stream[1] + np.concatenate(heads) @ w.attention.output
    post = w.hidden[0](x).clip(min=0)
    np.testing.assert_allclose(on_grid(network).logits[1, 4], (x + w.output(post)) @ w.unembedding, atol=1e-5)


@pytest.mark.parametrize("changes", [{"kind": "mlp_concat", "depth": 2}, {"kind": "attention", "depth": 2}])
def test_the_readout_is_what_the_last_layer_adds_to_the_logits(changes):
    network = small(**changes)
    without = eqx.tree_at(lambda n: n.output.weight, network, np.zeros_like(network.output.weight))
    grid = on_grid(network)
    np.testing.assert_allclose(
        grid.logits - on_grid(without).logits, grid.post[-1] @ network.readout(), atol=1e-5
    )


def test_a_key_decides_the_initial_weights():
    settings = ModelSettings(modulus=8, embedding_width=8, hidden_width=8)
    first, again, other = (build(settings, jax.random.key(seed)) for seed in (0, 0, 1))
    np.testing.assert_array_equal(first.embedding, again.embedding)
    assert not np.allclose(first.embedding, other.embedding)


def test_the_scales_multiply_the_same_draws():
    settings = ModelSettings("attention", depth=2, modulus=8, embedding_width=8, hidden_width=8)
    plain, all_scaled, later = (
        build(replace(settings, **change), jax.random.key(0))
        for change in ({}, {"init_scale": 4}, {"later_layers_scale": 0.5})
    )
    assert eqx.tree_equal(all_scaled, jax.tree.map(lambda weight: 4 * weight, plain))
    assert eqx.tree_equal(later, eqx.tree_at(lambda n: n.hidden[1].weight, plain, replace_fn=lambda w: w / 2))


def test_one_hot_inputs_are_fixed():
    network = small(kind="mlp_concat", one_hot=True)
    grid, weight = on_grid(network), np.asarray(network.hidden[0].weight)
    assert network.embedding is None
    np.testing.assert_array_equal(grid.embeddings, [np.eye(6), np.eye(6)])
    np.testing.assert_allclose(
        grid.pre[0][2, 5], weight[2] + weight[6 + 5] + network.hidden[0].bias, atol=1e-6
    )


@pytest.mark.parametrize(
    ("kind", "weights"),
    [
        ("mlp_add", 59 * 128 + 129 * 1024 + 1025 * 59),
        ("mlp_concat", 59 * 128 + 257 * 1024 + 1025 * 59),
        ("attention", 61 * 128 + 4 * 128**2 + 129 * 1024 + 1025 * 128 + 128 * 59),
    ],
)
def test_the_defaults_are_the_papers_sizes(kind, weights):
    shapes = eqx.filter_eval_shape(build, ModelSettings(kind=kind), jax.random.key(0))
    assert sum(leaf.size for leaf in jax.tree.leaves(shapes)) == weights


@pytest.mark.parametrize(("changes", "message"), [({"one_hot": True}, "one_hot"), ({"heads": 3}, "divide")])
def test_impossible_attention_settings_are_refused(changes, message):
    with pytest.raises(UserError, match=message):
        ModelSettings(kind="attention", **changes)
