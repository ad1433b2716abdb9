"""Which pairs are trained on, with which labels and in what order. The pair (a, b) is the number a·n + b."""

from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Int

from arithmoscope.errors import UserError

_SPLIT, _SHUFFLE, _NOISE = range(3)  # independent streams of one seed


class Split(NamedTuple):
    """The training pairs and the test pairs, each as a·n + b."""

    train: Int[np.ndarray, " train"]
    test: Int[np.ndarray, " test"]


def random_split(
    order: int, train_fraction: float, seed: int, defined: Bool[np.ndarray, "a b"] | None = None
) -> Split:
    """Split the pairs, or only the `defined` ones, at random. A seed gives all architectures one split."""
    pairs = np.random.default_rng([_SPLIT, seed]).permutation(order**2).astype(np.int32)
    if defined is not None:
        pairs = pairs[defined.ravel()[pairs]]
    count = _training_pairs(len(pairs), train_fraction)
    return Split(pairs[:count], pairs[count:])


def noisy_labels(
    table: Int[np.ndarray, "a b"], split: Split, share: float, seed: int
) -> Int[np.ndarray, "a b"]:
    """Draw the answers of a share of the training pairs anew. By chance, some come out right."""
    rng = np.random.default_rng([_NOISE, seed])
    redrawn = rng.permutation(split.train)[: round(share * len(split.train))]
    labels = table.copy()
    labels.flat[redrawn] = rng.integers(len(table), size=len(redrawn))
    return labels


def epoch_batches(
    pairs: np.ndarray, batch_size: int | None, seed: int, epoch: int
) -> Int[np.ndarray, "step batch"]:
    """One epoch's batches, freshly shuffled. Pairs that do not fill a last batch sit this epoch out."""
    if batch_size is None:
        return np.sort(pairs)[None]
    size = min(batch_size, len(pairs))
    shuffled = np.random.default_rng([_SHUFFLE, seed, epoch]).permutation(pairs)
    return shuffled[: len(pairs) // size * size].reshape(-1, size)


def steps_per_epoch(pairs: int, train_fraction: float, batch_size: int | None) -> int:
    """Count the steps in an epoch of a task that has so many pairs."""
    count = _training_pairs(pairs, train_fraction)
    return count // min(batch_size or count, count)


def _training_pairs(pairs: int, train_fraction: float) -> int:
    count = round(train_fraction * pairs)
    if not 0 < count < pairs:
        raise UserError(
            f"A train_fraction of {train_fraction} leaves none of the {pairs} pairs "
            f"for {'testing' if count else 'training'}."
        )
    return count
