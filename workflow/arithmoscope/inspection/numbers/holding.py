"""How numbers are held at each site: periods, a helix and linear readouts, each beside its controls."""

from collections.abc import Sequence

import numpy as np
import xarray as xr
from jaxtyping import Float

from arithmoscope.measures import periods
from arithmoscope.measures.periods import DECADES, NUMBERS, PERIODS, SCATTERED, Vectors
from arithmoscope.store.labelled import labelled

Streams = Float[np.ndarray, "site number feature"]

LEAST_EXCESS, LEAST_R_SQUARED, SHUFFLES = 1.5, 0.1, 99
MODULI = (2, 5, 10, 3, 7, 9, 11)  # of which the last four are no part of base ten
READOUTS = (*(f"mod {modulus}" for modulus in MODULI), "tens digit")


def how_numbers_are_held(
    trained: Streams, untrained: Streams, numerals: Sequence[Sequence[int]]
) -> xr.Dataset:
    """Measure the streams of the numbers from 0 to 99, whose tokens are given."""
    spelling = _spelling(numerals)
    shuffles = [np.random.default_rng(seed).permutation(NUMBERS) for seed in range(SHUFFLES)]
    found, control = (
        np.array([_periods(_without(spelling, vectors), shuffles) for vectors in streams])
        for streams in (trained, untrained)
    )
    helices = [_helix(*both, shuffles[0]) for both in zip(trained, untrained, strict=True)]
    readouts = [
        [_readouts(vectors, NUMBERS), _readouts(vectors, shuffles[0]), _readouts(fresh, NUMBERS)]
        for vectors, fresh in zip(trained, untrained, strict=True)
    ]
    return xr.Dataset(
        {
            "excess": labelled("site period", found[:, 0], "a period's power over its neighbours'"),
            "wave_r2": labelled("site period", found[:, 1], "R² of its wave, read on held-out decades"),
            "shuffled_r2": labelled("site period", found[:, 2], f"the best of that in {SHUFFLES} shuffles"),
            "untrained_r2": labelled("site period", control[:, 1], "that R² in the untrained model"),
            "is_held": labelled(
                "site period", _passes(found) & ~_passes(control), "whether it passes every control"
            ),
            "helix_r2": labelled(
                "site fit", helices, "share of the variance that is predicted on held-out numbers"
            ),
            "readout": labelled(
                "site control target", readouts, "accuracy of a linear readout on held-out numbers"
            ),
            "is_by_digit": labelled(
                "",
                len({tokens[-1] for tokens in numerals}) < len(NUMBERS),
                "whether numbers share their last tokens",
            ),
        },
        {
            "site": np.arange(len(trained)),
            "period": PERIODS.round(2),
            "fit": ["helix", "shuffled", "untrained", "magnitude", "components"],
            "control": ["none", "shuffled", "untrained"],
            "target": [*READOUTS],
        },
    )


def _spelling(numerals: Sequence[Sequence[int]]) -> Float[np.ndarray, "number mark"]:
    """Mark each last token that numbers share, and one that is repeated.

    Their periods are the tokenizer's.
    """
    last = np.array([tokens[-1] for tokens in numerals])
    marks = last[:, None] == np.unique(last)
    is_repeated = [[*tokens[-2:]] == 2 * [tokens[-1]] for tokens in numerals]
    return np.c_[np.ones(len(last)), marks[:, marks.sum(axis=0) > 1], is_repeated]


def _without(spelling: np.ndarray, vectors: Vectors) -> Vectors:
    rest = vectors - spelling @ np.linalg.lstsq(spelling, vectors)[0]
    return rest * (rest.std() > 1e-9 * vectors.std())  # or rounding errors would be searched


def _periods(vectors: Vectors, shuffles: list[np.ndarray]) -> list[np.ndarray]:
    reader = periods.held_out_reader(vectors, DECADES)
    by_luck = np.max([periods.wave_r_squared(reader, shuffled) for shuffled in shuffles], axis=0)
    return [periods.excess_power(vectors), periods.wave_r_squared(reader, NUMBERS), by_luck]


def _passes(measures: Float[np.ndarray, "site 3 period"]) -> np.ndarray:
    excess, r_squared, by_luck = measures.swapaxes(0, 1)
    return (excess >= LEAST_EXCESS) & (r_squared > np.maximum(by_luck, LEAST_R_SQUARED))


def _helix(vectors: Vectors, untrained: Vectors, shuffled: np.ndarray) -> list[float]:
    basis = periods.helix(NUMBERS)
    rank = basis.shape[1]
    return [
        periods.basis_r_squared(vectors, basis),
        periods.basis_r_squared(vectors, basis[shuffled]),
        periods.basis_r_squared(untrained, basis),
        periods.basis_r_squared(vectors, periods.smooth_curves(NUMBERS, rank)),
        periods.components_r_squared(vectors, rank),
    ]


def _readouts(vectors: Vectors, numbers: np.ndarray) -> list[float]:
    by_decade, scattered = (periods.held_out_reader(vectors, folds) for folds in (DECADES, SCATTERED))
    residues = [periods.class_accuracy(by_decade, numbers % modulus) for modulus in MODULI]
    return [*residues, periods.class_accuracy(scattered, numbers // 10)]
