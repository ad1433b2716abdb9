"""A study as the report and the published pages show it: its rows, figures and tables."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from arithmoscope.store.records import read_record

Part = dict[str, Any]
Row = Mapping[str, Any]

FORMATS = {"figures": ("png", "pdf"), "tables": ("csv", "md", "tex")}
PAPER_RECIPE = "paper_recipe"
VERDICTS = {
    "holds": "The 95% interval over independently trained networks lies inside the criterion.",
    "differs": "The interval lies wholly outside it.",
    "inconclusive": "The interval straddles the criterion's edge, or the row says why it settles nothing.",
    "provisional: holds": "Too few networks for an interval: the number meets the criterion.",
    "provisional: differs": "Too few networks for an interval: the number does not meet the criterion.",
    "not run": "This scale leaves it out, or the row says why it has no verdict.",
}


def read_part(study: Mapping[str, str], inputs: Mapping[str, Sequence[Path]]) -> Part:
    """`study` has its name, title, family and question, and `inputs` the records of all that it made."""
    name = study["name"]
    rows = read_record(inputs[f"{name} claims"][0])[0]["rows"]
    if name == PAPER_RECIPE:  # it has only phased painters
        rows = [row for row in rows if row["networks"]]
    items = {
        kind: [
            read_record(path)[0] | {"name": path.stem, "formats": formats}
            for path in inputs[f"{name} {kind}"]
        ]
        for kind, formats in FORMATS.items()
    }
    return {**study, "rows": rows, **items}


def rows_by_id(parts: Iterable[Part], name: str) -> dict[str, Row]:
    return {row["id"]: row for part in parts if part["name"] == name for row in part["rows"]}


def sentence(row: Row) -> str:
    """What the row's claim says."""
    says = row["says"].rstrip(".")
    return f"{says[:1].upper()}{says[1:]}."


def measured(row: Row) -> str:
    """A row's number, with its interval if it has one."""
    if row["measured"] is None:
        return ""
    interval = "" if row["low"] is None else f" [{row['low']:.4g}, {row['high']:.4g}]"
    return f"{row['measured']:.4g}{interval}"


def basis(row: Row) -> str:
    """What the number rests on."""
    count = row["networks"]
    return "; ".join(filter(None, [f"{count} network{'s' * (count != 1)}" * bool(count), row["recipe"]]))
