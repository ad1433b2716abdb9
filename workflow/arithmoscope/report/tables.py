"""Rows of cells as CSV, Markdown and LaTeX. A cell is text, a number, an `Estimate`, or None."""

import csv
import io
import math
import re
from collections.abc import Mapping, Sequence
from numbers import Integral, Real

import numpy as np

from arithmoscope.claims.estimate import Estimate
from arithmoscope.claims.lines import COLUMNS as LINE_COLUMNS
from arithmoscope.claims.scoreboard import COLUMNS

Rows = Sequence[Mapping[str, object]]

MISSING = "–"
_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "`": r"\textasciigrave{}",
    "–": "--",
    "²": "$^2$",
    "³": "$^3$",
    "<": "$<$",
    ">": "$>$",
    "−": "$-$",
}
_MATHS = {
    "×": "times",
    "÷": "div",
    "≥": "geq",
    "≤": "leq",
    "±": "pm",
    "≈": "approx",
    "→": "to",
    "√": "surd",
    "·": "cdot",
    "‖": "Vert",
}
_GREEK_NAMES = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon "
    "varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
)
_MATHS |= dict(zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ", _GREEK_NAMES.split(), strict=True))
_TO_LATEX = str.maketrans(_LATEX | {symbol: f"$\\{name}$" for symbol, name in _MATHS.items()})
_MARKDOWN = re.compile(
    r"""
    [\\|<*`$~]
    | \](?=\()                        # the middle of a link
    | &(?=\#?\w+;)                    # an entity
    | (?<![^\W_])_ | _(?![^\W_])      # an underscore, unless it is inside a word
    | (?<!\S)\#                       # the start or the end of a heading
    """,
    re.VERBOSE,
)
# Where a backslash stops the start of a paragraph from beginning a quotation, a list, a rule or a definition.
_MARKDOWN_BLOCK = re.compile(r"^(\d+(?=[.)]( |$))|(?=[-+>\[]))")
# What a spreadsheet would run. A signed number, or a lone sign, is no formula.
_FORMULA = re.compile(r"[\t\r]|\s*([=@]|[+-](?!(\d+\.?\d*%?)?$))")


def as_text(rows: Rows) -> list[list[str]]:
    """The header, then each row, as people read them: an estimate is `mean [low, high]`."""
    columns = _columns(rows)
    return [columns, *([_format_cell(row.get(column)) for column in columns] for row in rows)]


def without_empty_columns(cells: Sequence[Sequence[str]]) -> list[list[str]]:
    """Drop the columns that have no value, from a table as text with its header."""
    filled = [column for column in zip(*cells, strict=True) if set(column[1:]) != {MISSING}]
    return [[*line] for line in zip(*filled, strict=True)]


def as_csv(rows: Rows) -> str:
    """The rows as CSV, at full precision. A column of estimates is followed by `… low` and `… high`."""
    estimated = {name for row in rows for name, cell in row.items() if isinstance(cell, Estimate)}
    ends = {name: ("low", "high") if name in estimated else () for name in _columns(rows)}
    file = io.StringIO()
    writer = csv.writer(file, lineterminator="\n")
    header = [f"{name} {end}".strip() for name in ends for end in ("", *ends[name])]
    writer.writerow(map(_csv_cell, header))
    for row in rows:
        cells: list[object] = []
        for name in ends:
            cell = row.get(name)
            cells += [getattr(cell, "value", cell), *(getattr(cell, end, None) for end in ends[name])]
        writer.writerow(map(_csv_cell, cells))
    return file.getvalue()


def claims_csv(rows: Rows) -> str:
    """Rows of the scoreboard, in the columns that docs/formats.md promises."""
    return as_csv([{name: row[name] for name in COLUMNS} for row in rows])


def verdicts_csv(lines: Rows) -> str:
    """A line for each claim, in the columns that docs/formats.md promises."""
    return as_csv([{name: line[name] for name in LINE_COLUMNS} for line in lines])


def as_markdown(rows: Rows) -> str:
    return markdown_table([[*map(escape_markdown, line)] for line in as_text(rows)])


def markdown_table(lines: Sequence[Sequence[str]]) -> str:
    """Join cells that are Markdown already into a table. The first line is the header."""
    header, *body = lines
    rule = ["---" for _ in header]
    return "".join(f"| {' | '.join(line)} |\n" for line in (header, rule, *body))


def escape_markdown(text: str) -> str:
    """Text that Markdown shows as it is, on one line: in a cell, in a heading or inside a paragraph."""
    return _escape_marks(" ".join(text.split()))


def markdown_paragraph(text: str) -> str:
    """Text that Markdown shows as it is, as a paragraph of its own."""
    return _MARKDOWN_BLOCK.sub(r"\1\\", escape_markdown(text))


def markdown_link(text: str, target: str) -> str:
    """A link whose text is shown as it is, even if its brackets are not in pairs."""
    pieces = re.split(r"([\[\]])", " ".join(text.split()))
    escaped = "".join(f"\\{piece}" if piece in ("[", "]") else _escape_marks(piece) for piece in pieces)
    return f"[{escaped}]({target})"


def _escape_marks(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", text)


def as_latex(rows: Rows) -> str:
    """A `tabular` with booktabs rules."""
    text = as_text(rows)
    header, *body = (" & ".join(map(_escape_latex, line)) + r" \\" for line in text)
    begin = r"\begin{tabular}{" + "l" * len(text[0]) + "}"
    return "\n".join([begin, r"\toprule", header, r"\midrule", *body, r"\bottomrule", r"\end{tabular}", ""])


def _escape_latex(text: str) -> str:
    """Text that LaTeX sets as it is.

    Empty braces keep `--` and `''` from becoming one mark, and a first `*` from joining the row before.
    """
    parts = re.split(r"(?<=-)(?=-)|(?<=')(?=')|^(?=\*)", text)
    return "{}".join(part.translate(_TO_LATEX) for part in parts)


def _columns(rows: Rows) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))


def _is_missing(cell: object) -> bool:
    return cell is None or (isinstance(cell, Real) and math.isnan(cell))


def _format_cell(cell: object) -> str:
    if _is_missing(cell):
        return MISSING
    if isinstance(cell, bool | np.bool_):
        return "yes" if cell else "no"
    if isinstance(cell, Real | Estimate) and not isinstance(cell, Integral):
        value = cell.value if isinstance(cell, Estimate) else float(cell)
        return format(cell, ".0f" if value is not None and abs(value) >= 1000 else ".4g")
    return " ".join(str(cell).split())


def _csv_cell(cell: object) -> object:
    if _is_missing(cell):
        return ""
    if not isinstance(cell, str):
        return cell
    text = f"'{cell}" if _FORMULA.match(cell) else cell
    return re.sub(r"\r\n?", "\n", text)  # the writer leaves a lone \r unquoted, where it would end the row
