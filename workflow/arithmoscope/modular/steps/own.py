"""What an analysis may ask for of a network of a user's own architecture."""

from functools import cached_property

from arithmoscope.modular.models.network import Network
from arithmoscope.modular.models.own import KIND, import_architecture, initial_own, load_own
from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.steps.task import Task
from arithmoscope.store.checkpoints import read_checkpoint
from arithmoscope.store.sections import restore_settings


class Subject:
    def __init__(self, task: Task) -> None:
        self._path = task.input("checkpoint")
        checkpoint = read_checkpoint(self._path, KIND)
        self._given = checkpoint.provenance.settings
        # The file is the one that the config names, never one that the checkpoint does.
        self._architecture = import_architecture(task.input("source"), self._given["class"])
        self.failure = checkpoint.about.get("failure")
        self.seed = self._given["seed"]
        self.history = checkpoint.under("history")

    @cached_property
    def model(self) -> Network:
        return load_own(self._path, self._architecture)

    @cached_property
    def untrained(self) -> Network:
        sizes = restore_settings(ModelSettings, self._given["model"])
        return initial_own(self._architecture, sizes, self._given["options"], self.seed)
