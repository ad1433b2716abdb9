"""How much of the logits is a harmonic of the answer (Chughtai et al. 2023)."""

import numpy as np
from jaxtyping import Bool, Float

from arithmoscope.tasks.harmonics import Harmonics
from arithmoscope.tasks.task import Task, harmonics_of

Logits = Float[np.ndarray, "a b classes"]

KEY_SHARE = 0.01  # of the logits' variance
BEYOND_CHANCE = 4  # standard deviations of the similarity of noise
MOST, DENSE = 0.9, 0.25  # of what all harmonics explain; and of the logits, for them all to count
NEARLY_ALL = 0.95  # an accuracy, below which a network without a known split may be a lookup table
STANDS_OUT = 4  # a harmonic's power for each of its dimensions, over that of the others


def logit_similarity(logits: Logits, harmonics: Harmonics) -> Float[np.ndarray, " harmonic"]:
    """The cosine between the logits, centred over classes, and each χ(a·b·c⁻¹), over all (a, b, c).

    The squares add up to the share explained. Elements outside the group, as 0 is in a product, are left out.
    """
    centred = harmonics.order_by_position(logits)[..., harmonics.answers].astype(float)
    centred -= centred.mean(axis=-1, keepdims=True)
    overlaps = harmonics.projectors @ offset_profile(centred, harmonics) * harmonics.order
    return overlaps / (np.linalg.norm(harmonics.projectors, axis=1) * (np.linalg.norm(centred) or 1))


def offset_profile(by_position: Logits, harmonics: Harmonics) -> Float[np.ndarray, " position"]:
    """The mean logit over the triples at which a·b·c⁻¹ is each element."""
    offsets = harmonics.product[:, harmonics.inverses][harmonics.product]
    return np.bincount(offsets.ravel(), by_position.ravel()) / harmonics.order**2


def key_harmonics(
    logits: Logits, task: Task, similarity: Float[np.ndarray, " harmonic"]
) -> Bool[np.ndarray, " harmonic"]:
    """Flag the harmonics that a network answers by.

    Each explains more than noise would, and 1% of the logits or, where such harmonics leave much over, a
    quarter of an even share. Memorised answers have every harmonic too, but only on the pairs that were seen.
    """
    harmonics = harmonics_of(task)
    order = harmonics.order
    shares = np.square(similarity) * (similarity >= BEYOND_CHANCE / np.sqrt(order**2 * (order - 1)))
    even = harmonics.projectors[:, 0] / harmonics.projectors[:, 0].sum()
    key = shares >= KEY_SHARE
    if shares[key].sum() < MOST * shares.sum() and shares.sum() >= DENSE:
        key |= shares >= even * shares.sum() / 4
    if task.split is not None and len(task.split.test):
        held_out = np.isin(range(task.order**2), task.split.test).reshape(task.table.shape)
        everywhere = _amplitudes(logits, harmonics, task.defined)
        return key & (_amplitudes(logits, harmonics, held_out) >= everywhere / 2)
    if task.accuracy(logits) < NEARLY_ALL and even[key].sum() > 1 / 2 and len(key) > 1:
        return key & (shares / even >= STANDS_OUT * np.median(shares / even))
    return key


def _amplitudes(logits: Logits, harmonics: Harmonics, pairs: Bool[np.ndarray, "a b"]) -> np.ndarray:
    """Each harmonic's mean amplitude in the logits of some pairs."""
    chosen = harmonics.order_by_position(pairs)
    by_position = harmonics.order_by_position(logits)[..., harmonics.answers]
    profile = offset_profile(by_position * chosen[..., None], harmonics)
    return harmonics.projectors @ profile / (chosen.mean() or 1)
