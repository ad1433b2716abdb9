"""A dataset computed from other finished datasets, or from settings alone."""

import xarray as xr

from arithmoscope.steps.reading import empty, read_inputs
from arithmoscope.steps.task import Task
from arithmoscope.store.datasets import write_dataset


def run(task: Task) -> None:
    datasets = read_inputs(task)
    if empty(datasets):
        summary = xr.Dataset(coords={"network": []})
    else:
        summary = task.call(task.module("summary").summarise, datasets.__getitem__)
    write_dataset(task.outputs[0], summary, task.provenance)
