"""A `Layered` network in the shapes that train fastest on a CPU, with the same weights and the same function.

With a batch of 59, XLA's CPU kernels run near the machine's peak on a tall matrix of 128 columns, which stays
in the cache and needs no rearranging, and at about half of that on a wide or a square one. So each hidden
layer's weights are cut into such panels, and the activations are held as `[neuron, batch]`.
"""

import equinox as eqx
import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, Int

from arithmoscope.modular.models.layers import ACTIVATIONS, Dense, Layered

PANEL_WIDTH = 128


class FirstLayer(eqx.Module):
    """A `Dense` layer with few inputs, transposed and cut along them."""

    panels: tuple[Float[Array, "outputs width"], ...]
    bias: Float[Array, " outputs"] | float

    def __init__(self, layer: Dense) -> None:
        self.panels, self.bias = _cut(layer.weight.T), layer.bias

    def __call__(self, x: Float[Array, "batch inputs"]) -> Float[Array, "outputs batch"]:
        parts = (jnp.einsum("oi,bi->ob", *pair) for pair in zip(self.panels, _cut(x), strict=True))
        return sum(parts, jnp.reshape(self.bias, (-1, 1)))

    def unpack(self) -> Dense:
        return Dense(jnp.hstack(self.panels).T, self.bias)


class LaterLayer(eqx.Module):
    """A `Dense` layer with many inputs, cut along its outputs."""

    panels: tuple[Float[Array, "inputs width"], ...]
    bias: Float[Array, " outputs"] | float

    def __init__(self, layer: Dense) -> None:
        self.panels, self.bias = _cut(layer.weight), layer.bias

    def __call__(self, x: Float[Array, "inputs batch"]) -> Float[Array, "outputs batch"]:
        # Without the barrier XLA folds the transpose into the product, which then runs at half the speed.
        parts = [jax.lax.optimization_barrier(jnp.einsum("ib,io->bo", x, panel)).T for panel in self.panels]
        return jnp.concatenate(parts) + jnp.reshape(self.bias, (-1, 1))

    def unpack(self) -> Dense:
        return Dense(jnp.hstack(self.panels), self.bias)


class Panelled(eqx.Module):
    """A `Layered` network, with its hidden layers taken out and held as panels."""

    shell: Layered
    hidden: tuple[FirstLayer | LaterLayer, ...]

    @staticmethod
    def of(network: Layered) -> "Panelled":
        first, *later = network.hidden
        return Panelled(_with_hidden(network, ()), (FirstLayer(first), *map(LaterLayer, later)))

    def logits(self, a: Int[Array, " batch"], b: Int[Array, " batch"]) -> Float[Array, "batch classes"]:
        activation = TRAINING_ACTIVATIONS[self.shell.activation]
        x = joined = jax.vmap(self.shell.join)(*jax.vmap(self.shell.embed)(a, b))
        for layer in self.hidden:
            x = activation(layer(x))
        output = jnp.einsum("ib,io->bo", x, self.shell.output.weight) + self.shell.output.bias
        return jax.vmap(self.shell.unembed)(joined, output)

    def unpack(self) -> Layered:
        return _with_hidden(self.shell, tuple(layer.unpack() for layer in self.hidden))


def _with_hidden(network: Layered, hidden: tuple[Dense, ...]) -> Layered:
    return eqx.tree_at(lambda n: n.hidden, network, hidden)


def _cut(matrix: Array) -> tuple[Array, ...]:
    return tuple(matrix[:, start : start + PANEL_WIDTH] for start in range(0, matrix.shape[1], PANEL_WIDTH))


@jax.custom_jvp
def _relu(x: Array) -> Array:
    """ReLU, with its slope read from its output, so that the backward pass need not rebuild its input."""
    return jnp.maximum(x, 0)


_relu.defjvps(lambda tangent, output, _: jnp.where(output > 0, tangent, 0))
TRAINING_ACTIVATIONS = ACTIVATIONS | {"relu": _relu}
