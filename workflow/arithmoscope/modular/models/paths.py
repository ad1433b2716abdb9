"""The gradients of a `Layered` ReLU network's logits, as a sum over the paths through its active neurons.

The penalty shrinks many neurons until all their paths together weigh less than one float32 rounding of the
others. Leaving those out of the backward pass saves their share of its work.
"""

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Bool, Float, Int

from arithmoscope.modular.models.layers import Layered
from arithmoscope.modular.models.network import grid_activations

_ROUNDING = float(np.finfo(np.float32).eps)
_BLOCK = 32  # layers are padded to a multiple of this, so that similar networks share a compiled function


class Paths(eqx.Module):
    """The backward pass, last layer first: which neurons each pair activates, and their weights.

    `direct` is the logits' gradient along the residual path, around the hidden layers.
    """

    network: Layered
    readout: Float[Array, "classes neuron"]
    direct: Float[Array, "classes joined"]
    active: tuple[Bool[Array, "pair neuron"], ...]
    weights: tuple[Float[Array, "neuron inputs"], ...]

    def __call__(self, pair: Int[Array, ""]) -> tuple[Array, Array]:
        """Every logit's gradient with respect to E_a and to E_b."""
        gradient = self.readout
        for active, weight in zip(self.active, self.weights, strict=True):
            gradient = jnp.where(active[pair], gradient, 0) @ weight
        embeddings = self.network.embed(*jnp.divmod(pair, self.network.modulus))
        _, through_join = jax.vjp(self.network.join, *embeddings)
        return jax.vmap(through_join)(gradient + self.direct)


def active_paths(network: Layered) -> Paths:
    """Prepare a network's backward pass, with only the neurons that matter."""
    active, readout, direct = jax.tree.map(np.asarray, _linearise(network))
    weights = [np.asarray(layer.weight) for layer in network.hidden]
    matters = _matters(weights, readout, [layer.any(axis=0) for layer in active])
    kept = [np.argsort(~flags, kind="stable")[: (flags.sum() // _BLOCK + 1) * _BLOCK] for flags in matters]
    active = [layer & flags for layer, flags in zip(active, matters, strict=True)]
    inputs = [np.arange(len(weights[0])), *kept[:-1]]
    layers = [
        (layer.take(neurons, axis=1), weight[np.ix_(sources, neurons)].T)
        for layer, weight, sources, neurons in zip(active, weights, inputs, kept, strict=True)
    ]
    kept_active, kept_weights = zip(*reversed(layers), strict=True)
    return Paths(network, *jax.device_put((readout[kept[-1]].T, direct, kept_active, kept_weights)))


@eqx.filter_jit
def _linearise(network: Layered) -> tuple[list[Array], Array, Array]:
    """Which neurons each pair activates, the readout, and the gradient along the residual path."""
    active = [(pre > 0).reshape(-1, pre.shape[-1]) for pre in grid_activations(network).pre]
    joined = jnp.zeros(len(network.hidden[0].weight))
    output = jnp.zeros(network.output.weight.shape[1])
    direct = jax.jacrev(network.unembed)(joined, output)
    return active, network.readout(), direct


def _matters(
    weights: list[np.ndarray], readout: np.ndarray, ever_active: list[np.ndarray]
) -> list[Bool[np.ndarray, " neuron"]]:
    """Flag each layer's neurons that matter.

    The paths of all the others add up to under one rounding of every class's total.
    """
    sizes = [abs(weight).astype(np.float64) * on for weight, on in zip(weights, ever_active, strict=True)]
    incoming = [sizes[0].sum(axis=0)]
    outgoing = [abs(readout)]
    for forward, backward in zip(sizes[1:], sizes[:0:-1], strict=True):
        incoming.append(incoming[-1] @ forward)
        outgoing.insert(0, backward @ outgoing[0])
    matters = []
    for before, after in zip(incoming, outgoing, strict=True):
        paths = before[:, None] * after
        share = (paths / paths.sum(axis=0).clip(min=np.finfo(np.float64).tiny)).max(axis=1)
        order = np.argsort(share)
        matters.append((np.cumsum(share[order]) >= _ROUNDING)[np.argsort(order)])
    return matters
