"""Whether vectors for the numbers from 0 to 99 hold them periodically (docs/numbers.md).

A peak in a spectrum shows little by itself, since magnitude and the counts of tokens make peaks too. So each
measure here is scored on numbers that its fit has not seen.
"""

import numpy as np
from jaxtyping import Float, Int

Vectors = Float[np.ndarray, "number feature"]

NUMBERS = np.arange(100)
CYCLES = np.arange(5, 51)  # in those numbers. Fewer cannot be told from magnitude.
PERIODS = len(NUMBERS) / CYCLES
HELIX_PERIODS = (2, 5, 10, 100)
DECADES = NUMBERS // 10
SCATTERED = np.random.default_rng(0).permutation(NUMBERS) % 5
RIDGE = 0.01  # of a vector's mean squared length


def excess_power(vectors: Vectors) -> Float[np.ndarray, " period"]:
    """Give each period's power, over the greatest of its four neighbours'. A trend is taken out first."""
    line = np.c_[np.ones(len(NUMBERS)), NUMBERS]
    power = np.square(abs(np.fft.fft(vectors - line @ np.linalg.lstsq(line, vectors)[0], axis=0))).sum(axis=1)
    neighbours = power[CYCLES[:, None] + [-2, -1, 1, 2]]
    neighbours[(CYCLES[:, None] + [-2, -1, 1, 2]) == len(NUMBERS) - CYCLES[:, None]] = (
        0  # its own mirror image
    )
    return power[CYCLES] / np.maximum(neighbours.max(axis=1), 1e-9 * power.sum() + np.finfo(float).tiny)


def held_out_reader(
    vectors: Vectors, folds: Int[np.ndarray, " number"]
) -> Float[np.ndarray, "number number"]:
    """Give the matrix by which a linear readout predicts each number's target from the other folds'."""
    reader = np.zeros((len(vectors), len(vectors)))
    centred = vectors - vectors.mean(axis=0, dtype=float)
    gram = centred @ centred.T
    for fold in np.unique(folds):
        held, seen = np.flatnonzero(folds == fold), np.flatnonzero(folds != fold)
        centring = np.eye(len(seen)) - 1 / len(seen)
        among = centring @ gram[np.ix_(seen, seen)] @ centring
        across = (gram[np.ix_(held, seen)] - gram[np.ix_(seen, seen)].mean(axis=0)) @ centring
        ridge = (RIDGE * np.trace(among) / len(seen) or 1) * np.eye(len(seen))
        reader[np.ix_(held, seen)] = np.linalg.solve(among + ridge, across.T).T @ centring + 1 / len(seen)
    return reader


def wave_r_squared(reader: np.ndarray, numbers: Int[np.ndarray, " number"]) -> Float[np.ndarray, " period"]:
    """Score how well each period's cosine and sine of these numbers are read, on held-out ones."""
    waves = np.exp(2j * np.pi * np.outer(numbers, 1 / PERIODS))
    return 1 - np.square(abs(reader @ waves - waves)).mean(axis=0)


def class_accuracy(reader: np.ndarray, classes: Int[np.ndarray, " number"]) -> float:
    """Score how often a class is read rightly, on held-out numbers."""
    return float(((reader @ np.eye(classes.max() + 1)[classes]).argmax(axis=1) == classes).mean())


def helix(numbers: Int[np.ndarray, " number"]) -> Float[np.ndarray, "number 8"]:
    """Give Kantamneni and Tegmark's line and four circles. The sine of period 2 is zero, and is left out."""
    angles = 2 * np.pi * np.outer(numbers, 1 / np.array(HELIX_PERIODS))
    return np.c_[numbers / len(numbers), np.cos(angles), np.sin(angles[:, 1:])]


def smooth_curves(numbers: Int[np.ndarray, " number"], rank: int) -> Float[np.ndarray, "number rank"]:
    """Give as many functions of magnitude alone."""
    return np.polynomial.legendre.legvander(2 * numbers / numbers.max() - 1, rank)[:, 1:]


def basis_r_squared(vectors: Vectors, basis: Float[np.ndarray, "number rank"]) -> float:
    """Give the share of the vectors' variance that a fit to a basis predicts, on held-out numbers."""
    design = np.c_[np.ones(len(basis)), basis]
    missed = 0.0
    for fold in np.unique(SCATTERED):
        held = fold == SCATTERED
        fitted = design[held] @ np.linalg.pinv(design[~held]) @ vectors[~held]
        missed += np.square(vectors[held] - fitted).sum()
    return 1 - missed / _variance(vectors)


def components_r_squared(vectors: Vectors, rank: int) -> float:
    """Give the same share for the other numbers' first principal components."""
    missed = 0.0
    for fold in np.unique(SCATTERED):
        held = fold == SCATTERED
        seen, unseen = (vectors[side] - vectors[~held].mean(axis=0, dtype=float) for side in (~held, held))
        components = np.linalg.qr(seen.T @ np.linalg.eigh(seen @ seen.T).eigenvectors[:, -rank:])[0]
        missed += np.square(unseen).sum() - np.square(unseen @ components).sum()
    return 1 - missed / _variance(vectors)


def _variance(vectors: Vectors) -> float:
    return float(np.square(vectors - vectors.mean(axis=0, dtype=float)).sum()) or np.nan
