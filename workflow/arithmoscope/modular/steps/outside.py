"""What an analysis may ask for of a model that was trained elsewhere."""

from arithmoscope.modular.settings.user_models import ReadingOptions
from arithmoscope.recordings.sources import opened
from arithmoscope.steps.task import Task
from arithmoscope.store.checkpoints import read_header
from arithmoscope.store.sections import restore_settings


class Subject:
    failure = history = untrained = None
    seed = 0

    def __init__(self, task: Task) -> None:
        reading = read_header(task.input("admitted"))[1].settings["reading"]
        self.model = opened(task.input("file"), restore_settings(ReadingOptions, reading)).model
