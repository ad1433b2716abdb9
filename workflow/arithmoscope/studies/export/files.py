"""Finding a figure or a table by name, and writing it out for a paper."""

import warnings
from collections.abc import Generator, Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from arithmoscope.errors import UserError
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
        return [*dict.fromkeys(name for part in (self.figure, self.table) if part for name in part.reads)]

    def paths(self, root: Path) -> list[Path]:
        return [root / "datasets" / self.study.name / f"{name}.nc" for name in self.reads]


def find_exhibit(name: str, studies: Iterable[Study], root: Path) -> Exhibit:
    """Find the result named STUDY/NAME, by a part of that which only it fits, or by the path of its file."""
    known = _exhibits(studies)
    ready = [key for key, exhibit in known.items() if all(map(Path.exists, exhibit.paths(root)))]
    fits = _keys_that_fit(name, known)
    if not fits:
        close = did_you_mean(name, ready) if ready else f"{root} has no results yet."
        raise UserError(f"There is no figure or table {name}; {close}")
    chosen = [key for key in fits if key in ready]
    if not chosen:
        raise UserError(
            f"{fits[0]} has no results in {root} yet. Make them with `arithmoscope run "
            f"{known[fits[0]].study.name}`."
        )
    if len(chosen) > 1:
        raise UserError(f"{name} could be {' or '.join(chosen)}. Give one of those.")
    return known[chosen[0]]


def _exhibits(studies: Iterable[Study]) -> dict[str, Exhibit]:
    """List every exhibit as STUDY/NAME, and a sweep's main one as sweeps/NAME too."""
    known = {}
    for study in studies:
        short = study.name.removeprefix("sweep_")
        for name in (*study.figures, *study.tables):
            figure, table = study.figures.get(name), study.tables.get(name)
            known[f"{study.name}/{name}"] = Exhibit(study, f"{short}_{name}", figure, table)
        if study.dimensions:
            known[f"sweeps/{short}"] = Exhibit(
                study, short, study.figures["learning"], study.tables["outcome"]
            )
    return known


def _keys_that_fit(name: str, keys: Iterable[str]) -> list[str]:
    *folders, file = PurePosixPath(name).parts or ("",)
    stem = file.rpartition(".")[0] or file
    if folders:
        keys = [key for key in keys if key.partition("/")[0] in (folders[-1], f"sweep_{folders[-1]}")]
    exact = [key for key in keys if key.endswith(f"/{stem}") or key.replace("sweeps/", "sweep_") == stem]
    return exact or [key for key in keys if f"/{stem}_" in key]


def write_exhibit(
    exhibit: Exhibit, root: Path, folder: Path, width: float | None, style: str | None
) -> Iterator[str]:
    """Write an exhibit's files, and yield a line for each file and any warning."""
    datasets = read_datasets(exhibit.paths(root))
    stem = folder / exhibit.stem
    if empty := without_networks(datasets):
        raise UserError(f"No network of this run has the analysis {empty[0]}, so there is nothing to export.")
    texts = {}
    if exhibit.figure:
        texts[".csv"] = yield from _write_figure(exhibit.figure, datasets, stem, width, style)
    if table := exhibit.table:
        its_datasets = {name: datasets[name] for name in table.reads}
        rows = call_by_names(load_module(table.module).tabulate, table.settings, its_datasets)
        texts = {".csv": tables.as_csv(rows), **texts, ".tex": tables.as_latex(rows)}
    for suffix, text in texts.items():
        write_atomically(stem.with_suffix(suffix), text)
        yield f"Wrote {stem.with_suffix(suffix)}"


def _write_figure(
    product: Product, datasets: Datasets, stem: Path, width: float | None, style: str | None
) -> Generator[str, None, str]:
    """Write a figure as PDF and PNG, and return the CSV of what it plots."""
    module = load_module(product.module)
    with print_style(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "constrained_layout not applied")
        figure, clashes = fit_to_width(lambda: draw_figure(module, product.settings, datasets), width)
        apply_colour_cycle(figure)
        for kind, metadata in (("pdf", {"CreationDate": None}), ("png", None)):
            with atomic_path(path := stem.with_suffix(f".{kind}")) as scratch:
                figure.savefig(scratch, format=kind, metadata=metadata)
            yield f"Wrote {path}"
        if clashes:
            yield f"WARNING: some text overlaps, as none is under {SMALLEST} points. Try a wider figure."
        return tables.as_csv(plotted_rows(figure))
