"""How alike two networks' layers are."""

import numpy as np
import xarray as xr

from arithmoscope.errors import UserError
from arithmoscope.instruments.stages import LOGITS
from arithmoscope.measures.cka import Gram, alignment, pair_gram
from arithmoscope.recordings.recording import Recording

PAIRS = 1500


def cka(first: Recording, second: Recording) -> xr.DataArray:
    """The linear CKA between each layer of one recording and each of another, and their logits.

    It is 1 for layers that differ by a rotation and a scale, and near 0 for unrelated ones. It is estimated
    without bias, on up to 1,500 pairs. Layers are taken before their nonlinearity.

    Example:
        >>> from arithmoscope import record
        >>> layer = np.random.default_rng(0).normal(size=(7, 7, 20))
        >>> cka(record(layer), record(-3 * layer[..., ::-1])).round(6).item()
        1.0
    """
    if not (isinstance(first, Recording) and isinstance(second, Recording)):
        raise UserError("cka compares two recordings: cka(record(one), record(other)).")
    if first.modulus != second.modulus:
        raise UserError(
            f"The two must be of one task, and have {first.modulus} and {second.modulus} elements."
        )
    rows, columns = (stage_grams(recording, PAIRS) for recording in (first, second))
    values = alignment(np.array([*rows.values()]), np.array([*columns.values()]))
    return xr.DataArray(values, {"first": [*rows], "second": [*columns]}, attrs={"long_name": "linear CKA"})


def stage_grams(recording: Recording, pairs: int) -> dict[str, Gram]:
    """The Gram matrix of each layer and of the logits, on at most this many pairs."""
    stages = {f"layer {depth}": layer for depth, layer in enumerate(recording.pre, start=1)}
    if recording.logits is not None:
        stages[LOGITS] = recording.logits - recording.logits.mean(axis=-1, keepdims=True)
    return {name: pair_gram(layer, pairs) for name, layer in stages.items()}
