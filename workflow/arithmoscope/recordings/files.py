"""The named arrays in a file, or in whatever holds them in memory. No reader runs code from a file."""

import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import ml_dtypes  # importing it is also what lets safetensors read bfloat16 into NumPy
import numpy as np
import safetensors.numpy
import xarray as xr

from arithmoscope.errors import UserError
from arithmoscope.recordings.limits import MOST_BYTES
from arithmoscope.store import torch_file
from arithmoscope.store.provenance import KEY

DEEPEST = 8  # a pickle can hold a list that holds itself
MOST_ITEMS = 100_000


class SavedArray(NamedTuple):
    """An array, and the names of its axes if it came with any."""

    values: np.ndarray
    dims: tuple[str, ...] = ()

    @property
    def real(self) -> bool:
        return self.values.dtype.kind == "f" or self.values.dtype == ml_dtypes.bfloat16


def read_arrays(path: Path) -> dict[str, SavedArray]:
    """A lone array is named after its file."""
    check_file(path)
    try:
        content = READERS[path.suffix.lower()](path)
    except UserError as error:
        if "code is never run" in str(error):
            raise UserError(f"{error} For activations, save a plain dict of tensors.") from None
        raise
    except Exception as error:  # each library has its own ways of failing on a damaged file
        if "pickle" in str(error) or "Python objects" in str(error):
            raise UserError(
                f"{path} is not plain arrays of numbers. It may be a pickle, and code is never run from a "
                "file. Save each array under its own name: np.savez(path, pre=…, logits=…)."
            ) from None
        raise UserError(f"{path} is damaged, or is not a {path.suffix} file: {error}") from None
    return named_arrays(content, path.stem)


def check_file(path: Path) -> None:
    if not path.is_file():
        raise UserError(
            f"{path} is a folder: name one file in it." if path.is_dir() else f"There is no file {path}."
        )
    if path.suffix.lower() not in READERS:
        raise UserError(
            f"Cannot tell the format of {path}: its name must end in one of {', '.join(READERS)}."
        )
    _check_size(path, path.stat().st_size)


def named_arrays(content: Any, lone_name: str) -> dict[str, SavedArray]:
    """The arrays in nested dicts and lists, named by their place, as in `cache.blocks.0.mlp.hook_pre`."""
    found = {}
    for count, (place, item) in enumerate(_items(content, ())):
        if count > MOST_ITEMS:
            raise UserError(
                f"{lone_name} holds over {MOST_ITEMS:,} items. Give arrays, not lists of numbers."
            )
        if hasattr(item, "shape"):
            found[".".join(place) or lone_name] = _as_saved_array(item)
    return found


def _items(content: Any, place: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    yield place, content
    if hasattr(content, "_asdict"):
        content = content._asdict()
    if len(place) < DEEPEST and (hasattr(content, "items") or isinstance(content, list | tuple)):
        for key, item in content.items() if hasattr(content, "items") else enumerate(content):
            yield from _items(item, (*place, str(key)))


def _as_saved_array(array: Any) -> SavedArray:
    if isinstance(array, xr.DataArray):
        in_order = array.sortby([name for name in ("a", "b") if name in array.indexes] or [])
        return SavedArray(in_order.values, tuple(map(str, array.dims)))
    if hasattr(array, "detach"):  # PyTorch's, of which NumPy cannot take every type
        array = (array.float() if array.is_floating_point() else array).detach().cpu()
    values = np.asarray(array)
    # NumPy's own format has no name for bfloat16, and stores it as two raw bytes.
    return SavedArray(values.view(ml_dtypes.bfloat16) if values.dtype == np.dtype("V2") else values)


def _check_size(path: Path, size: int) -> None:
    if size > MOST_BYTES:
        raise UserError(
            f"{path} holds {size:,} bytes, past the limit of {MOST_BYTES:,}. "
            "Save only the pre-activations and logits, at the last position."
        )


def _npy(path: Path) -> Any:
    return np.load(path, mmap_mode="r", allow_pickle=False)


def _npz(path: Path) -> Any:
    with zipfile.ZipFile(path) as archive:
        _check_size(path, sum(member.file_size for member in archive.infolist()))
    with np.load(path, allow_pickle=False) as file:
        return dict(file)


def _netcdf(path: Path) -> Any:
    with xr.open_dataset(path.absolute(), engine="netcdf4", create_default_indexes=False) as lazy:
        if KEY in lazy.attrs:
            raise UserError(f"{path} holds arithmoscope's results, not activations. Open it with xarray.")
        _check_size(path, lazy.nbytes)
    return xr.load_dataset(path.absolute(), engine="netcdf4").reset_coords()


READERS: dict[str, Callable[[Path], Any]] = {
    ".npy": _npy,
    ".npz": _npz,
    ".safetensors": safetensors.numpy.load_file,
    ".pt": torch_file.read,
    ".pth": torch_file.read,
    ".nc": _netcdf,
}
