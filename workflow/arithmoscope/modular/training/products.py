"""A product of two matrices in training, whose gradient suits a CPU and whose factors may be rounded."""

from functools import partial

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float


@partial(jax.custom_vjp, nondiff_argnums=(2,))
def product(left: Float[Array, "rows inner"], right: Float[Array, "inner columns"], precision: str) -> Array:
    """`left @ right`, with the factors in this precision and their sums in float32."""
    return _forward(left, right, precision)[0]


def _forward(left: Array, right: Array, precision: str) -> tuple[Array, tuple[Array, Array]]:
    factors = _laid_out(left.astype(precision)), _laid_out(right.astype(precision))
    return _multiply("ri,ic->rc", *factors), factors


def _backward(precision: str, factors: tuple[Array, Array], gradient: Array) -> tuple[Array, Array]:
    """The right factor's gradient needs something transposed, and takes whichever way moves less."""
    left, right = factors
    gradient = _laid_out(gradient.astype(precision))
    if left.size <= gradient.size + right.size:
        by_right = _multiply("ir,rc->ic", _laid_out(left.T), gradient)
    else:
        by_right = _multiply("cr,ri->ci", _laid_out(gradient.T), left).T
    return _multiply("rc,ic->ri", gradient, right), by_right


product.defvjp(_forward, _backward)


def _multiply(equation: str, left: Array, right: Array) -> Array:
    return jax.lax.optimization_barrier(jnp.einsum(equation, left, right, preferred_element_type=jnp.float32))


def _laid_out(matrix: Array) -> Array:
    """Keep XLA from folding a transpose into the next product, which would then run at half the speed.

    It multiplies in bfloat16 only what it knows to lie row by row, as a reshaped array does.
    """
    if matrix.dtype == jnp.float32:
        return jax.lax.optimization_barrier(matrix)
    return jax.lax.optimization_barrier(matrix.ravel()).reshape(matrix.shape)
