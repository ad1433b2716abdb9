"""A user's own analysis: a file with `analyse(recording)`, and perhaps `draw(dataset)` (docs/sweeps.md)."""

import re
from collections.abc import Mapping
from importlib import import_module
from inspect import signature
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from arithmoscope.errors import UserError
from arithmoscope.report.names import name_in_words
from arithmoscope.source.user_code import errors_at_users_line, import_user_file

# NetCDF's rule for the name of a variable or an axis.
STORABLE_NAME = re.compile(r"(\w|[^\x00-\x7f])[^\x00-\x1f\x7f/]*(?<! )")


def load_module(name: str | Path) -> Any:
    """Import one of a catalogue's modules, or a user's file with the same interface."""
    return OwnAnalysis(Path(name)) if str(name).endswith(".py") else import_module(str(name))


class OwnAnalysis:
    """A user's file, with the interface of a catalogue's analysis and figure."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._module = import_user_file(file)
        title = str(getattr(self._module, "TITLE", file.stem))
        # A catalogue's title is a string.Template, and a user's is text.
        self.TITLE = title.replace("$", "$$")
        self.CAPTION = str(getattr(self._module, "CAPTION", self._module.__doc__ or f"From {file.name}."))

    def analyse(self, recording: object) -> xr.Dataset:
        """Call the user's `analyse`, and return its result as a dataset that can be stored."""
        with errors_at_users_line(self._file):
            result = self._module.analyse(recording)
        try:
            dataset = self._as_dataset(result)
        except (ValueError, TypeError):
            dataset = xr.Dataset()
        kinds = [variable.dtype.kind for variable in dataset.data_vars.values()]
        if not kinds or any(kind not in "biufU" for kind in kinds):
            raise UserError(
                f"{self._file}: analyse must return an xarray dataset of real numbers or text, or a dict of "
                f"single numbers. An array needs names for its axes, as in {{'power': ('neuron', values)}}. "
                f"It returned {_describe(result)}."
            )
        self._check_names(dataset)
        for name, variable in dataset.data_vars.items():
            variable.attrs.setdefault("long_name", name_in_words(name))
        return dataset

    def draw(self, dataset: xr.Dataset, sheet: Any) -> Any:
        """Call the user's `draw`. It may take the sheet, return a figure or axes, or draw on pyplot's."""
        import matplotlib.pyplot as plt

        asked = {"sheet": sheet} if "sheet" in signature(self._module.draw).parameters else {}
        with errors_at_users_line(self._file):
            drawn = self._module.draw(dataset, **asked)
        if not sheet.is_blank:
            return sheet.figure
        if not (hasattr(drawn, "figure") or hasattr(drawn, "fig") or plt.get_fignums()):
            raise UserError(f"{self._file}: draw must return a Matplotlib figure.")
        return getattr(drawn, "figure", None) or getattr(drawn, "fig", None) or plt.gcf()

    def _check_names(self, dataset: xr.Dataset) -> None:
        for name in (*dataset.variables, *dataset.dims):
            if not (isinstance(name, str) and STORABLE_NAME.fullmatch(name)):
                raise UserError(
                    f"{self._file}: analyse returned the name {name!r}, which a NetCDF file cannot hold. "
                    "A name must be one line of text that begins with a letter, a digit or _, has no /, and "
                    "does not end in a space. A variable's long_name may be any text."
                )

    def _as_dataset(self, result: Any) -> xr.Dataset:
        if isinstance(result, xr.Dataset):
            return result.copy()
        if not isinstance(result, Mapping):
            result = {getattr(result, "name", None) or self._file.stem: result}
        for value in result.values():
            has_named_axes = isinstance(value, tuple) or hasattr(value, "dims")
            if not has_named_axes and np.ndim(value):
                raise ValueError("An array needs names for its axes.")
        return xr.Dataset(result)


def _describe(result: object) -> str:
    if isinstance(result, Mapping):
        return "{" + ", ".join(f"{name!r}: {type(value).__name__}" for name, value in result.items()) + "}"
    return "None" if result is None else f"a {type(result).__name__}"
