"""Writing one figure for a paper."""

import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

from matplotlib.figure import Figure

from arithmoscope.report.export.style import SMALLEST, enlarge_small_text, print_style
from arithmoscope.report.sheet import Sheet
from arithmoscope.report.tables import as_csv
from arithmoscope.store.atomic import atomic_path, write_atomically

Draw = Callable[[Sheet], object]


def draw_for_print(draw: Draw, sheet: Sheet) -> Figure:
    """Draw a figure, with no text too small to print. The style of print must be in force."""
    draw(sheet)
    enlarge_small_text(sheet.figure)
    return sheet.figure


def write_figure(draw: Draw, stem: Path, width: float | None, style: str | None) -> Iterator[str]:
    """Write a figure as PDF and PNG, and what it shows as CSV. Yield a line for each file and any warning."""
    sheet = Sheet(width)
    with print_style(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "constrained_layout not applied")
        figure = draw_for_print(draw, sheet)
        for kind, metadata in (("pdf", {"CreationDate": None}), ("png", None)):
            with atomic_path(Path(f"{stem}.{kind}")) as scratch:
                figure.savefig(scratch, format=kind, metadata=metadata)
    write_atomically(Path(f"{stem}.csv"), as_csv([*sheet.rows()]))
    yield from (f"Wrote {stem}.{kind}" for kind in ("pdf", "png", "csv"))
    if sheet.is_cramped:
        yield f"WARNING: some text overlaps, as none is under {SMALLEST} points. Try a wider figure."
