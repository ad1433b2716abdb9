"""Stand-ins for what a pickled NumPy array names. They build arrays of plain numbers, and nothing else."""

import re
from typing import Any

import numpy as np


class _ElementType:
    """NumPy's own would take any state from the pickle. `plain` is None unless it is one of numbers."""

    def __init__(self, code: object, *_: object) -> None:
        self.plain = np.dtype(code) if isinstance(code, str) and re.fullmatch("[biuf][1248]", code) else None

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        if self.plain is not None and state[1] == ">":
            self.plain = self.plain.newbyteorder(">")


class PickledArray:
    """`np.asarray` gives its values. One of objects or of text is empty."""

    def __init__(self, values: np.ndarray | None = None) -> None:
        self._values = np.empty(0) if values is None else values

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        *_, shape, kind, fortran, content = state
        self._values = _values(content, kind, shape, "F" if fortran else "C")

    @property
    def shape(self) -> tuple[int, ...]:
        return self._values.shape

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        return np.asarray(self._values, dtype)


def array_stand_in(module: str, name: str) -> Any:
    """Return what stands in for one of NumPy's names in a pickle, or None for any other name.

    Each is made afresh, because a pickle can set attributes on what it is given.
    """
    match re.sub(r"^numpy\._?core\.\w+$", "numpy", module), name:
        case "numpy", "dtype":
            return lambda *arguments: _ElementType(*arguments)
        case "numpy", "_reconstruct":
            return lambda *_: PickledArray()
        case "numpy", "_frombuffer":
            return lambda content, kind, shape, order, *_: PickledArray(_values(content, kind, shape, order))
        case "numpy", "scalar":
            return lambda kind, content: (
                _values(content, kind, (), "C").item() if kind.plain is not None else None
            )
        case "_codecs", "encode":  # how protocol 2 writes bytes
            return lambda text, _: text.encode("latin1")
        case "__builtin__" | "builtins", "bytes":  # and empty ones
            return lambda: b""
    return None


def _values(content: bytes, kind: _ElementType, shape: tuple[int, ...], order: Any) -> np.ndarray:
    if kind.plain is None:
        return np.empty(0)
    return np.frombuffer(content, kind.plain).reshape(shape, order=order).astype(kind.plain.newbyteorder("="))
