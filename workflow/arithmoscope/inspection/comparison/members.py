"""Whatever stands for one side of a comparison, as the JSON objects of its networks' inspections."""

import glob
import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import xarray as xr

from arithmoscope.adapters.saved.files import READERS
from arithmoscope.errors import UserError
from arithmoscope.inspection.api import inspect
from arithmoscope.inspection.numbers.json_object import as_inspection
from arithmoscope.inspection.presentation import OF_ONE_MODEL, as_json, written_datasets
from arithmoscope.inspection.tracking.file_names import IRRELEVANT, steps_in_names


def named_paths(arguments: Sequence[str]) -> dict[str, str]:
    """Name each of a command's sources: by what precedes an `=`, or else by its file or its path."""
    pairs = [
        argument.split("=", 1) if "=" in argument and not glob.glob(argument) else ["", argument]
        for argument in arguments
    ]
    stems = [Path(path).stem for _, path in pairs]
    names = [
        name or (stem if stems.count(stem) == 1 and stem != "*" else path)
        for (name, path), stem in zip(pairs, stems, strict=True)
    ]
    if len({*names}) < len(names):
        raise UserError("Two sources have one name. Give each its own, as in first=a.pt second=b.pt.")
    return {name: path for name, (_, path) in zip(names, pairs, strict=True)}


def members_of(group: Any) -> list[Any]:
    """List a group's networks: the items of a list, the files of a folder or a pattern, or the one thing."""
    if isinstance(group, list | tuple):
        return [member for item in group for member in members_of(item)]
    if not isinstance(group, str | os.PathLike):
        return [group]
    path = Path(group).expanduser()
    if written := written_datasets(path, OF_ONE_MODEL):
        return written[:1]
    if path.is_file():
        return [path]
    found = [*path.iterdir()] if path.is_dir() else [*map(Path, glob.glob(str(path)))]
    files = sorted(_model_files(found))
    if not files:
        raise UserError(f"There is no model's file in {path}." if found else f"There is no file {path}.")
    if all(re.search("step|epoch|checkpoint", file.stem) and "seed" not in file.stem for file in files):
        steps = steps_in_names([file.stem for file in files])
        return [max(zip(files, steps, strict=True), key=lambda pair: pair[1] or 0)[0]]
    return files


def inspection_of(member: Any, options: Mapping[str, Any]) -> dict[str, Any]:
    """Give a network's object of `inspect --json`. That of a run is of its last checkpoint."""
    if isinstance(member, Path) and member.suffix == ".nc" and member.stem in OF_ONE_MODEL:
        member = xr.load_dataset(member)
    elif hasattr(member, "curves"):  # what `train` returns
        member = inspect(member.network, **{"gradients": False, **options, "task": member.task})
    elif not (isinstance(member, xr.Dataset) and "accuracy" in member):
        member = inspect(member, **{"gradients": False, **options})
    if "inspection" in member:
        return json.loads(member.inspection.values[-1])
    return as_inspection(member) if "helix_r2" in member else as_json(member)


def _model_files(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        if path.is_dir():
            yield from written_datasets(path, OF_ONE_MODEL)
        elif path.suffix.lower() in READERS and not IRRELEVANT.search(path.name):
            yield path
