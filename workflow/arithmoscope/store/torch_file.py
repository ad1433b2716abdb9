"""Reads PyTorch's zip-format `.pt` files into NumPy, without PyTorch and without running code from the file.

Such a file is a pickle beside raw storages. A pickle can call whatever it can name, so this one may name only
the few things that tensors and dictionaries are made of, and it gets stand-ins of ours for those.
"""

import io
import math
import pickle
import pickletools
import zipfile
from collections import OrderedDict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from arithmoscope.errors import UserError

MAX_BYTES = 2**31

_ELEMENT_TYPES = {
    "DoubleStorage": "f8",
    "FloatStorage": "f4",
    "HalfStorage": "f2",
    "BFloat16Storage": "u2",  # NumPy has no such type: `_storage` widens the bits to float32
    "LongStorage": "i8",
    "IntStorage": "i4",
    "ShortStorage": "i2",
    "CharStorage": "i1",
    "ByteStorage": "u1",
    "BoolStorage": "b1",
}
_LEGACY_MAGIC = (0x1950A86A20F9469CFC6C).to_bytes(10, "little")


class _Refused(Exception):
    """The rest of a sentence that starts with the file's name."""


class _StorageType(NamedTuple):
    name: str


def read(path: str | Path, max_bytes: int = MAX_BYTES) -> Any:
    """What `torch.save` wrote, with NumPy arrays for its tensors; bfloat16 becomes float32.

    Neither the unpacked file nor its tensors together may exceed `max_bytes`.
    """
    try:
        with open(path, "rb") as file:
            _check_format(file.read(32))
            with zipfile.ZipFile(file) as archive:
                return _unpickle(archive, max_bytes)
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


def _unpickle(archive: zipfile.ZipFile, max_bytes: int) -> Any:
    _check_size(sum(member.file_size for member in archive.infolist()), max_bytes)
    names = [name for name in archive.namelist() if name.partition("/")[2] == "data.pkl"]
    if len(names) != 1:
        raise _Refused("is a zip archive, but not one that torch.save wrote: it has no single data.pkl.")
    pickled = archive.read(names[0])
    for opcode, argument, _ in pickletools.genops(pickled):
        # The unpickler allocates a table as long as the largest index that it is given.
        if opcode.name.endswith("PUT") and isinstance(argument, int) and argument > len(pickled):
            raise ValueError(f"an index of {argument} in a pickle of {len(pickled)} bytes")
    return _Unpickler(pickled, archive, names[0].removesuffix("data.pkl"), max_bytes).load()


def _check_size(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise _Refused(f"would unpack to {size:,} bytes or more, over the limit of {max_bytes:,}.")


class _Unpickler(pickle.Unpickler):
    def __init__(self, pickled: bytes, archive: zipfile.ZipFile, folder: str, max_bytes: int) -> None:
        super().__init__(io.BytesIO(pickled))
        self.archive, self.folder, self.max_bytes = archive, folder, max_bytes
        self.tensor_bytes = 0
        self.storages: dict[tuple[str, str], np.ndarray] = {}
        big_endian = (
            f"{folder}byteorder" in archive.namelist() and archive.read(f"{folder}byteorder") == b"big"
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
            case "torch._utils", "_rebuild_parameter" | "_rebuild_parameter_with_state":
                return lambda tensor, *_: tensor
            case "torch", "Size":
                return lambda shape: tuple(shape)
            case "torch", _ if name in _ELEMENT_TYPES:
                return _StorageType(name)
        raise _Refused(
            f"refers to {module}.{name}, and code is never run from a file. "
            "Save only real-valued tensors: torch.save(model.state_dict(), path)."
        )

    def persistent_load(self, pid: Any) -> np.ndarray:
        _, kind, key, _device, length = pid
        if (kind.name, key) not in self.storages:
            self.storages[kind.name, key] = self._storage(kind.name, key, length)
        return self.storages[kind.name, key]

    def _storage(self, kind: str, key: str, length: int) -> np.ndarray:
        element = np.dtype(self.byte_order + _ELEMENT_TYPES[kind])
        values = np.frombuffer(self.archive.read(f"{self.folder}data/{key}"), element)
        if len(values) != length:
            raise ValueError(f"storage {key} has {len(values)} of its {length} elements")
        if kind == "BFloat16Storage":
            return (values.astype(np.uint32) << 16).view(np.float32)
        return values.astype(element.newbyteorder("="), copy=False)

    def _tensor(
        self, storage: np.ndarray, offset: int, shape: tuple[int, ...], strides: tuple[int, ...]
    ) -> np.ndarray:
        if not all(isinstance(number, int) and number >= 0 for number in (offset, *shape, *strides)):
            raise ValueError("a tensor's offset, shape or strides are not natural numbers")
        size = storage.itemsize
        self.tensor_bytes += math.prod(shape) * size  # a stride of 0 makes a huge tensor of a tiny storage
        _check_size(self.tensor_bytes, self.max_bytes)
        if 0 in shape:
            return np.empty(shape, storage.dtype)
        if offset + sum((n - 1) * step for n, step in zip(shape, strides, strict=True)) >= storage.size:
            raise ValueError(f"a tensor of shape {shape} reaches past the end of its storage")
        return np.ndarray(
            shape, storage.dtype, storage, offset * size, [step * size for step in strides]
        ).copy()
