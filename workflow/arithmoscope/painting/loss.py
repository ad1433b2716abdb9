"""The training loss (Eq. 2), and the blocks of it that each phase keeps (Section 3)."""

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float

from arithmoscope.painting.batches import Batch
from arithmoscope.painting.painter import Painter
from arithmoscope.painting.settings.training import Stage
from arithmoscope.painting.task import DIGITS, LOWEST_RESULT, SIDE

SLOT_WEIGHT = 0.5
MODULAR_WEIGHT = 0.05
COLUMN_WEIGHTS = np.array([1, 2, 1], np.float32).repeat(SIDE)  # the tens slot counts twice


def pixel_loss(
    logits: Float[Array, "n 28 84"], targets: Float[Array, "n 28 84"], kind: str
) -> Float[Array, ""]:
    if kind == "mse":
        return jnp.mean((jax.nn.sigmoid(logits) - targets) ** 2)
    return jnp.mean((jax.nn.softplus(logits) - targets * logits) * COLUMN_WEIGHTS)


def loss_blocks(
    model: Painter, batch: Batch, stage: Stage, symbol_weight: float, nudge: Array | float = 0.0
) -> dict[str, Float[Array, ""]]:
    """The weighted blocks that the stage trains on and that the model has heads for. The loss is their sum.

    No gradient reaches a frozen part: `stop_gradient` cuts each hand-over from a frozen part.
    `nudge` is added to the embeddings, for a caller who wants the gradient there.
    """
    heads, blocks = model.heads, {}
    inputs, symbols, rows = jnp.asarray(batch.inputs), jnp.asarray(batch.symbols), jnp.asarray(batch.rows)
    embeddings = (model.encoder.batch(inputs) if inputs.ndim == 3 else inputs) + nudge
    if stage in ("joint", 1) and heads.symbol is not None:
        blocks["symbol"] = (
            symbol_weight * heads.symbol.cross_entropy(embeddings, symbols[:, None])[rows].mean()
        )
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
