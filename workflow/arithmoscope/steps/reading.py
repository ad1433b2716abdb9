"""The finished datasets that a job reads."""

from collections.abc import Iterable, Mapping

import xarray as xr

from arithmoscope.steps.task import Task
from arithmoscope.store.datasets import read_dataset


def read_inputs(task: Task) -> dict[str, xr.Dataset]:
    return {name: read_dataset(task.input(name)) for name in task.inputs}


def empty(datasets: Mapping[str, xr.Dataset], names: Iterable[str] | None = None) -> list[str]:
    """Which of the datasets have no network in them, because the scale trains none or all failed."""
    return [
        name for name in (datasets if names is None else names) if datasets[name].sizes.get("network") == 0
    ]
