"""What `inspect`, `track`, `compare` and `numbers` return: in words, as JSON, and as a page."""

import os
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import xarray as xr

from arithmoscope.errors import UserError

# Each kind of result, by a variable that only it has, and the package that presents it.
KINDS = {
    "helix_r2": "inspection.numbers",
    "same_algorithm": "inspection.comparison",
    "circuit_formed": "inspection.tracking",
    "modulus": "inspection",
}
OF_ONE_MODEL = ("inspection", "tracking", "numbers")
WRITTEN = (*OF_ONE_MODEL, "comparison")  # the stems of the datasets that --out writes


class Lines(str):
    """Text that a notebook displays as it would be printed, and not as one quoted line."""

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        printer.text(self)


def summary(result: xr.Dataset) -> str:
    """What the command that gives this result prints. Warnings come first."""
    return Lines(presenter(result, "summary").summary(result))


def as_json(result: xr.Dataset) -> dict[str, Any]:
    """The object that its `--json` prints, with None for what the input cannot give."""
    return presenter(result, "json_object").as_json(result)


def write_page(result: xr.Dataset, folder: str | os.PathLike[str]) -> Path:
    """Write the dataset, the JSON, the figures and a page, as `--out` does. It returns the page's path."""
    from arithmoscope.inspection.page import write_folder  # Matplotlib is slow to load

    page = presenter(result, "contents").page_of(result)
    return write_folder(result, as_json(result), page, Path(folder).expanduser())


def written_datasets(folder: Path, stems: Sequence[str] = WRITTEN) -> list[Path]:
    """List the datasets that `--out` wrote into a folder."""
    return [file for stem in stems if (file := folder / f"{stem}.nc").is_file()]


def presenter(result: xr.Dataset, name: str) -> ModuleType:
    """Import the module of this name that presents a result of this kind."""
    for variable, package in KINDS.items():
        if isinstance(result, xr.Dataset) and variable in result:
            return import_module(f"arithmoscope.{package}.{name}")
    raise UserError("This is no result of inspect, track, compare or numbers.")
