"""Exporting the figures of a folder that `inspect`, `track`, `compare` or `numbers` wrote."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from arithmoscope.errors import UserError
from arithmoscope.inspection.plotting import NothingToShow, draw_named, figures_of
from arithmoscope.inspection.presentation import presenter, written_datasets
from arithmoscope.report.export.files import write_figure
from arithmoscope.store.datasets import read_dataset
from arithmoscope.store.records import read_provenance


def written_result(name: str) -> tuple[Path, str | None] | None:
    """Read a name as FOLDER or FOLDER/FIGURE, and give its dataset's file and that figure."""
    path = Path(name).expanduser()
    places = [(path, None), (path.parent, path.stem)] if len(path.parts) > 1 or path.exists() else []
    for folder, figure in places:
        if files := written_datasets(folder):
            return files[0], None if figure == files[0].stem else figure
    return None


def export_result(
    file: Path, figure: str | None, folder: Path, width: float | None, style: str | None
) -> Iterator[str]:
    """Write one figure, or all of the page's, and yield a line for each file and any warning."""
    result = read_dataset(file)
    is_written = False
    for name in [figure] if figure else figures_of(result):
        draw = partial(draw_named, {result.attrs["source"]: result}, name)
        try:
            yield from write_figure(draw, folder / f"{file.resolve().parent.name}_{name}", width, style)
            is_written = True
        except NothingToShow:
            if figure:
                raise
    if not is_written:
        raise UserError(f"{file} has nothing to draw.")


def result_methods(file: Path) -> str:
    """Say what measured a result. How its model was trained is not known."""
    result = read_dataset(file)
    command = presenter(result, "contents").page_of(result).command
    version = read_provenance(file).libraries["arithmoscope"]
    return f"We measured {result.attrs['source']} with the command “{command}” of arithmoscope {version}."
