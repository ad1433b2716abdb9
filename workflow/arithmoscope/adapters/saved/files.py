"""The named arrays in a file, or in whatever holds them in memory. No reader runs code from a file."""

import math
import pickle
import sys
import zipfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import IO, Any, NamedTuple

import ml_dtypes
import numpy as np
import safetensors

from arithmoscope.errors import UserError
from arithmoscope.recordings.limits import MOST_BYTES
from arithmoscope.store import torch_file
from arithmoscope.store.provenance import KEY

DEEPEST = 8  # a pickle can hold a list that holds itself
MOST_ITEMS = 100_000
MOST_LISTED = 2**26  # numbers in nested lists, which in a pickle can all be one list
SAFETENSORS_TYPES: dict[str, Any] = {
    **{f"{kind}{8 * size}": f"<{kind.lower()}{size}" for kind in "FIU" for size in (1, 2, 4, 8)},
    **{
        "BOOL": bool,
        "BF16": ml_dtypes.bfloat16,
        "F8_E4M3": ml_dtypes.float8_e4m3fn,
        "F8_E5M2": ml_dtypes.float8_e5m2,
    },
}


class SavedArray(NamedTuple):
    """An array, and the names of its axes if it came with any."""

    values: np.ndarray
    dims: tuple[str, ...] = ()

    @property
    def real(self) -> bool:
        return self.values.dtype.kind == "f" or self.values.dtype == ml_dtypes.bfloat16


class NamedArrays(dict[str, SavedArray]):
    """Arrays by name, with what else is known of their source.

    Attributes:
        unread: The type of each thing that could not be read as an array, by its name.
        is_ordered: Whether the arrays are in the order in which they were saved.
    """

    unread: Mapping[str, str] = {}
    is_ordered = True


def read_arrays(path: Path) -> NamedArrays:
    """The arrays in a file, by name. A lone array is named after its file."""
    return file_arrays(path, read_content(path))


def read_content(path: Path) -> Any:
    """The file's nested dicts and lists. Whatever is not plain data is skipped unread."""
    check_file(path)
    try:
        return READERS[path.suffix.lower()](path)
    except UserError:
        raise
    except Exception as error:  # each library has its own ways of failing on a damaged file
        raise UserError(f"{path} is damaged, or is not a {path.suffix} file: {error}") from None


def file_arrays(path: Path, content: Any) -> NamedArrays:
    """The arrays in what was read from a file. It is refused if it is too large, or holds only objects."""
    items = [item for _, item in _items(content, path.stem)]
    tensors = [item for item in items if isinstance(item, torch_file.StoredTensor)]
    _check_size(path, 4 * sum(math.prod(tensor.shape) for tensor in tensors))
    arrays = named_arrays(content, path.stem)
    arrays.is_ordered = path.suffix.lower() != ".safetensors"
    skipped = [*arrays.unread.values()]
    has_usable_array = any(
        saved.values.ndim >= 2 or saved.values.dtype.kind != "f" for saved in arrays.values()
    )
    if skipped and not has_usable_array:
        raise UserError(
            f"{path} holds a {skipped[0]} and no arrays, and code is never run from a file. Save a plain "
            "dict of tensors: the model's state_dict(), or its activations, as in np.savez(path, pre=…)."
        )
    return arrays


def check_file(path: Path) -> None:
    """Refuse a file that is missing, of an unknown format, or too large."""
    if not path.is_file():
        raise UserError(
            f"{path} is a folder: name one file in it." if path.is_dir() else f"There is no file {path}."
        )
    if path.suffix.lower() not in READERS:
        raise UserError(
            f"Cannot tell the format of {path}: its name must end in one of {', '.join(READERS)}."
        )
    if READERS[path.suffix.lower()] is not _torch:  # which reads a tensor at a time
        _check_size(path, path.stat().st_size)


def named_arrays(content: Any, lone_name: str) -> NamedArrays:
    """The arrays in nested dicts and lists, named by their place, as in `cache.blocks.0.mlp.hook_pre`."""
    items = dict(_items(content, lone_name))
    arrays = NamedArrays(
        {place: _as_saved_array(item) for place, item in items.items() if hasattr(item, "shape")}
    )
    arrays.unread = {
        place: item.name for place, item in items.items() if isinstance(item, torch_file.Skipped)
    }
    return arrays


def _items(content: Any, lone_name: str) -> Iterator[tuple[str, Any]]:
    """Each thing that is no container, by its place. A list of numbers is one array."""
    waiting: list[tuple[tuple[str, ...], Any]] = [((), content)]
    for _ in range(MOST_ITEMS):
        if not waiting:
            return
        place, item = waiting.pop()
        item = item._asdict() if hasattr(item, "_asdict") else item
        if isinstance(item, list | tuple) and (numbers := _as_numbers(item)) is not None:
            item = numbers
        if not (isinstance(item, list | tuple) or hasattr(item, "items")):
            yield ".".join(place) or lone_name, item
        elif len(place) < DEEPEST:
            inner = item.items() if hasattr(item, "items") else enumerate(item)
            waiting += reversed([((*place, str(key)), child) for key, child in inner])
    raise UserError(f"{lone_name} holds over {MOST_ITEMS:,} items. Give a few arrays, not many small ones.")


def _as_numbers(items: list[Any] | tuple[Any, ...]) -> np.ndarray | None:
    """A list as an array, or None unless it holds numbers, or even lists of them.

    A curve of single tensors is passed over as an empty array.
    """
    first: Any = items
    shape: list[int] = []
    while isinstance(first, list | tuple) and first and len(shape) < DEEPEST:
        shape.append(len(first))
        first = first[0]
    if getattr(first, "shape", None) == () and not isinstance(first, np.generic) and len(shape) == 1:
        return np.empty(0)
    if not isinstance(first, int | float | np.number | np.bool_) or math.prod(shape) > MOST_LISTED:
        return None
    try:
        values = np.array(items)
    except (ValueError, TypeError):  # ragged, or mixed with other things
        return np.empty(0) if len(items) > DEEPEST else None
    if values.dtype.kind in "biuf":
        return values
    return np.empty(0) if len(items) > DEEPEST else None


def _as_saved_array(array: Any) -> SavedArray:
    if (xr := sys.modules.get("xarray")) and isinstance(array, xr.DataArray):
        in_order = array.sortby([name for name in ("a", "b") if name in array.indexes] or [])
        return SavedArray(in_order.values, tuple(map(str, array.dims)))
    if hasattr(array, "detach"):  # PyTorch's, of which NumPy cannot take every type
        array = array.detach().cpu()
        array = array.float() if array.is_floating_point() else array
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
    with path.open("rb") as file:
        if file.peek(1).startswith(pickle.PROTO) or _holds_objects(file):
            return _PickledObject()
    return np.load(path, mmap_mode="r", allow_pickle=False)


def _npz(path: Path) -> Any:
    with zipfile.ZipFile(path) as archive:
        _check_size(path, sum(member.file_size for member in archive.infolist()))
        names = [name for name in archive.namelist() if name.endswith(".npy")]
        return {name.removesuffix(".npy"): _member(archive, name) for name in names}


def _member(archive: zipfile.ZipFile, name: str) -> Any:
    with archive.open(name) as file:
        if _holds_objects(file):
            return _PickledObject()
        file.seek(0)
        return np.lib.format.read_array(file, allow_pickle=False)


def _holds_objects(file: IO[bytes]) -> bool:
    npy = np.lib.format
    read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
    return read_header(file)[2].hasobject


def _safetensors(path: Path) -> Any:
    """Read the bytes ourselves, since the library's own way to NumPy lacks the small types of float."""
    arrays: dict[str, Any] = {}
    for name, tensor in sorted(safetensors.deserialize(path.read_bytes())):
        if tensor["dtype"] not in SAFETENSORS_TYPES:
            raise UserError(f"In {path}, {name} is of the type {tensor['dtype']}, which cannot be measured.")
        values = np.frombuffer(tensor["data"], SAFETENSORS_TYPES[tensor["dtype"]]).reshape(tensor["shape"])
        arrays[name] = values.astype(np.float32) if tensor["dtype"].startswith("F8") else values
    return arrays


class _PickledObject(torch_file.Skipped):
    name = "pickled object"


def _torch(path: Path) -> Any:
    return torch_file.read(path, lazy=True)


def _netcdf(path: Path) -> Any:
    import xarray as xr  # which takes longer to load than most files take to read or refuse

    with xr.open_dataset(path.absolute(), engine="netcdf4", create_default_indexes=False) as lazy:
        if KEY in lazy.attrs:
            raise UserError(f"{path} holds arithmoscope's results, not activations. Open it with xarray.")
        _check_size(path, lazy.nbytes)
    return xr.load_dataset(path.absolute(), engine="netcdf4").reset_coords()


READERS: dict[str, Callable[[Path], Any]] = {
    ".npy": _npy,
    ".npz": _npz,
    ".safetensors": _safetensors,
    ".pt": _torch,
    ".pth": _torch,
    ".ckpt": _torch,
    ".bin": _torch,
    ".nc": _netcdf,
}
