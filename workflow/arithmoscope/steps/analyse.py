"""One analysis of one network."""

from typing import Any

import xarray as xr

from arithmoscope.steps.task import Task
from arithmoscope.store.datasets import read_dataset, write_dataset


def run(task: Task) -> None:
    subject = task.module("subject").Subject(task)

    def provide(name: str) -> Any:
        from_analysis = name in task.inputs and task.input(name).suffix == ".nc"
        return read_dataset(task.input(name)) if from_analysis else getattr(subject, name)

    if subject.failure:
        dataset = xr.Dataset(attrs={"failure": subject.failure})
    else:
        dataset = task.call(task.module("analysis").analyse, provide)
    write_dataset(task.outputs[0], dataset, task.provenance)
