"""Reads PyTorch's zip-format `.pt` files into NumPy, without PyTorch and without running code from the file.

Such a file is a pickle beside raw storages. A pickle can call whatever it can name, so for the few things
that tensors, arrays and dictionaries are made of it gets stand-ins of ours, and for anything else a
`Skipped`, which does nothing.
"""

import io
import math
import pickle
import pickletools
import struct
import zipfile
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import ml_dtypes
import numpy as np

from arithmoscope.errors import UserError
from arithmoscope.store.pickled_arrays import array_stand_in

MAX_BYTES = 2**31

_ELEMENT_TYPES: dict[str, Any] = {
    **{"DoubleStorage": "f8", "FloatStorage": "f4", "HalfStorage": "f2", "BoolStorage": "b1"},
    **{
        "LongStorage": "i8",
        "IntStorage": "i4",
        "ShortStorage": "i2",
        "CharStorage": "i1",
        "ByteStorage": "u1",
    },
    **{"uint16": "u2", "uint32": "u4", "uint64": "u8", "BFloat16Storage": ml_dtypes.bfloat16},
    **{
        name: getattr(ml_dtypes, name)
        for name in ("float8_e4m3fn", "float8_e4m3fnuz", "float8_e5m2", "float8_e5m2fnuz")
    },
}
_LEGACY_MAGIC = (0x1950A86A20F9469CFC6C).to_bytes(10, "little")


class _Refused(Exception):
    """The rest of a sentence that starts with the file's name."""


class _StorageType(NamedTuple):
    name: str


class Skipped:
    """A stand-in for an object that is no array, such as a config.

    It takes whatever the pickle gives it, and keeps only the object's `state`, which is plain data.
    """

    name = ""
    state: object = None

    def __init__(self, *_: object, **__: object) -> None: ...

    def __setstate__(self, state: object) -> None:
        self.state = state

    def __setitem__(self, *_: object) -> None: ...

    def append(self, _: object) -> None: ...

    def __call__(self, *_: object) -> "Skipped":
        return self


@dataclass
class StoredTensor:
    """A tensor that is read from its file when NumPy asks for it, so that a run's checkpoints need not all be
    held.
    """

    shape: tuple[int, ...]
    load: Callable[[], np.ndarray]

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        return np.asarray(self.load(), dtype)


def read(path: str | Path, max_bytes: int = MAX_BYTES, lazy: bool = False) -> Any:
    """What `torch.save` wrote, with NumPy arrays for its tensors, or with `lazy` a `StoredTensor` each.

    bfloat16 and float8 become float32. The tensors that are read at once may not exceed `max_bytes` together.
    """
    with _as_user_errors(path):
        with open(path, "rb") as file:
            _check_format(file.read(32))
        return _unpickle(zipfile.ZipFile(path), max_bytes, lazy)


@contextmanager
def _as_user_errors(path: object) -> Iterator[None]:
    try:
        yield
    except _Refused as refusal:
        raise UserError(f"{path} {refusal}") from None
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror or error}.") from error
    except Exception as error:  # a damaged zip or pickle can raise nearly anything
        raise UserError(f"{path} is truncated or damaged ({type(error).__name__}: {error}).") from error


def _check_format(head: bytes) -> None:
    if _LEGACY_MAGIC in head:
        raise _Refused(
            "is in the format of PyTorch before 1.6. Load it in a newer PyTorch and save it again."
        )
    if not head.startswith(b"PK"):
        raise _Refused("is not a PyTorch file: torch.save writes a zip archive.")


def _unpickle(archive: zipfile.ZipFile, max_bytes: int, lazy: bool) -> Any:
    _check_size((max if lazy else sum)([0, *(member.file_size for member in archive.infolist())]), max_bytes)
    names = [name for name in archive.namelist() if name.partition("/")[2] == "data.pkl"]
    if len(names) != 1:
        raise _Refused("is a zip archive, but not one that torch.save wrote: it has no single data.pkl.")
    pickled = _member(archive, names[0])
    for opcode, argument, _ in pickletools.genops(pickled):
        # The unpickler allocates a table as long as the largest index that it is given.
        if opcode.name.endswith("PUT") and isinstance(argument, int) and argument > len(pickled):
            raise ValueError(f"an index of {argument} in a pickle of {len(pickled)} bytes")
    return _Unpickler(pickled, archive, names[0].removesuffix("data.pkl"), max_bytes, lazy).load()


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    """Read a member. PyTorch can be told to write no checksums, which `zipfile` would take for damage."""
    member = archive.getinfo(name)
    if member.CRC or member.compress_type != zipfile.ZIP_STORED:
        return archive.read(member)
    with open(str(archive.filename), "rb") as file:
        file.seek(member.header_offset)
        name_length, extra_length = struct.unpack("<26xHH", file.read(30))
        file.seek(name_length + extra_length, io.SEEK_CUR)
        return file.read(member.file_size)


def _check_size(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise _Refused(f"would unpack to {size:,} bytes or more, over the limit of {max_bytes:,}.")


def _as_type(stored: Any, kind: Any) -> Any:
    """Describe a storage of bytes as one of another type."""
    if not isinstance(kind, _StorageType):
        return kind()
    _, key, length = stored
    return kind.name, key, length // np.dtype(_ELEMENT_TYPES[kind.name]).itemsize


class _Unpickler(pickle.Unpickler):
    def __init__(
        self, pickled: bytes, archive: zipfile.ZipFile, folder: str, max_bytes: int, lazy: bool
    ) -> None:
        super().__init__(io.BytesIO(pickled))
        self.archive, self.folder, self.max_bytes, self.lazy = archive, folder, max_bytes, lazy
        self.tensor_bytes = 0
        self.storage = lru_cache(1)(self._storage)  # views of one storage lie side by side
        big_endian = (
            f"{folder}byteorder" in archive.namelist() and _member(archive, f"{folder}byteorder") == b"big"
        )
        self.byte_order = ">" if big_endian else "<"

    def find_class(self, module: str, name: str) -> Any:
        # Functions are made afresh, because a pickle can set attributes on whatever it is given.
        match module, name:
            case "collections", "OrderedDict":
                return lambda items=(): OrderedDict(items)
            case "torch._utils", "_rebuild_tensor_v2":
                return lambda storage, offset, shape, strides, *_: self._tensor(
                    storage, offset, shape, strides
                )
            case "torch._utils", "_rebuild_tensor_v3":  # whose storage is bytes, of a type that comes last
                return lambda storage, offset, shape, strides, _, __, kind, *___: self._tensor(
                    _as_type(storage, kind), offset, shape, strides
                )
            case "torch._tensor", "_rebuild_from_type_v2":  # a tensor with attributes, or of a subclass
                return lambda rebuild, _, arguments, __: rebuild(*arguments)
            case "torch.storage", "UntypedStorage":
                return _StorageType("ByteStorage")
            case "torch._utils", "_rebuild_parameter" | "_rebuild_parameter_with_state":
                return lambda tensor, *_: tensor
            case "torch", "Size":
                return lambda shape: tuple(shape)
            case "torch", _ if name in _ELEMENT_TYPES:
                return _StorageType(name)
            case "collections", "defaultdict":
                return lambda *_: {}
        return array_stand_in(module, name) or type("Skipped", (Skipped,), {"name": f"{module}.{name}"})

    def persistent_load(self, pid: Any) -> Any:
        _, kind, key, _device, length = pid
        return (kind.name, key, length) if isinstance(kind, _StorageType) else kind()

    def _storage(self, kind: str, key: str, length: int) -> np.ndarray:
        element = np.dtype(_ELEMENT_TYPES[kind])
        values = np.frombuffer(
            _member(self.archive, f"{self.folder}data/{key}"), f"{self.byte_order}u{element.itemsize}"
        )
        if len(values) != length:
            raise ValueError(f"storage {key} has {len(values)} of its {length} elements")
        values = values.astype(f"=u{element.itemsize}", copy=False).view(element)
        return values if isinstance(_ELEMENT_TYPES[kind], str) else values.astype(np.float32)

    def _tensor(self, stored: Any, offset: int, shape: tuple[int, ...], strides: tuple[int, ...]) -> Any:
        if isinstance(stored, Skipped):  # of a type such as complex
            return stored
        if not all(isinstance(number, int) and number >= 0 for number in (offset, *shape, *strides)):
            raise ValueError("a tensor's offset, shape or strides are not natural numbers")
        kind, _, length = stored
        size = np.dtype(_ELEMENT_TYPES[kind]).itemsize if isinstance(_ELEMENT_TYPES[kind], str) else 4
        # A stride of 0 makes a huge tensor of a tiny storage.
        self.tensor_bytes = math.prod(shape) * size + self.tensor_bytes * (not self.lazy)
        _check_size(self.tensor_bytes, self.max_bytes)
        if (
            0 not in shape
            and offset + sum((n - 1) * step for n, step in zip(shape, strides, strict=True)) >= length
        ):
            raise ValueError(f"a tensor of shape {shape} reaches past the end of its storage")

        def load() -> np.ndarray:
            storage = self.storage(*stored)
            if 0 in shape:
                return np.empty(shape, storage.dtype)
            return np.ndarray(
                shape, storage.dtype, storage, offset * size, [step * size for step in strides]
            ).copy()

        return (
            StoredTensor(tuple(shape), _as_user_errors(self.archive.filename)(load)) if self.lazy else load()
        )
