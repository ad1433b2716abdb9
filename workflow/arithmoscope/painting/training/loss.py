"""The training loss (Eq. 2), and the blocks of it that each phase keeps (Section 3)."""

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jaxtyping import Array, Float, Int

from arithmoscope.painting.data.task import DIGITS, DIVIDE, LOWEST_RESULT, MINUS, SIDE
from arithmoscope.painting.models.painter import Painter
from arithmoscope.painting.settings.training import Stage
from arithmoscope.painting.training.batches import Batch

SLOT_WEIGHT = 0.5
MODULAR_WEIGHT = 0.05


def pixel_loss(
    logits: Float[Array, "n 28 84"], targets: Float[Array, "n 28 84"], kind: str
) -> Float[Array, ""]:
    """The loss on the painting: squared error if `kind` is "mse", and otherwise cross-entropy."""
    if kind == "mse":
        return jnp.mean((jax.nn.sigmoid(logits) - targets) ** 2)
    weights = np.ones(logits.shape[-1], np.float32)
    weights[SIDE:-SIDE] = 2  # the tens slot counts twice, as does any higher digit
    return jnp.mean((jax.nn.softplus(logits) - targets * logits) * weights)


def contrastive_loss(
    embeddings: Float[Array, "images embedding"], symbols: Int[Array, " images"]
) -> Float[Array, ""]:
    """Section 7.5's cure: 0 where each sign's glyphs point one way, and − is at least square to ÷."""
    cosines = optax.cosine_similarity(embeddings[:, None], embeddings[None], epsilon=1e-6)
    minus, divide = (symbols == DIGITS + operator for operator in (MINUS, DIVIDE))
    alike = jnp.outer(minus, minus) | jnp.outer(divide, divide)
    unlike = jnp.outer(minus, divide)

    def mean(values: Array, pairs: Array) -> Array:
        return jnp.sum(values * pairs) / jnp.maximum(pairs.sum(), 1)

    return mean(1 - cosines, alike) + mean(jax.nn.relu(cosines), unlike)


def loss_blocks(
    model: Painter,
    batch: Batch,
    stage: Stage,
    symbol_weight: float,
    nudge: Array | float = 0.0,
    contrast: float | None = None,
) -> dict[str, Float[Array, ""]]:
    """The weighted blocks that the stage trains on and that the model has heads for. The loss is their sum.

    No gradient reaches a frozen part: `stop_gradient` cuts each hand-over from a frozen part.
    `nudge` is added to the embeddings, for a caller who wants the gradient there.
    """
    heads = model.heads
    blocks = {}
    inputs, symbols, rows = jnp.asarray(batch.inputs), jnp.asarray(batch.symbols), jnp.asarray(batch.rows)
    embeddings = (model.encoder.batch(inputs) if inputs.ndim == 3 else inputs) + nudge
    if stage in ("joint", 1) and heads.symbol is not None:
        blocks["symbol"] = (
            symbol_weight * heads.symbol.cross_entropy(embeddings, symbols[:, None])[rows].mean()
        )
    if stage in ("joint", 1) and contrast is not None:
        blocks["contrast"] = contrast * contrastive_loss(embeddings, symbols)
    if stage == 1:
        return blocks

    if stage != "joint":
        embeddings = jax.lax.stop_gradient(embeddings)
    t = model.trunk(model.fuse(embeddings, rows, symbols[rows[:, 1]] - DIGITS))
    if stage == 3:
        t = jax.lax.stop_gradient(t)
    else:
        if heads.slots is not None:
            blocks["slots"] = SLOT_WEIGHT * heads.slots.cross_entropy(t, batch.slots).mean()
        if heads.modular is not None:
            # v2 has no other block, so there this one is not an auxiliary to be weighted down.
            weight = 1.0 if model.decoder is None else MODULAR_WEIGHT
            blocks["modular"] = weight * heads.modular.cross_entropy(t, batch.modular).sum(axis=1).mean()
        if heads.result is not None:
            blocks["result"] = heads.result.cross_entropy(t, batch.results[:, None] - LOWEST_RESULT).mean()

    if stage != 2 and model.decoder is not None:
        logits = model.decoder.batch_logits(t[: len(batch.targets)])
        blocks["pixel"] = pixel_loss(logits, jnp.asarray(batch.targets) / 255, model.settings.pixel_loss)
    return blocks
