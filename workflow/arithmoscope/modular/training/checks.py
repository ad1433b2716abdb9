"""What is measured of each network at a check."""

from typing import Any, NamedTuple

import equinox as eqx
import jax
import jax.numpy as jnp
import optax
from jaxtyping import Array, Bool, Float

from arithmoscope.measures.structure import measure_structure
from arithmoscope.modular.models.network import embedding_tables, grid_activations
from arithmoscope.modular.training.block import Block, Examples
from arithmoscope.modular.training.layouts import Packed
from arithmoscope.modular.training.losses import LOSSES


class Check(NamedTuple):
    """Measurements of a network, or arrays of them.

    The losses are those that training minimises, without the penalty. The training pairs go by the labels
    that were trained on, and `accuracy` by the true answers of all pairs.
    """

    train_loss: Any
    train_accuracy: Any
    test_loss: Any
    test_accuracy: Any
    accuracy: Any
    weight_norm: Any
    median_purity: Any
    gini: Any
    inverse_participation: Any
    output_phase_error: Any


@eqx.filter_jit
def check_block(block: Block, weights: Packed) -> Float[Array, "network measurement"]:
    # One network's grid is work enough for any device, and a whole block's would not fit in memory.
    return jax.lax.map(lambda one: jnp.stack(_check(block, *one)), (weights, block.examples))


def _check(block: Block, weights: Packed, examples: Examples) -> Check:
    network = block.unpack(weights)
    activations = grid_activations(network)
    logits = activations.logits.reshape(-1, block.order)
    loss = LOSSES[block.settings.loss](logits, examples.labels)
    chosen = logits.argmax(axis=-1)
    right = chosen == examples.labels
    layers: Any = activations
    structure = measure_structure(
        layers.pre, embedding_tables(network)[0], network.readout(), block.harmonics, layers.post
    )
    return Check(
        train_loss=loss[examples.train].mean(),
        train_accuracy=_share(right[examples.train]),
        test_loss=loss[examples.test].mean(),
        test_accuracy=_share(right[examples.test]),
        accuracy=_share((chosen == block.answers)[jnp.concatenate([examples.train, examples.test])]),
        weight_norm=optax.tree.norm(weights),
        **structure._asdict(),
    )


def _share(flags: Bool[Array, " pair"]) -> Float[Array, ""]:
    return jnp.where(flags.all(), 1, flags.mean())  # a rounded mean of ones need not be exactly 1
