"""Finding a figure or a table by name, and writing it out for a paper."""

import warnings
from collections.abc import Generator, Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from arithmoscope.errors import UserError
from arithmoscope.pipeline.results import plain_settings
from arithmoscope.report import tables
from arithmoscope.report.export.layout import fit_to_width
from arithmoscope.report.export.plotted import plotted_rows
from arithmoscope.report.export.style import SMALLEST, apply_colour_cycle, print_style
from arithmoscope.store.atomic import atomic_path, write_atomically
from arithmoscope.studies.calls import Datasets, call_by_names, read_datasets, without_networks
from arithmoscope.studies.drawing import draw_figure
from arithmoscope.studies.own_analysis import load_module
from arithmoscope.studies.study import Product, Study
from arithmoscope.validation import did_you_mean


class Exhibit(NamedTuple):
    """A figure, a table, or both of one name. `stem` is what its files are called."""

    study: Study
    stem: str
    figure: Product | None
    table: Product | None

    @property
    def reads(self) -> list[str]:
        return [*dict.fromkeys(name for one in (self.figure, self.table) if one for name in one.reads)]

    def paths(self, root: Path) -> list[Path]:
        return [root / "datasets" / self.study.name / f"{name}.nc" for name in self.reads]


def find_exhibit(name: str, studies: Iterable[Study], root: Path) -> Exhibit:
    """`name` is STUDY/NAME, or a part of it that only one result fits, or the path of its file."""
    known = {
        f"{study.name}/{own}": Exhibit(
            study, f"{study.name.removeprefix('sweep_')}_{own}", study.figures.get(own), study.tables.get(own)
        )
        for study in studies
        for own in (*study.figures, *study.tables)
    }
    for study in {one.study for one in known.values() if one.study.dimensions}:
        short = study.name.removeprefix("sweep_")
        known[f"sweeps/{short}"] = Exhibit(study, short, study.figures["learning"], study.tables["outcome"])
    *folders, last = PurePosixPath(name).parts or ("",)
    folder, last = "".join(folders[-1:]), last.rpartition(".")[0] or last
    within = [own for own in known if not folder or own.partition("/")[0] in (folder, f"sweep_{folder}")]
    fits = [own for own in within if own.endswith(f"/{last}") or own.replace("sweeps/", "sweep_") == last]
    fits = fits or [own for own in within if f"/{last}_" in own]
    if not fits:
        ready = [own for own in known if all(map(Path.exists, known[own].paths(root)))]
        close = did_you_mean(name, ready) if ready else f"{root} has no results yet."
        raise UserError(f"There is no figure or table {name}; {close}")
    ready = [own for own in fits if all(map(Path.exists, known[own].paths(root)))]
    if not ready:
        raise UserError(
            f"{fits[0]} has no results in {root} yet. Make them with `arithmoscope run "
            f"{known[fits[0]].study.name}`."
        )
    if len(ready) > 1:
        raise UserError(f"{name} could be {' or '.join(ready)}. Give one of those.")
    return known[ready[0]]


def write_exhibit(
    exhibit: Exhibit, root: Path, folder: Path, width: float | None, style: str | None
) -> Iterator[str]:
    """It yields a line for each file, and any warning."""
    datasets, stem = read_datasets(exhibit.paths(root)), folder / exhibit.stem
    if empty := without_networks(datasets):
        raise UserError(f"No network of this run has the analysis {empty[0]}, so there is nothing to export.")
    texts = {}
    if exhibit.figure:
        texts[".csv"] = yield from _write_figure(exhibit.figure, datasets, stem, width, style)
    if table := exhibit.table:
        own = {name: datasets[name] for name in table.reads}
        rows = call_by_names(load_module(table.module).tabulate, plain_settings(table.settings), own)
        texts = {".csv": tables.as_csv(rows), **texts, ".tex": tables.as_latex(rows)}
    for suffix, text in texts.items():
        write_atomically(stem.with_suffix(suffix), text)
        yield f"Wrote {stem.with_suffix(suffix)}"


def _write_figure(
    product: Product, datasets: Datasets, stem: Path, width: float | None, style: str | None
) -> Generator[str, None, str]:
    """It returns the CSV of what is plotted."""
    module, settings = load_module(product.module), plain_settings(product.settings)
    with print_style(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "constrained_layout not applied")
        figure, clashes = fit_to_width(lambda: draw_figure(module, settings, datasets), width)
        apply_colour_cycle(figure)
        for kind, metadata in (("pdf", {"CreationDate": None}), ("png", None)):
            with atomic_path(path := stem.with_suffix(f".{kind}")) as scratch:
                figure.savefig(scratch, format=kind, metadata=metadata)
            yield f"Wrote {path}"
        if clashes:
            yield f"WARNING: some text overlaps, as none is under {SMALLEST} points. Try a wider figure."
        return tables.as_csv(plotted_rows(figure))
