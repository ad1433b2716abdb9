"""Reading a table of answers from a file, in one of the layouts that docs/tasks.md states."""

import csv
import re
from collections import Counter
from functools import lru_cache
from itertools import islice
from pathlib import Path
from statistics import mode

import numpy as np
from bs4 import UnicodeDammit

from arithmoscope.errors import UserError
from arithmoscope.tasks.tables import LARGEST_ORDER, NamedTable, check_order, numbered_table

SUFFIXES = (".npy", ".csv", ".tsv", ".txt")
SEPARATORS = "\t;,| "
MOST_BYTES = 2**28
LONGEST_LINE = 2**18  # characters
# A comment (but no error such as #N/A), Excel's `sep=;`, a row of empty cells, or Markdown's rule.
_NO_ROW = re.compile(r"\s*#(?!N/A|[A-Z/0]+[!?]).*|sep=.|[\s,;|\"]*|(?=.*---)[\s|:+-]*")
_DECIMAL = re.compile(r"-?\d+(\.\d*|(\.\d*)?[eE][+-]\d\d?)")


def read_table(path: Path) -> NamedTable:
    """The table with its elements numbered from 0, and what each was called."""
    if not path.is_file():
        raise UserError(f"There is no file {path} to read the task's table from.")
    if path.stat().st_size > MOST_BYTES:
        raise UserError(f"{path} is too large for a table, whose file may have {MOST_BYTES // 2**20} MiB.")
    if path.suffix.lower() != ".npy":
        try:
            cells, lines = _rectangle(_read_rows(path), path.name)
        except csv.Error as error:
            raise UserError(f"{path.name} cannot be read as a table: {error}. Save it as CSV.") from None
        return _by_layout(cells, lines, path.name)
    try:
        values = np.load(path, mmap_mode="r", allow_pickle=False)
    except (ValueError, EOFError, OSError):
        raise UserError(
            f"{path} is damaged, or is not a plain array. Code is never run from a file."
        ) from None
    return numbered_table(values, path.name)


def _read_rows(path: Path) -> dict[int, list[str]]:
    """Each row's cells, by the number of its line."""
    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    numbered = enumerate(re.finditer(r"([^\r\n]*)(\r\n|\r|\n|$)", text), start=1)
    filled = ((number, match[1]) for number, match in numbered if not _NO_ROW.fullmatch(match[1]))
    lines = dict(islice(filled, LARGEST_ORDER + 2))
    texts = [*lines.values()]
    too_large = f"{path.name} is too large: a task may have from 2 to {LARGEST_ORDER:,} elements."
    if len(texts) > LARGEST_ORDER + 1 or any(len(line) > LONGEST_LINE for line in texts):
        raise UserError(too_large)
    if len(texts) < 2:
        raise UserError(f"{path.name} holds no table. It should be text, with a line for each a.")
    # Names may hold commas or spaces, so the separator is the first that comes nearest to making a square.
    widths = {mark: sum(map(bool, _split(texts[len(texts) // 2], mark))) for mark in SEPARATORS}
    separator = min(widths, key=lambda mark: (widths[mark] < 2, max(1, abs(widths[mark] - len(texts)))))
    if sum(map(str.isdecimal, _split(texts[0], separator))) > LARGEST_ORDER:
        raise UserError(too_large)
    return {number: _split(line, separator) for number, line in lines.items()}


def _split(line: str, separator: str) -> list[str]:
    if separator == " ":
        line = " ".join(line.replace("|", " ").split())
    return [*map(_plain_cell, next(csv.reader([line], delimiter=separator, skipinitialspace=True)))]


@lru_cache(maxsize=4 * LARGEST_ORDER)  # equal cells then share one string, which saves most of the memory
def _plain_cell(cell: str) -> str:
    """The cell without spaces around it, and 3 for 3.0 or 3.0e+00. A name such as 012 stays as it is."""
    cell = cell.strip()
    return str(int(float(cell))) if _DECIMAL.fullmatch(cell) and float(cell).is_integer() else cell


def _rectangle(rows: dict[int, list[str]], name: str) -> tuple[np.ndarray, list[int]]:
    """The cells as an array of strings without its empty columns, and the line of each row."""
    top, *rest = rows.values()
    if len(top) == len(rest) == len(rest[0]) - 1:
        top.insert(0, "")  # R writes no cell for the corner, and spaces cannot
    for row in rows.values():
        while row and not row[-1]:
            row.pop()
    width = mode(map(len, reversed(rows.values())))
    for line, row in rows.items():
        if len(row) != width:
            raise UserError(
                f"{name} is ragged: most lines have {width} cells, and line {line} has {len(row)}. Correct "
                "that line or, if it is a title or a note, begin it with #."
            )
    cells = np.array([*rows.values()], dtype=object)
    is_used = [any(column) for column in cells.T]
    return (cells if all(is_used) else cells[:, is_used]), [*rows]


def _by_layout(cells: np.ndarray, lines: list[int], name: str) -> NamedTable:
    """Read bare numbers, numbers under the labels of pandas or R, or a table with two headers."""
    height, width = cells.shape
    if _has_default_labels(cells):
        return _by_number(cells[1:, 1 - height :], lines[1:], name)
    if height != width:
        raise UserError(
            f"{name} has {height} rows of {width} cells, in lines {lines[0]} to {lines[-1]}, and a table is "
            "n × n. Look for a row or column too many or too few. Give both headers, or neither."
        )
    corner, across, down = cells[0, 0], {*cells[0, 1:]}, {*cells[1:, 0]}
    if not corner.isdecimal() and corner not in across - {""}:
        try:
            return _by_name(cells, lines, name)
        except UserError as error:
            if not {*_counting(0, width + 1)}.issuperset(islice(cells.flat, 1, None)):
                raise
            raise UserError(
                f"{name} has {corner!r} in line {lines[0]}, column 1, where the first answer should be. "
                f"Correct it, unless it is the corner of two headers. In that case, {error}"
            ) from None
    if 2 <= len(across) == width - 1 and across == down and across.issuperset(cells[1:, 1:].flat):
        raise UserError(
            f"The first row and column of {name} may be headers or answers. Empty the first cell of line "
            f"{lines[0]} if they are headers, and otherwise add headers or save the table as .npy."
        )
    return _by_number(cells, lines, name)


def _has_default_labels(cells: np.ndarray) -> bool:
    """Whether pandas or R has labelled the columns, and perhaps the rows, by their places."""
    n = len(cells) - 1
    from_0, from_1 = _counting(0, n), _counting(1, n)
    across, down = cells[0, -n:].tolist(), cells[1:, 0].tolist()
    from_r = across in ([letter + number for number in from_1] for letter in "VX")
    if cells.shape[1] == n:
        # 0, 1, 2 could be the answers of a table with a row too many, unless the next row has them too.
        return from_r or across == from_0 == cells[1].tolist()
    has_corner = cells.shape[1] == n + 1 and not cells[0, 0].isdecimal()
    return has_corner and ((from_r and down == from_1) or across == down == from_0)


def _counting(first: int, n: int) -> list[str]:
    return [*map(str, range(first, first + n))]


def _by_number(cells: np.ndarray, lines: list[int], name: str) -> NamedTable:
    """Read answers that count from 0 or, if the table has all of 1 to n and more of n than of 0, from 1."""
    n, counts = len(cells), Counter(cells.flat)
    check_order(n, name)
    first = int(counts.keys() >= {*_counting(1, n)} and counts[str(n)] > counts["0"])
    elements = _counting(first, n)
    advice = f"Write a whole number from {first} to {elements[-1]}, or add a header row and column of names."
    return _look_up(cells, elements, lines, name, advice), tuple(elements)


def _by_name(cells: np.ndarray, lines: list[int], name: str) -> NamedTable:
    """Read a table with headers. Numbers go in order of size, and other names in that of the header row."""
    across, down = cells[0, 1:].tolist(), cells[1:, 0].tolist()
    check_order(len(across), name)
    elements = sorted(across, key=float) if all(map(str.isdecimal, across)) else across
    advice = f"Line {lines[0]} is read as a header. It and the first column must name each element once."
    for header, where in ((across, f"line {lines[0]}"), (down, "its first column")):
        [(commonest, count)] = Counter(header).most_common(1)
        if count > 1 or "" in header:
            fault = "an empty cell" if "" in header else f"{commonest!r} twice"
            raise UserError(f"{name} has {fault} in {where}. {advice}")
    rows = _look_up(cells[1:], elements, lines[1:], name, advice)  # each begins with its a
    columns = np.argsort([elements.index(b) for b in across]) + 1
    return rows[np.ix_(np.argsort(rows[:, 0]), columns)], tuple(elements)


def _look_up(cells: np.ndarray, elements: list[str], lines: list[int], name: str, advice: str) -> np.ndarray:
    """Each cell's place among the elements."""
    places = {element: place for place, element in enumerate(elements)}
    table = np.empty(cells.shape, np.int32)
    for row, line in enumerate(lines):
        table[row] = [places.get(cell, -1) for cell in cells[row]]
        column = table[row].argmin()
        if table[row, column] < 0:
            raise UserError(
                f"{name} has {cells[row, column][:40]!r} in line {line}, column {column + 1}. {advice}"
            )
    return table
