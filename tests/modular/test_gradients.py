import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
import pytest
from random_networks import random_network

from arithmoscope.modular.models.gradients import gradient_cosines, gradient_symmetricity
from arithmoscope.modular.models.network import Activations, Network
from arithmoscope.modular.models.paths import active_paths
from arithmoscope.modular.settings.model import ModelSettings

N = 6


class Linear(Network):
    """The gradients of logit c are row c of `left` and of `right`."""

    left: jax.Array
    right: jax.Array
    modulus: int = eqx.field(static=True, default=N)

    def embed(self, a, b):
        return jnp.ones(2) * a, jnp.ones(2) * b

    def forward(self, e_a, e_b):
        logits = self.left @ e_a + self.right @ e_b
        return Activations((logits,), (logits,), logits)

    def readout(self):
        return jnp.eye(N)


@eqx.filter_jit
def one_triple_at_a_time(network):
    def cosine(a, b, c):
        g_a, g_b = jax.grad(lambda e: network.forward(*e).logits[c])(network.embed(a, b))
        return g_a @ g_b / jnp.linalg.norm(g_a) / jnp.linalg.norm(g_b)

    return jax.vmap(cosine)(*np.mgrid[:N, :N, :N].reshape(3, -1)).reshape(N, N, N)


def small(kind, **changes):
    return random_network(ModelSettings(kind, modulus=N, embedding_width=8, hidden_width=96, **changes))


def test_planted_angles_are_recovered_and_zero_gradients_are_counted():
    angles = np.array([0, 0.5, np.pi / 2, 2, np.pi, 1])
    left = np.outer([1, 2, 3, 4, 5, 0], [1, 0]).astype("f")
    measured = gradient_symmetricity(Linear(left, np.stack([np.cos(angles), np.sin(angles)], axis=1)))
    assert measured == pytest.approx((np.cos(angles[:5]).mean(), np.cos(angles[:5]).std(), N * N), abs=1e-6)


def test_a_network_that_ignores_its_input_has_no_symmetricity():
    avg, std, undefined = gradient_symmetricity(Linear(np.zeros((N, 2), "f"), np.zeros((N, 2))))
    assert np.isnan([avg, std]).all()
    assert undefined == N**3


def test_adding_the_embeddings_makes_the_gradients_parallel():
    assert gradient_symmetricity(small("mlp_add", one_hot=True)) == pytest.approx((1, 0, 0), abs=1e-6)


@pytest.mark.parametrize(("kind", "depth"), [("mlp_concat", 3), ("attention", 1)])
def test_leaving_out_faint_neurons_changes_no_triple(kind, depth):
    network = small(kind, depth=depth)
    scale = np.where(np.arange(96) % 2, 1e-12, 1).astype("f")
    network = eqx.tree_at(lambda n: n.hidden[0].weight, network, replace_fn=lambda weight: weight * scale)
    assert len(active_paths(network).weights[-1]) < 96
    np.testing.assert_allclose(gradient_cosines(network, chunk=5), one_triple_at_a_time(network), atol=1e-5)


def test_a_class_that_only_faint_neurons_reach_keeps_them():
    scale = np.ones((96, N), "f")
    scale[:48], scale[48:, 0] = 1e-10, 0
    network = eqx.tree_at(lambda n: n.output.weight, small("mlp_concat"), replace_fn=lambda w: w * scale)
    np.testing.assert_allclose(gradient_cosines(network), one_triple_at_a_time(network), atol=1e-5)


def test_a_pair_that_activates_only_faint_neurons_still_has_a_gradient():
    network = small("mlp_concat")
    network.output.weight[1:] *= 1e-10  # neuron 0, which some pairs leave silent, outweighs all the others
    assert set(np.asarray(active_paths(network).active[0]).sum(axis=1)) == {0, 1}
    np.testing.assert_allclose(
        gradient_cosines(network), one_triple_at_a_time(network), atol=1e-5, equal_nan=False
    )
