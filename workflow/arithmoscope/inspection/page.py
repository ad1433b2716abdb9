"""An inspection or a tracked run as a folder: its dataset, its figures, and a page that opens offline."""

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import xarray as xr

from arithmoscope.errors import UserError
from arithmoscope.inspection.answer import Answer
from arithmoscope.inspection.parts import warnings
from arithmoscope.report.markup import templates
from arithmoscope.report.sheet import Sheet
from arithmoscope.report.style import paper_style
from arithmoscope.source.digests import Code, code_digest
from arithmoscope.store.atomic import atomic_path, write_atomically
from arithmoscope.store.datasets import write_dataset
from arithmoscope.store.provenance import Provenance, library_versions

Facts = Sequence[Sequence[str]]
Draw = Callable[[xr.Dataset, Sheet], None]


class Page(NamedTuple):
    """What a page shows.

    `stem` names the files, and `measured_by` the module whose digest they record. A section has a heading,
    facts and tables, and a figure has a title and a caption.
    """

    command: str
    stem: str
    measured_by: str
    overview: Facts
    answer: Answer | None
    sections: Sequence[tuple[str, Facts, Sequence[Facts]]]
    key: str
    figures: Mapping[Any, tuple[str, str]]


def write_folder(result: xr.Dataset, described: Mapping[str, Any], page: Page, root: Path) -> Path:
    """Write a result's dataset, JSON object, figures and page into `root`, and return the page's path."""
    index = root / "index.html"
    if root.is_file():
        raise UserError(f"{root} is a file, and the page needs a folder.")
    if index.exists() and not (root / f"{page.stem}.nc").exists():
        raise UserError(
            f"{index} is not from `{page.command}`, and would be overwritten. Name another folder."
        )
    provenance = Provenance(
        code=code_digest(Code((page.measured_by,))),
        settings={
            name: str(result.attrs[name])
            for name in ("source", "smallest", "live_threshold")
            if name in result.attrs
        },
        libraries=library_versions(),
    )
    write_dataset(root / f"{page.stem}.nc", result, provenance)
    write_atomically(root / f"{page.stem}.json", json.dumps(described, indent=1) + "\n")
    drawn = []
    for draw, (title, caption) in page.figures.items():
        if _write_figure(draw, result, root):
            drawn.append((draw.__name__, title, caption))
    template = templates([Path(__file__).parent]).get_template("page.html")
    text = template.render(
        page._asdict(),
        source=result.attrs["source"],
        warnings=warnings(result),
        figures=drawn,
        libraries=provenance.libraries,
    )
    write_atomically(index, text)
    return index


def _write_figure(draw: Draw, result: xr.Dataset, root: Path) -> bool:
    """Write a figure as PNG and PDF, and say whether there was anything to draw."""
    with paper_style():
        draw(result, sheet := Sheet())
        for path in (root / f"{draw.__name__}.{suffix}" for suffix in ("png", "pdf")):
            if sheet.is_blank:
                path.unlink(missing_ok=True)  # an earlier page's
                continue
            with atomic_path(path) as scratch:
                sheet.figure.savefig(scratch, format=path.suffix[1:])
            sheet.figure.set_layout_engine("none")  # laying it out again would take as long as drawing it
    return not sheet.is_blank
