"""The fast paths of a large batch give the gradient of the network as it is written."""

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
import optax
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import arithmoscope
from arithmoscope.modular.models.checkpoint import initial_network
from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.modular.training.layouts import BY_TOKEN
from arithmoscope.modular.training.pieces import mean_in_pieces
from arithmoscope.modular.training.products import product
from arithmoscope.studies.sweeps.modular_settings import plan_network

TINY = {"modulus": 5, "embedding_width": 8, "hidden_width": 6, "heads": 2}
A, B = np.random.default_rng(0).integers(5, size=(2, 40))


@pytest.mark.parametrize(
    "changes",
    [
        {"kind": "decoder", "depth": 2, "layer_norm": True},
        {"kind": "decoder", "depth": 3, "attention_rate": 0, "table_per_operand": True},
        {"kind": "mlp_concat", "one_hot": True, "activation": "square"},
    ],
)
def test_logits_and_gradients_by_token_are_those_of_the_network_as_written(changes):
    network = initial_network(ModelSettings(**TINY, **changes, initialisation="lecun"), 0)

    @eqx.filter_jit
    def both(network):
        ways = (
            lambda net: BY_TOKEN[type(net)].prepare(net, "float32")(A, B),
            lambda net: jax.vmap(net)(A, B),
        )
        return [
            eqx.filter_value_and_grad(lambda net, way=way: jnp.sin(way(net)).mean())(network) for way in ways
        ]

    fast, plain = both(network)
    assert optax.tree.norm(plain[1]) > 1e-3
    assert eqx.tree_equal(fast, plain, atol=1e-5, rtol=1e-4)


@settings(derandomize=True, deadline=None, max_examples=5, phases=[Phase.generate])
@given(st.integers(20, 200), st.integers(3, 50))
def test_a_mean_in_pieces_counts_each_pair_once(count, largest):
    pairs, weights = np.arange(count), jnp.linspace(0, 1, count)
    in_pieces = jax.value_and_grad(lambda w: mean_in_pieces(lambda w, at: w[at] ** 2, w, pairs, largest))
    mean, gradient = jax.jit(in_pieces)(weights)
    assert mean == pytest.approx(np.mean(np.square(weights)), rel=1e-5)
    np.testing.assert_allclose(gradient, 2 * weights / count, rtol=1e-5)


@pytest.mark.parametrize("shapes", [((3, 20), (20, 30)), ((30, 20), (20, 2))])
def test_bfloat16_rounds_the_factors_and_not_their_sums(shapes):
    left, right = (jnp.asarray(np.random.default_rng(1).normal(size=shape), "float32") for shape in shapes)
    rounded = [matrix.astype("bfloat16").astype("float32") for matrix in (left, right)]
    ours, backward = jax.vjp(lambda *factors: product(*factors, "bfloat16"), left, right)
    plain, plain_backward = jax.vjp(jnp.matmul, *rounded)
    assert abs(ours - left @ right).max() > 1e-3
    assert eqx.tree_equal(
        (ours, backward(jnp.ones_like(ours))), (plain, plain_backward(jnp.ones_like(ours))), atol=1e-5
    )


def test_the_precision_is_part_of_a_specification_and_of_no_recipe():
    for recipe in ("zhong", "nanda", "chughtai", "gromov", "power"):
        full, rounded = (plan_network(recipe, changes) for changes in ({}, {"precision": "bfloat16"}))
        assert full.training.precision == "float32"
        assert full.design.key != rounded.design.key


def test_a_precision_that_would_change_nothing_is_refused():
    with pytest.raises(arithmoscope.UserError, match="precision does nothing"):
        arithmoscope.train(recipe="manifolds", precision="bfloat16")
