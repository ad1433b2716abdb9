"""Which pairs a network was trained on, as people save that: a mask, row numbers, or the pairs themselves."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from jaxtyping import Int

from arithmoscope.adapters.saved.files import named_arrays, read_arrays
from arithmoscope.adapters.saved.roles import Arrays, list_names, named
from arithmoscope.adapters.saved.tokens import LONGEST
from arithmoscope.errors import UserError
from arithmoscope.option_names import option
from arithmoscope.tasks.splits import Split

_KINDS = ("mask", "indices", "idx", "index", "ids", "pairs", "tokens", "data")
TRAIN = ("is_train", *(f"train_{kind}" for kind in _KINDS))
TEST = ("is_test", *(f"{side}_{kind}" for side in ("test", "val") for kind in _KINDS))

Rows = Int[np.ndarray, " pair"] | None  # the row of each pair a·n + b, if they are not in that order


def saved_split(arrays: Arrays, order: int, rows: Rows = None) -> tuple[Split | None, list[str]]:
    """The split in arrays with the usual names, and a note that says so, or why one of them is no split."""
    masks = {}
    refusals = []
    for name in (*named(arrays, TRAIN), *named(arrays, TEST)):
        try:
            masks[name] = _as_mask(name, arrays[name].values, order, rows)
        except UserError as error:
            refusals.append(str(error))
    if not masks:
        return None, refusals[:1]
    used = named(masks, TRAIN)[:1]
    trained = masks[used[0]] if used else ~np.any([*masks.values()], axis=0)
    counted = f"{trained.sum():,} of {trained.size:,} pairs were trained on"
    return _split(trained), [f"The split is from {' and '.join(used or masks)}: {counted}."]


def given_split(train: Any, order: int, rows: Rows = None) -> Split:
    """The split that the user gives.

    `train` is a mask, row numbers or pairs, or a file that holds one of those.
    """
    if isinstance(train, Split):
        train = train.train
    is_file = isinstance(train, str | os.PathLike)
    arrays = read_arrays(Path(train).expanduser()) if is_file else named_arrays(train, "train")
    split, notes = saved_split(arrays, order, rows)
    # A pair (inputs, answers) has the pairs first.
    lone = len(arrays) == 1 or ([*arrays] == ["0", "1"] and arrays["0"].values.ndim == 2)
    if not split and lone and not named(arrays, TEST):
        name, only = next(iter(arrays.items()))
        return _split(_as_mask(name, only.values, order, rows))
    if not split:
        wanted = "The split must be one array, or be named train_mask or train_indices."
        raise UserError(notes[0] if notes else f"{wanted} There are: {list_names([*arrays])}.")
    return split


def _as_mask(name: str, values: np.ndarray, n: int, rows: Rows) -> np.ndarray:
    """Whether each pair a·n + b is among those that `values` gives as a mask, row numbers or pairs."""
    is_mask = values.size == n * n and np.isin(values, (0, 1)).all()
    if is_mask and values.shape == (n, n):
        return values.ravel() > 0
    if values.dtype.kind in "iu" and values.ndim == 2 and not is_mask:
        is_transposed = len(values) <= LONGEST < values.shape[1] or len(values) == 2 < values.shape[1]
        table = values.T if is_transposed else values
        operands = table[:, (table != table[:1]).any(axis=0)][:, :2].astype(int)
        if operands.shape[1] == 2:
            # The numerals may follow special tokens, which shows if the first and the last are both there.
            operands -= operands.min(axis=0) * (np.ptp(operands, axis=0) == n - 1)
            if operands.min() >= 0 and operands.max() < n:
                return np.isin(range(n * n), operands @ [n, 1])
    elif is_mask or (values.dtype.kind in "iu" and values.ndim == 1 and np.isin(values, range(n * n)).all()):
        by_row = values.ravel() > 0 if is_mask else np.isin(range(n * n), values)
        return by_row if rows is None else by_row[rows]
    raise UserError(
        f"{name}, of shape {values.shape}, is no split of the {n * n:,} pairs. It must be a mask of them "
        f"all, their row numbers from 0 to {n * n - 1:,}, or rows (a, b) of numbers under {n}. "
        f"{option('train')} gives another."
    )


def _split(trained: np.ndarray) -> Split:
    return Split(np.flatnonzero(trained), np.flatnonzero(~trained))
