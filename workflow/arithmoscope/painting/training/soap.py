"""SOAP (Vyas et al., 2024): Adam, run in the eigenbases of the gradient's second moments along each axis.

The channels of a small convolutional network are strongly correlated, so Adam's one scale for each weight
leaves most directions barely trained. Optax has no such optimiser.
"""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jaxtyping import Array

MOMENTUM = 0.9
MEMORY = 0.99
REFRESH_STEPS = 20
EPSILON = 1e-8


class Moments(NamedTuple):
    """One tensor's state. `variance` is in the rotated coordinates, `mean` in the tensor's own."""

    mean: Array
    variance: Array
    grams: tuple[Array, ...]
    bases: tuple[Array, ...]


def _axes(shape: tuple[int, ...]) -> tuple[int, ...]:
    """The shape that a tensor is rotated in: a kernel's two spatial axes count as one."""
    return shape if len(shape) == 2 else (shape[0] * shape[1], *shape[2:])


def _rotate(tensor: Array, bases: tuple[Array, ...]) -> Array:
    for basis in bases:  # each product moves the first axis to the end, so the axes end up as they began
        tensor = jnp.tensordot(tensor, basis, (0, 0))
    return tensor


def _gram(tensor: Array, axis: int) -> Array:
    rows = jnp.moveaxis(tensor, axis, 0).reshape(tensor.shape[axis], -1)
    return rows @ rows.T


def _start(weights: Array) -> Moments:
    shape = _axes(weights.shape)
    grams = tuple(jnp.zeros((size, size)) for size in shape)
    return Moments(jnp.zeros(shape), jnp.zeros(shape), grams, tuple(jnp.eye(size) for size in shape))


def _step(gradient: Array, old: Moments, count: Array) -> tuple[Array, Moments]:
    g = gradient.reshape(old.mean.shape)
    mean = MOMENTUM * old.mean + (1 - MOMENTUM) * g
    variance = MEMORY * old.variance + (1 - MEMORY) * _rotate(g, old.bases) ** 2
    grams = tuple(MEMORY * gram + (1 - MEMORY) * _gram(g, axis) for axis, gram in enumerate(old.grams))
    scale = (1 - MOMENTUM**count) * (jnp.sqrt(variance / (1 - MEMORY**count)) + EPSILON)
    update = _rotate(_rotate(mean, old.bases) / scale, tuple(basis.T for basis in old.bases))
    return update.reshape(gradient.shape), Moments(mean, variance, grams, old.bases)


def _refresh_bases(old: Moments) -> Moments:
    bases = tuple(jnp.linalg.eigh(gram)[1] for gram in old.grams)
    # Each new direction inherits the variances of the old ones, by its squared overlap with them.
    overlaps = tuple((before.T @ after) ** 2 for before, after in zip(old.bases, bases, strict=True))
    return old._replace(bases=bases, variance=_rotate(old.variance, overlaps))


def scale_by_soap() -> optax.GradientTransformation:
    """SOAP's update, in the place of `optax.scale_by_adam`, for matrices and convolution kernels."""

    def init(params: Any) -> Any:
        return jnp.zeros((), np.int32), [_start(weights) for weights in jax.tree.leaves(params)]

    def update(gradients: Any, state: Any, params: Any = None) -> tuple[Any, Any]:
        count, moments = state
        count = count + 1
        leaves, structure = jax.tree.flatten(gradients)
        steps = [_step(leaf, old, count) for leaf, old in zip(leaves, moments, strict=True)]
        moments = jax.lax.cond(
            count % REFRESH_STEPS == 1,
            lambda stale: [_refresh_bases(old) for old in stale],
            lambda fresh: fresh,
            [new for _, new in steps],
        )
        return jax.tree.unflatten(structure, [step for step, _ in steps]), (count, moments)

    return optax.GradientTransformation(init, update)
