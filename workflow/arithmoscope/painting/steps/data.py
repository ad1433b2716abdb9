"""Prepare the images that every painter shares."""

from dataclasses import replace

from arithmoscope.painting.data.datafile import save_data
from arithmoscope.painting.data.prepare import prepare
from arithmoscope.painting.settings.data import DataSettings
from arithmoscope.steps.task import Task
from arithmoscope.store.sections import restore_settings


def run(task: Task) -> None:
    # The folder is not among the job's settings: its files count by their content, wherever they are.
    settings = replace(
        restore_settings(DataSettings, task.settings["data"]), mnist_folder=str(task.input("mnist").parent)
    )
    save_data(task.outputs[0], prepare(settings), task.provenance)
