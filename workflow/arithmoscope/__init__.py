"""Train small networks to do arithmetic, and measure how they do it. docs/python.md shows these names in use.

Each is imported when it is first asked for, so that importing the package, or any part of it, loads no JAX.
"""

import os as _os
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from arithmoscope.adapters.saved.model_files import load_network
    from arithmoscope.adapters.sources import record, wrap
    from arithmoscope.errors import UserError
    from arithmoscope.inspection.api import inspect
    from arithmoscope.inspection.comparison.api import compare
    from arithmoscope.inspection.notebook import show
    from arithmoscope.inspection.numbers.api import numbers
    from arithmoscope.inspection.plotting import plot
    from arithmoscope.inspection.presentation import as_json, summary, write_page
    from arithmoscope.inspection.tracking.api import track
    from arithmoscope.inspection.tracking.recorder import Recorder
    from arithmoscope.instruments.similarity import cka
    from arithmoscope.interventions import edits
    from arithmoscope.modular.models.network import Activations, Network
    from arithmoscope.painting.api import answers, load_painter, operator_direction, paint, tagged_units
    from arithmoscope.painting.interpret.interventions import zero_operator_slot, zero_random_rows, zero_rows
    from arithmoscope.recordings.model import Model
    from arithmoscope.recordings.recording import Recording
    from arithmoscope.store.results import load_results
    from arithmoscope.studies.sweeps.training_run import train
    from arithmoscope.tasks.task import Task

__all__ = [
    "Activations",
    "Model",
    "Network",
    "Recorder",
    "Recording",
    "Task",
    "UserError",
    "answers",
    "as_json",
    "cka",
    "compare",
    "edits",
    "inspect",
    "load_network",
    "load_painter",
    "load_results",
    "numbers",
    "operator_direction",
    "paint",
    "plot",
    "record",
    "show",
    "summary",
    "tagged_units",
    "track",
    "train",
    "wrap",
    "write_page",
    "zero_operator_slot",
    "zero_random_rows",
    "zero_rows",
]

_HOMES = {
    "errors": "UserError",
    "inspection.api": "inspect",
    "inspection.numbers.api": "numbers",
    "inspection.notebook": "show",
    "inspection.plotting": "plot",
    "inspection.comparison.api": "compare",
    "instruments.similarity": "cka",
    "studies.sweeps.training_run": "train",
    "modular.models.network": "Activations Network",
    "painting.api": "answers load_painter operator_direction paint tagged_units",
    "painting.interpret.interventions": "zero_operator_slot zero_random_rows zero_rows",
    "inspection.presentation": "as_json summary write_page",
    "adapters.saved.model_files": "load_network",
    "recordings.recording": "Recording",
    "adapters.sources": "record wrap",
    "recordings.model": "Model",
    "store.results": "load_results",
    "tasks.task": "Task",
    "inspection.tracking.api": "track",
    "inspection.tracking.recorder": "Recorder",
}

# Our files appear whole and are never edited, and many cluster file systems refuse HDF5's locks.
_os.environ.setdefault("HDF5_USE_FILE_LOCKING", "FALSE")


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:  # else a type checker would accept any name

    def __getattr__(name: str) -> object:
        if name == "edits":
            return import_module(f"{__name__}.interventions.edits")
        for home, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(f"{__name__}.{home}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
