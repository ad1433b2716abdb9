"""Writes files laid out as `torch.save` lays them out, without PyTorch."""

import pickle
import zipfile
from dataclasses import dataclass

import numpy as np

STORAGES = {
    "float64": "DoubleStorage",
    "float32": "FloatStorage",
    "float16": "HalfStorage",
    "uint16": "BFloat16Storage",
    "int64": "LongStorage",
    "int32": "IntStorage",
    "int16": "ShortStorage",
    "int8": "CharStorage",
    "uint8": "ByteStorage",
    "bool": "BoolStorage",
}


@dataclass
class View:
    """A tensor as PyTorch stores it. The offset and strides count elements."""

    storage: np.ndarray
    offset: int
    shape: tuple
    strides: tuple


@dataclass
class Call:
    """A pickled call of `module.name(*arguments)`."""

    module: str
    name: str
    arguments: tuple = ()


def parameter(array):
    return Call("torch._utils", "_rebuild_parameter", (array, True, Call("collections", "OrderedDict")))


def save(path, value, byteorder="little"):
    storages = []
    pickled = pickle.PROTO + b"\x02" + _encode(value, storages) + pickle.STOP
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("archive/data.pkl", pickled)
        archive.writestr("archive/byteorder", byteorder)
        for key, storage in enumerate(storages):
            archive.writestr(
                f"archive/data/{key}", (storage.byteswap() if byteorder == "big" else storage).tobytes()
            )
    return path


def _global(module, name):
    return pickle.GLOBAL + f"{module}\n{name}\n".encode()


def _encode(value, storages):
    def marked(items):
        return pickle.MARK + b"".join(_encode(item, storages) for item in items)

    match value:
        case bytes():
            return value
        case np.ndarray():
            strides = tuple(step // value.itemsize for step in value.copy().strides)
            return _encode(View(value.ravel(), 0, value.shape, strides), storages)
        case View(storage, offset, shape, strides):
            storages.append(storage)
            kind = _global("torch", STORAGES[storage.dtype.name])
            saved = _encode(("storage", kind, str(len(storages) - 1), "cuda:0", storage.size), storages)
            arguments = (
                saved + pickle.BINPERSID,
                offset,
                shape,
                strides,
                False,
                Call("collections", "OrderedDict"),
            )
            return _encode(Call("torch._utils", "_rebuild_tensor_v2", arguments), storages)
        case Call(module, name, arguments):
            return _global(module, name) + _encode(arguments, storages) + pickle.REDUCE
        case dict():
            return marked(item for pair in value.items() for item in pair) + pickle.DICT
        case list():
            return marked(value) + pickle.LIST
        case tuple():
            return marked(value) + pickle.TUPLE
    return pickle.dumps(value, 2)[2:-1]
