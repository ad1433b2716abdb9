"""Restricted and excluded logits: the progress measures of Nanda et al. (2023) and Chughtai et al. (2023)."""

from collections.abc import Sequence

import numpy as np
from jaxtyping import Float, Int
from scipy.special import logsumexp

from arithmoscope.tasks.harmonics import Harmonics

Logits = Float[np.ndarray, "a b classes"]


def split_logits(logits: Logits, harmonics: Harmonics, key: Sequence[int]) -> tuple[Logits, Logits]:
    """The restricted logits and the excluded logits, both by the operands' positions.

    The first have only the constant part and the terms in a·b at the `key` harmonics. The second have
    everything but those terms.
    """
    by_position = harmonics.order_by_position(logits).astype(float)
    product = harmonics.product
    by_product = by_position[np.arange(harmonics.order)[:, None], product[harmonics.inverses]].mean(axis=0)
    key_projector = harmonics.projectors[[*key]].sum(axis=0)[product[:, harmonics.inverses]]
    terms = (key_projector @ by_product)[product]
    return by_product.mean(axis=0) + terms, by_position - terms


def cross_entropy(
    logits: Float[np.ndarray, "*pair classes"], answers: Int[np.ndarray, " *pair"]
) -> Float[np.ndarray, " *pair"]:
    """Each pair's cross-entropy.

    It is taken as log(1 + e^margin), since a confident network's loss is below the rounding of its logits.
    """
    right = answers[..., None] == np.arange(logits.shape[-1])
    logits = logits.astype(float)
    margin = logsumexp(np.where(right, -np.inf, logits), axis=-1) - logits[right].reshape(answers.shape)
    return np.logaddexp(0, margin)
