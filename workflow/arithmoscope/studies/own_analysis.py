"""A user's own analysis: a file with `analyse(recording)`, and perhaps `draw(dataset)` (docs/sweeps.md)."""

from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from arithmoscope.errors import UserError
from arithmoscope.source.user_code import errors_at_users_line, import_user_file


def load_module(name: str | Path) -> Any:
    """One of a catalogue's modules, or a user's file with the same interface."""
    return OwnAnalysis(Path(name)) if str(name).endswith(".py") else import_module(str(name))


class OwnAnalysis:
    def __init__(self, file: Path) -> None:
        self._file, self._module = file, import_user_file(file)
        self.TITLE = str(getattr(self._module, "TITLE", file.stem))
        self.CAPTION = str(getattr(self._module, "CAPTION", self._module.__doc__ or f"From {file.name}."))

    def analyse(self, recording: object) -> xr.Dataset:
        with errors_at_users_line(self._file):
            result = self._module.analyse(recording)
        try:
            dataset = self._as_dataset(result)
        except (ValueError, TypeError):
            dataset = xr.Dataset()
        if not dataset.data_vars or any(one.dtype.kind not in "biufU" for one in dataset.data_vars.values()):
            raise UserError(
                f"{self._file}: analyse must return an xarray dataset of real numbers or text, or a dict of "
                f"single numbers. An array needs names for its axes, as in {{'power': ('neuron', values)}}. "
                f"It returned {_describe(result)}."
            )
        for name, variable in dataset.data_vars.items():
            variable.attrs.setdefault("long_name", str(name).replace("_", " "))
        return dataset

    def draw(self, dataset: xr.Dataset) -> Any:
        """The function may return its figure or its axes, or draw on pyplot's current figure."""
        import matplotlib.pyplot as plt

        with errors_at_users_line(self._file):
            drawn = self._module.draw(dataset)
        if not (hasattr(drawn, "figure") or hasattr(drawn, "fig") or plt.get_fignums()):
            raise UserError(f"{self._file}: draw must return a Matplotlib figure.")
        return getattr(drawn, "figure", None) or getattr(drawn, "fig", None) or plt.gcf()

    def _as_dataset(self, result: Any) -> xr.Dataset:
        if isinstance(result, xr.Dataset):
            return result.copy()
        if not isinstance(result, Mapping):
            result = {getattr(result, "name", None) or self._file.stem: result}
        if any(
            np.ndim(one) and not hasattr(one, "dims") for one in result.values() if not isinstance(one, tuple)
        ):
            raise ValueError
        return xr.Dataset(result)


def _describe(result: object) -> str:
    if isinstance(result, Mapping):
        return "{" + ", ".join(f"{name!r}: {type(value).__name__}" for name, value in result.items()) + "}"
    return "None" if result is None else f"a {type(result).__name__}"
