"""A network known only by its activations over the grid."""

from typing import NamedTuple

import numpy as np
from jaxtyping import Float


class Recording(NamedTuple):
    """It stands in for a network's `Grid`. Without weights it has no embedding, readout or gradients."""

    pre: tuple[Float[np.ndarray, "a b neuron"], ...]
    post: tuple[Float[np.ndarray, "a b neuron"], ...]
    logits: Float[np.ndarray, "a b classes"] | None
    modulus: int
    embeddings: None = None


def accuracy(logits: Float[np.ndarray, "a b classes"]) -> float:
    """The share of all pairs whose largest logit is that of (a + b) mod n."""
    values = np.arange(len(logits))
    return float((logits.argmax(axis=-1) == np.add.outer(values, values) % len(logits)).mean())
