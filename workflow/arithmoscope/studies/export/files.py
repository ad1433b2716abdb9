"""Finding a figure or a table by name, and writing it out for a paper."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from arithmoscope.errors import UserError
from arithmoscope.report import tables
from arithmoscope.report.export.files import write_figure
from arithmoscope.store.atomic import write_atomically
from arithmoscope.studies.calls import call_by_names, read_datasets, without_networks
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
    if figure := exhibit.figure:
        draw = partial(draw_figure, load_module(figure.module), figure.settings, datasets)
        yield from write_figure(draw, stem, width, style)
    if table := exhibit.table:
        its_datasets = {name: datasets[name] for name in table.reads}
        rows = call_by_names(load_module(table.module).tabulate, table.settings, its_datasets)
        texts = {".tex": tables.as_latex(rows)} | ({} if figure else {".csv": tables.as_csv(rows)})
    for suffix, text in texts.items():
        write_atomically(stem.with_suffix(suffix), text)
        yield f"Wrote {stem.with_suffix(suffix)}"
