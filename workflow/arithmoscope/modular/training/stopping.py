"""What is measured at a check, and the rule that ends training.

Test accuracy is the wrong signal: it reaches 100% well before the neurons are clean. The rule reads only the
training accuracy and the purity of the first layer, which needs no labels.
"""

from typing import Any, NamedTuple

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Bool, Float, Int

from arithmoscope.measures.purity import harmonic_spectrum, median_purity
from arithmoscope.modular.models.network import Network, grid_activations
from arithmoscope.modular.settings.training import TrainingSettings
from arithmoscope.modular.training.optimiser import precise_cross_entropy
from arithmoscope.modular.training.packing import Packed, unpack
from arithmoscope.tasks.harmonics import Harmonics


class Check(NamedTuple):
    """Measurements of a network, or arrays of them. The losses are cross-entropy, without the penalty."""

    train_loss: Any
    train_accuracy: Any
    test_loss: Any
    test_accuracy: Any
    median_purity: Any


def check(
    network: Network,
    train_pairs: Int[Array, " train"],
    test_pairs: Int[Array, " test"],
    answers: Int[Array, " pair"],
    harmonics: Harmonics | None,
) -> Check:
    """Measure a network on the whole grid. `answers` is the task's table, in one row."""
    n = network.modulus
    activations = grid_activations(network)
    logits = activations.logits.reshape(n * n, n)
    loss = precise_cross_entropy(logits, answers)
    right = logits.argmax(axis=-1) == answers
    first_layer: Any = activations.pre[0]
    return Check(
        train_loss=loss[train_pairs].mean(),
        train_accuracy=_share(right[train_pairs]),
        test_loss=loss[test_pairs].mean(),
        test_accuracy=_share(right[test_pairs]),
        median_purity=jnp.nan
        if harmonics is None
        else median_purity(harmonic_spectrum(harmonics.order_by_position(first_layer), harmonics)),
    )


@eqx.filter_jit
def check_block(
    weights: Packed,
    rest: Packed,
    train_pairs: Any,
    test_pairs: Any,
    answers: Any,
    harmonics: Harmonics | None,
) -> Float[Array, "network measurement"]:
    def check_network(network: tuple[Packed, Array, Array]) -> Array:
        return jnp.stack(
            check(unpack(eqx.combine(network[0], rest)), network[1], network[2], answers, harmonics)
        )

    # One network's grid is work enough for any device, and a whole block's would not fit in memory.
    return jax.lax.map(check_network, (weights, train_pairs, test_pairs))


def _share(flags: Bool[Array, " pair"]) -> Float[Array, ""]:
    return jnp.where(flags.all(), 1, flags.mean())  # a rounded mean of ones need not be exactly 1


def rule_is_met(train_accuracy: Any, purity: Any, settings: TrainingSettings, made: Any = None) -> Any:
    """Whether the latest `stop_checks` checks all passed. One is not enough, as purity can dip again.

    The checks run along the last axis, of NumPy's arrays or JAX's. Only the first `made` have been made.
    """
    passed = (train_accuracy >= settings.stop_accuracy) & (purity >= settings.stop_purity)
    back = (passed.shape[-1] if made is None else made) - np.arange(passed.shape[-1])
    return (passed & (back > 0) & (back <= settings.stop_checks)).sum(axis=-1) == settings.stop_checks
