"""The Optax transformations that Optax itself lacks."""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import optax
from jaxtyping import Array

TINY = 1e-30  # keeps a tensor of zeros from dividing by its norm


def scale_by_fused_adam(beta_1: float, beta_2: float, epsilon: float) -> optax.GradientTransformation:
    """`optax.scale_by_adam`, with one division a weight in place of three."""

    def update(gradient: Any, state: Any, weights: Any = None) -> tuple[Any, optax.ScaleByAdamState]:
        count = optax.safe_increment(state.count)
        first = optax.tree.update_moment(gradient, state.mu, beta_1, 1)
        second = optax.tree.update_moment(gradient, state.nu, beta_2, 2)
        correction = jnp.sqrt(1 - beta_2**count)
        size, floor = correction / (1 - beta_1**count), epsilon * correction
        direction = jax.tree.map(lambda m, v: size * m / (jnp.sqrt(v) + floor), first, second)
        return direction, optax.ScaleByAdamState(count, first, second)

    return optax.GradientTransformation(optax.scale_by_adam().init, update)


class MeanGradient(NamedTuple):
    mean: Any
    has_begun: Array


def amplify_slow_gradients(memory: float, multiple: float) -> optax.GradientTransformation:
    """Grokfast (Lee et al. 2024): add a multiple of a running mean, which starts at the first gradient."""

    def init(weights: Any) -> MeanGradient:
        return MeanGradient(optax.tree.zeros_like(weights), jnp.array(False))

    def update(gradient: Any, state: Any, weights: Any = None) -> tuple[Any, MeanGradient]:
        kept = jnp.where(state.has_begun, memory, 0)
        mean = jax.tree.map(lambda m, g: kept * m + (1 - kept) * g, state.mean, gradient)
        return optax.tree.add_scale(gradient, multiple, mean), MeanGradient(mean, jnp.array(True))

    return optax.GradientTransformation(init, update)


def orthogonal_to_weights() -> optax.GradientTransformation:
    """⊥Grad (Prieto et al. 2025): each gradient less its part along its tensor, at the same norm."""

    def project(gradient: Array, weights: Any) -> Array:
        across = gradient - weights * (jnp.vdot(weights, gradient) / (jnp.vdot(weights, weights) + TINY))
        return across * (jnp.linalg.norm(gradient.ravel()) / (jnp.linalg.norm(across.ravel()) + TINY))

    return optax.stateless_with_tree_map(project)


def keep_initial_norm() -> optax.GradientTransformation:
    """Omnigrok (Liu et al. 2023): end each step at the norm that all the weights together began with."""

    def update(updates: Any, initial_norm: Any, weights: Any = None) -> tuple[Any, Array]:
        moved = optax.apply_updates(weights, updates)
        rescaled = optax.tree.scale(initial_norm / optax.tree.norm(moved), moved)
        return optax.tree.sub(rescaled, weights), initial_norm

    return optax.GradientTransformation(optax.tree.norm, update)
