"""The task (a ± b) mod n: its split and its batches. A pair (a, b) is stored as the number a·n + b."""

import jax
import numpy as np
from jaxtyping import Array, Int

from arithmoscope.errors import UserError
from arithmoscope.modular.settings.training import Operation

_SPLIT, _SHUFFLE = range(2)  # independent streams of one seed


def operands(pairs: Int[Array, " pair"], modulus: int, operation: Operation) -> tuple[Array, Array, Array]:
    """Each pair's a, b and answer."""
    a, b = jax.lax.div(pairs, modulus), jax.lax.rem(pairs, modulus)
    return a, b, jax.lax.rem(a + b if operation == "add" else a - b + modulus, modulus)


def split(modulus: int, train_fraction: float, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The training pairs and the test pairs. A seed gives every architecture the same ones."""
    count = round(train_fraction * modulus**2)
    if not 0 < count < modulus**2:
        raise UserError(
            f"A train_fraction of {train_fraction} leaves none of the {modulus**2} pairs modulo {modulus} "
            f"for {'testing' if count else 'training'}."
        )
    pairs = np.random.default_rng([_SPLIT, seed]).permutation(modulus**2).astype(np.int32)
    return pairs[:count], pairs[count:]


def batches(pairs: np.ndarray, batch_size: int, seed: int, epoch: int) -> Int[np.ndarray, "step batch"]:
    """One epoch's batches, freshly shuffled. Pairs that do not fill a last batch sit this epoch out."""
    size = min(batch_size, len(pairs))
    shuffled = np.random.default_rng([_SHUFFLE, seed, epoch]).permutation(pairs)
    return shuffled[: len(pairs) // size * size].reshape(-1, size)
