"""How much of the logits is a harmonic of the answer (Chughtai et al. 2023)."""

import numpy as np
from jaxtyping import Float

from arithmoscope.tasks.harmonics import Harmonics

Logits = Float[np.ndarray, "a b classes"]

KEY_SHARE = 0.01  # of the logits' variance
BEYOND_CHANCE = 4  # standard deviations of the similarity of noise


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


def key_harmonics(similarity: Float[np.ndarray, " harmonic"], order: int) -> list[int]:
    """The indices of the harmonics that explain 1% of the logits and more than noise, largest first."""
    least = max(np.sqrt(KEY_SHARE), BEYOND_CHANCE / np.sqrt(order**2 * (order - 1)))
    return [int(index) for index in np.argsort(-similarity, kind="stable") if similarity[index] >= least]
