"""What the tokens saved beside activations say: which pair each row is, and where its answer is computed."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from jaxtyping import Int

from arithmoscope.adapters.saved.roles import TOKENS, Arrays, named
from arithmoscope.errors import UserError
from arithmoscope.tasks.formulas import TWO_OPERANDS

DATASETS = ("pairs", "all_pairs", "dataset", "all_data", "data")
TABLES = (*TOKENS, "inputs", "dataset", "all_data", "data", "input", "x")
OF_THE_ROWS = (*TOKENS, "inputs", "dataset", "a and b")
ANSWERS = ("labels", "targets", "answers", "label", "target", "y")
LONGEST = 16  # positions, in a table that has them first


class SavedTokens(NamedTuple):
    """What a table of tokens says of the rows that are saved with it.

    `rows` has the row of each pair a·n + b, and `ids` the token of each numeral.

    `position` is the one before the answer, if the rows hold that. `answers` is then their table.
    """

    modulus: int
    rows: Int[np.ndarray, " pair"]
    ids: Int[np.ndarray, " n"]
    length: int
    position: int | None
    answers: Int[np.ndarray, "a b"] | None
    description: str


class NoWholeTable(UserError):
    """A table of tokens does not hold every pair once."""


def read_tokens(arrays: Arrays) -> SavedTokens | None:
    """Read a table of tokens, batch first or sequence first, or else integer vectors `a` and `b`."""
    for name, table in token_tables(arrays):
        try:
            if tokens := _read_table(name, table, _labels(arrays, len(table))):
                return tokens
        except NoWholeTable:
            if name.lower() in OF_THE_ROWS:  # any other may be, say, the training pairs
                raise
    return None


def _read_table(
    name: str, table: Int[np.ndarray, "row position"], labels: np.ndarray | None
) -> SavedTokens | None:
    varying = np.flatnonzero((table != table[0]).any(axis=0))
    if len(varying) < 2:
        return None
    # The second operand may have tokens of its own, after the first's.
    (ids, a), (right, b) = (np.unique(table[:, column], return_inverse=True) for column in varying[:2])
    n = max(len(ids), len(right))
    if len(a) == len(ids) == len(right):
        return None  # these only label the axes a and b
    pairs, rows = np.unique(a * n + b, return_index=True)
    if len(varying) > 2 and len(np.unique(table[:, varying[:3]], axis=0)) > 2 * len(pairs):
        raise UserError(f"The rows of {name} have three operands. {TWO_OPERANDS}")
    if len(a) == len(ids) * len(right) and abs(len(ids) - len(right)) == 1:
        raise NoWholeTable(
            "One operand has a value that the other lacks. Only b = 0 may be left out, or 0 for both."
        )
    if not len(pairs) == len(a) == n * n:
        raise NoWholeTable(
            f"The tokens show {len(pairs):,} different pairs in {len(a):,} rows, and a modulus of {n} "
            f"has {n * n:,}. A partial grid cannot be measured: save every pair (a, b) once."
        )
    has_answer = len(varying) == 3
    words = dict(zip(varying.tolist(), ("a", "b", "answer" if has_answer else "?"), strict=False))
    form = " ".join(
        words.get(column, "?" if column in varying else str(token)) for column, token in enumerate(table[0])
    )
    answers = table[:, varying[2]] if has_answer else labels
    # In a dataset of rows (a, b, answer), the third column is a label that the model never saw.
    is_label = table.shape[1] == 3 and named([name], DATASETS)
    return SavedTokens(
        n,
        rows,
        ids,
        table.shape[1],
        int(varying[2]) - 1 if has_answer and not is_label else None,
        None if answers is None else _as_table(answers[rows].reshape(n, n), ids),
        f"The rows are put in order by {name}, which are of the form [{form}].",
    )


def token_tables(arrays: Arrays) -> Iterator[tuple[str, Int[np.ndarray, "row position"]]]:
    """Yield each array that may be the rows' tokens, with its name, and with a row for each example."""
    whole = {name: saved.values for name, saved in arrays.items() if saved.values.dtype.kind in "iu"}
    real = {name: arrays[name].values for name in named(arrays, TOKENS) if arrays[name].real}
    whole |= {name: values.astype(int) for name, values in real.items() if (values % 1 == 0).all()}
    for name in named(whole, TABLES):
        if (table := whole[name]).ndim == 2 and min(table.shape) >= 2 and len(table) != table.shape[1]:
            yield name, table.T if len(table) < table.shape[1] and len(table) <= LONGEST else table
    for a, b in zip(named(whole, ["a"]), named(whole, ["b"]), strict=False):
        if whole[a].ndim == 1 and whole[a].shape == whole[b].shape and len(whole[a]):
            yield f"{a} and {b}", np.stack([whole[a], whole[b]], axis=1)


def _labels(arrays: Arrays, rows: int) -> np.ndarray | None:
    candidates = (arrays[name].values for name in named(arrays, ANSWERS))
    return next(
        (values for values in candidates if values.shape == (rows,) and values.dtype.kind in "iu"), None
    )


def _as_table(answers: np.ndarray, ids: np.ndarray) -> np.ndarray | None:
    """The answers as elements. They may be saved as the numerals' tokens, or as the numbers themselves."""
    if np.isin(answers, ids).all():
        return np.searchsorted(ids, answers)
    return answers if np.isin(answers, range(len(ids))).all() else None
