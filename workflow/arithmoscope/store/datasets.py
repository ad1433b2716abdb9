"""Labelled datasets in NetCDF files."""

import errno
from pathlib import Path

import xarray as xr

from arithmoscope.store.atomic import atomic_path
from arithmoscope.store.provenance import KEY, Provenance, unreadable
from arithmoscope.store.seals import read_sealed, seal_of

_WORTH_COMPRESSING = 16_384
_HEADER_BYTES = 2**20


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
        except (OSError, RuntimeError) as error:
            # HDF5 reports a full disk as "Permission denied" or "HDF error". A plain write gives the cause.
            scratch.write_bytes(bytes(dataset.nbytes + _HEADER_BYTES))
            raise OSError(errno.EIO, str(error)) from None
        seal = seal_of(scratch.read_bytes())
        with scratch.open("ab") as file:
            file.write(seal)


def read_dataset(path: Path) -> xr.Dataset:
    """Read a dataset. HDF5 is given the bytes that were checked, so it needs no lock on the file."""
    import netCDF4

    content, _ = read_sealed(path)
    try:
        return xr.load_dataset(xr.backends.NetCDF4DataStore(netCDF4.Dataset("dataset", memory=content)))
    except (OSError, RuntimeError):
        raise unreadable(path, "is cut short, or is not a NetCDF file") from None
