"""Checking a user's array of answers, and numbering its elements from 0."""

import numpy as np
from jaxtyping import Int
from numpy.typing import ArrayLike

from arithmoscope.errors import UserError

NamedTable = tuple[Int[np.ndarray, "a b"], tuple[str, ...]]

LARGEST_ORDER = 4096


def numbered_table(answers: ArrayLike, name: str) -> NamedTable:
    """The table with its elements numbered from 0, and what each was called.

    They were 0 to n − 1 or, if those are exactly what the table holds, 1 to n.
    """
    try:
        values = np.asarray(answers)
    except ValueError:
        raise UserError(f"{name} is ragged: its rows are not all of one length.") from None
    if values.ndim != 2 or len(values) != values.shape[1]:
        raise UserError(f"{name} has shape {values.shape}, and a table of answers is n × n.")
    n = len(values)
    check_order(n, name)
    if values.dtype.kind not in "biuf":
        raise UserError(f"{name} must hold the numbers of its elements, not values of type {values.dtype}.")
    first = int(np.array_equal(np.unique(values), np.arange(1, n + 1)))
    wrong = np.argwhere(~np.isin(values, np.arange(first, first + n)))
    if len(wrong):
        row, column = wrong[0]
        raise UserError(
            f"{name} has {values[row, column]:g} in row {row + 1}, column {column + 1}. With {n} elements, "
            f"every answer must be a whole number from 0 to {n - 1}."
        )
    return values.astype(np.int32) - first, tuple(map(str, range(first, first + n)))


def check_order(order: float, name: str) -> None:
    """Refuse a task with too few elements or too many."""
    if not 2 <= order <= LARGEST_ORDER:
        count = f"over {LARGEST_ORDER:,}" if order == np.inf else f"{order:,}"
        raise UserError(f"{name} has {count} elements, and a task may have from 2 to {LARGEST_ORDER:,}.")
