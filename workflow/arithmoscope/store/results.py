"""A run's datasets, by name."""

import os
from pathlib import Path

import xarray as xr

from arithmoscope.errors import UserError
from arithmoscope.store.datasets import read_dataset


def load_results(folder: str | os.PathLike[str], name: str) -> xr.Dataset:
    """A dataset of the run in `folder`, such as `load_results("results/quick", "modular/geometry")`."""
    datasets = Path(folder).expanduser() / "datasets"
    if not datasets.is_dir():
        raise UserError(f"{folder} has no datasets/. Give the folder of one scale, such as results/quick.")
    if not (path := datasets / f"{name.removesuffix('.nc')}.nc").is_file():
        known = sorted(f"{found.parent.name}/{found.stem}" for found in datasets.glob("*/*.nc"))
        raise UserError(f"{folder} has no dataset {name}. It has: {', '.join(known) or 'none yet'}.")
    return read_dataset(path)
