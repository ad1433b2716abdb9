"""Writing one figure for a paper."""

import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

from matplotlib.figure import Figure

from arithmoscope.report.export.layout import fit_to_width
from arithmoscope.report.export.plotted import plotted_rows
from arithmoscope.report.export.style import SMALLEST, apply_colour_cycle, print_style
from arithmoscope.report.tables import as_csv
from arithmoscope.store.atomic import atomic_path, write_atomically


def write_figure(
    draw: Callable[[], Figure], stem: Path, width: float | None, style: str | None
) -> Iterator[str]:
    """Write a figure as PDF and PNG, and what it plots as CSV. Yield a line for each file and any warning."""
    with print_style(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "constrained_layout not applied")
        figure, clashes = fit_to_width(draw, width)
        apply_colour_cycle(figure)
        for kind, metadata in (("pdf", {"CreationDate": None}), ("png", None)):
            with atomic_path(Path(f"{stem}.{kind}")) as scratch:
                figure.savefig(scratch, format=kind, metadata=metadata)
        write_atomically(Path(f"{stem}.csv"), as_csv(plotted_rows(figure)))
    yield from (f"Wrote {stem}.{kind}" for kind in ("pdf", "png", "csv"))
    if clashes:
        yield f"WARNING: some text overlaps, as none is under {SMALLEST} points. Try a wider figure."
