"""Labelled datasets in NetCDF files."""

import errno
from pathlib import Path

import xarray as xr

from arithmoscope.store.atomic import atomic_path
from arithmoscope.store.provenance import KEY, Provenance, decode, unreadable

_WORTH_COMPRESSING = 16_384


def write_dataset(path: Path, dataset: xr.Dataset, provenance: Provenance) -> None:
    unnamed = [str(name) for name, variable in dataset.data_vars.items() if "long_name" not in variable.attrs]
    if unnamed:
        raise ValueError(
            f"Every variable needs a long_name, and {', '.join(unnamed)} in {path.name} has none."
        )
    encoding = {
        name: {"zlib": True, "complevel": 1}
        for name, variable in dataset.data_vars.items()
        if variable.dtype.kind in "fiub" and variable.nbytes > _WORTH_COMPRESSING
    }
    stamped = dataset.drop_encoding().assign_attrs({KEY: provenance.encode()})
    with atomic_path(path) as scratch:
        try:
            stamped.to_netcdf(scratch, engine="netcdf4", encoding=encoding)
        except RuntimeError as error:  # how the HDF5 library reports a full disk
            raise OSError(errno.EIO, str(error)) from None


def read_dataset(path: Path) -> xr.Dataset:
    try:
        dataset = xr.load_dataset(path, engine="netcdf4")
    except (OSError, RuntimeError):
        raise unreadable(path, "is missing, cut short, or not a NetCDF file") from None
    decode(dataset.attrs.get(KEY), path)
    return dataset
