"""The trunk: one or two Yat layers, or plainer layers of the same size to compare them with."""

import equinox as eqx
import jax
from jaxtyping import Array, Float, PRNGKeyArray

from arithmoscope.painting.models.yat import Yat


class Plain(eqx.Module):
    """α max(x·W + b, 0), or α (x·W + b)². It starts from the arrays of a Yat layer, less ε."""

    weight: Float[Array, "units inputs"]
    bias: Float[Array, " units"]
    alpha: Float[Array, " units"]
    squared: bool = eqx.field(static=True)

    def __call__(self, x: Float[Array, "... inputs"]) -> Float[Array, "... units"]:
        affine = x @ self.weight.T + self.bias
        return self.alpha * (affine**2 if self.squared else jax.nn.relu(affine))


class Trunk(eqx.Module):
    """From the fused embeddings (e_a, e_op, e_b) to the trunk vector t, on the last axis."""

    layers: tuple[Yat | Plain, ...]

    def __init__(self, inputs: int, units: int, depth: int, key: PRNGKeyArray, kind: str = "yat") -> None:
        layers = [
            Yat(units if layer else inputs, units, jax.random.fold_in(key, layer)) for layer in range(depth)
        ]
        self.layers = tuple(
            yat if kind == "yat" else Plain(yat.weight, yat.bias, yat.alpha, kind == "squared")
            for yat in layers
        )

    def __call__(self, x: Float[Array, "... inputs"]) -> Float[Array, "... units"]:
        for layer in self.layers:
            x = layer(x)
        return x
