"""What an analysis may ask for of a network that the pipeline trained."""

from functools import cached_property

from arithmoscope.modular.checkpoint import KIND, initial, load_network
from arithmoscope.modular.network import Network
from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.steps.task import Task
from arithmoscope.store.checkpoints import read_checkpoint
from arithmoscope.store.sections import restored


class Subject:
    def __init__(self, task: Task) -> None:
        self._path = task.input("checkpoint")
        checkpoint = read_checkpoint(self._path, KIND)
        self._settings = restored(ModelSettings, checkpoint.about["model"])
        self.failure = checkpoint.about.get("failure")
        self.seed = checkpoint.provenance.seed or 0
        self.history = checkpoint.under("history")

    @cached_property
    def model(self) -> Network:
        return load_network(self._path)

    @cached_property
    def untrained(self) -> Network:
        return initial(self._settings, self.seed)
