"""What an analysis may ask for of a network that the pipeline trained."""

from functools import cached_property

from arithmoscope.modular.models.checkpoint import KIND, initial_network, load_network
from arithmoscope.modular.models.network import Network
from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.steps.task import Task
from arithmoscope.store.checkpoints import read_checkpoint
from arithmoscope.store.sections import restore_settings


class Subject:
    def __init__(self, task: Task) -> None:
        self._path = task.input("checkpoint")
        checkpoint = read_checkpoint(self._path, KIND)
        self._settings = restore_settings(ModelSettings, checkpoint.about["model"])
        self.failure = checkpoint.about.get("failure")
        self.seed = checkpoint.provenance.seed or 0
        self.history = checkpoint.under("history")

    @cached_property
    def model(self) -> Network:
        return load_network(self._path)

    @cached_property
    def untrained(self) -> Network:
        return initial_network(self._settings, self.seed)
