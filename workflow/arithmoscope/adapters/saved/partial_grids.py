"""A data set for division, which has no rows with b = 0, as a whole grid."""

import math

import numpy as np

from arithmoscope.adapters.saved.files import NamedArrays, SavedArray
from arithmoscope.adapters.saved.tokens import token_tables
from arithmoscope.errors import UserError
from arithmoscope.tasks.task import Task, task_of_order


def fill_in_zero(arrays: NamedArrays, task: Task | str | None) -> bool:
    """Add the rows with b = 0, if only those are missing, and say whether they were.

    Each is a copy of the row with b = 1, and only holds its place: the task must leave it undefined.
    """
    name, table = next(token_tables(arrays), ("", None))
    if table is None:
        name, table = "tokens", _division_pairs(arrays, task)
        if table is None:
            return False
        arrays[name] = SavedArray(table)
    varying = np.flatnonzero((table != table[0]).any(axis=0))
    if len(varying) < 2:
        return False
    of_a, of_b = (np.unique(table[:, column]) for column in varying[:2])
    lacks_one = len(of_a) == len(of_b) + 1 > 2 and len(table) == len(of_a) * len(of_b)
    if not lacks_one or of_b[0] - 1 not in (of_a[0], of_a[-1] + 1):
        return False
    copied = np.flatnonzero(table[:, varying[1]] == of_b[0])
    rows = np.concatenate([np.arange(len(table)), copied])
    for key, saved in arrays.items():
        if len(table) in saved.values.shape:
            arrays[key] = saved._replace(values=saved.values.take(rows, saved.values.shape.index(len(table))))
    whole = table[rows]
    whole[len(table) :, varying[1]] -= 1
    arrays[name if name in arrays else "tokens"] = SavedArray(whole)
    return True


def _division_pairs(arrays: NamedArrays, task: Task | str | None) -> np.ndarray | None:
    """Give the task's defined pairs in order, if an array has exactly as many rows."""
    for rows in (saved.values.shape[0] for saved in arrays.values() if saved.values.ndim > 1 and task):
        order = math.isqrt(rows) + 1
        if rows == order * (order - 1) > 2:
            try:
                defined = task_of_order(task, order).defined
            except UserError:
                continue
            if defined.sum() == rows and not defined[:, 0].any():
                return np.argwhere(defined)
    return None
