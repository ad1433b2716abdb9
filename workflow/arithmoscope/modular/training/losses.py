"""The losses that training can minimise, for each pair."""

from collections.abc import Callable

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, Int

Logits = Float[Array, "pair classes"]
Labels = Int[Array, " pair"]
Losses = Float[Array, " pair"]


def cross_entropy(logits: Logits, labels: Labels) -> Losses:
    """Cross-entropy as log(1 + Σ e^(z − z_right)) over the wrong classes.

    In float32 the usual log-softmax rounds a small loss to a multiple of 1.2e-7, and its gradient with it,
    which makes long full-batch runs spike. This form keeps its relative accuracy.
    """
    right = labels[:, None] == jnp.arange(logits.shape[-1])
    wrong = jax.nn.logsumexp(jnp.where(right, -jnp.inf, logits), axis=-1)
    return jax.nn.softplus(wrong - jnp.where(right, logits, 0).sum(axis=-1))


def squared_error(logits: Logits, labels: Labels) -> Losses:
    """The squared distance from the one-hot label, as a mean over the classes."""
    return jnp.square(logits - jax.nn.one_hot(labels, logits.shape[-1])).mean(axis=-1)


def stablemax(logits: Logits, labels: Labels) -> Losses:
    """Cross-entropy with x + 1, or 1/(1 − x) below 0, in place of the exponential (Prieto et al. 2025)."""
    sign = jnp.where(logits >= 0, 1, -1)
    return cross_entropy(sign * jnp.log1p(sign * logits), labels)


LOSSES: dict[str, Callable[[Logits, Labels], Losses]] = {
    "cross_entropy": cross_entropy,
    "squared_error": squared_error,
    "stablemax": stablemax,
}
