"""The Yat layer (Eq. 1)."""

import math

import equinox as eqx
import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, PRNGKeyArray

from arithmoscope.painting.models.layers import constant_array, initial_weights

INITIAL_EPSILON = 1e-5


class Yat(eqx.Module):
    """y_u = α_u (x·W_u + b_u)² / (‖x − W_u‖² + ε), on the last axis (Eq. 1). Row u of `weight` is W_u."""

    weight: Float[Array, "units inputs"]
    bias: Float[Array, " units"]
    alpha: Float[Array, " units"]
    raw_epsilon: Float[Array, ""]

    def __init__(self, inputs: int, units: int, key: PRNGKeyArray) -> None:
        self.weight = initial_weights(key, (units, inputs), (units + inputs) / 2)
        self.bias = constant_array(units, 0)
        self.alpha = constant_array(units, 1)
        self.raw_epsilon = constant_array((), math.log(math.expm1(INITIAL_EPSILON)))

    @property
    def epsilon(self) -> Float[Array, ""]:
        return jax.nn.softplus(self.raw_epsilon)

    def __call__(self, x: Float[Array, "... inputs"]) -> Float[Array, "... units"]:
        dots = x @ self.weight.T
        distances = jnp.sum(x**2, axis=-1, keepdims=True) - 2 * dots + jnp.sum(self.weight**2, axis=1)
        # Rounding can push a squared distance below 0.
        return self.alpha * (dots + self.bias) ** 2 / (jnp.maximum(distances, 0) + self.epsilon)
