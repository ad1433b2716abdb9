"""What an analysis may ask for of a modular network that the pipeline trained."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import numpy as np

from arithmoscope.adapters.live.networks import network_model, record_checkpoints
from arithmoscope.adapters.saved.trained_task import trained_steps, trained_task
from arithmoscope.modular.models.checkpoint import load_network, untrained_network
from arithmoscope.modular.models.file_kinds import NETWORK, OWN_NETWORK
from arithmoscope.modular.models.network import Network
from arithmoscope.modular.models.own import load_own
from arithmoscope.recordings.model import Model
from arithmoscope.recordings.recording import Recording
from arithmoscope.source.user_code import UserCode
from arithmoscope.store.checkpoints import read_checkpoint
from arithmoscope.store.trees import fill_tree
from arithmoscope.tasks.task import Task


class TrainedNetwork:
    """A modular network in its checkpoint.

    `source` is the file of a user's own architecture. The config names it, never the checkpoint.
    With `stopped`, it is the network as the stopping rule would have left it, and the history up to then.
    A network of fixed length had no rule to fail, so it is never `capped`. Its stopped twin may be.
    """

    def __init__(self, path: Path, source: Path | None, stopped: bool = False) -> None:
        self._path, self._source = path, source
        self._checkpoint = checkpoint = read_checkpoint(path, OWN_NETWORK if source else NETWORK)
        self._settings = checkpoint.provenance.settings
        self._stopped = checkpoint.under("stopped") if stopped else {}
        self.failure = checkpoint.about.get("failure")
        self.seed = self._settings["seed"]
        self.history = checkpoint.under("history")
        if self._stopped:
            before = self.history["epoch"] <= checkpoint.about["stopped_at"]
            self.history = {
                name: values[before] for name, values in self.history.items() if name != "weights"
            }
        elif stopped and not self.failure and "stopped_at" not in checkpoint.about:
            self.failure = "Its checkpoint is of format version 1, which did not keep the stopped network."
        if "capped" in self.history and not (stopped or self._settings["training"]["early_stop"]):
            self.history["capped"] = np.zeros_like(self.history["capped"])

    @cached_property
    def task(self) -> Task:
        return trained_task(self._checkpoint)

    @cached_property
    def steps(self) -> np.ndarray:
        """The optimiser steps at each check of the history."""
        return trained_steps(self._checkpoint)[: len(self.history["epoch"])]

    @cached_property
    def model(self) -> Network:
        if self._source:
            return load_own(self._path, UserCode(self._source, self._settings["class"]).load())
        last = load_network(self._path)
        return fill_tree(last, self._stopped, self._path) if self._stopped else last

    @cached_property
    def untrained(self) -> Network:
        return untrained_network(self._settings, self._source)

    @cached_property
    def runnable(self) -> Model:
        return network_model(self.model, self.task, int(self.steps[-1]))

    @cached_property
    def recording(self) -> Recording:
        return self.runnable.run()

    @cached_property
    def recording_with_gradients(self) -> Recording:
        """The recording with gradients, except at the paper's greater depths, which Figure 8 leaves out."""
        return self.runnable.record(bool(self._source) or self._settings["model"]["depth"] == 1)

    @cached_property
    def untrained_recording(self) -> Recording:
        return network_model(self.untrained, self.task, 0).run()

    @property
    def recordings_by_check(self) -> Iterator[Recording]:
        """A recording for each check whose weights were kept. The last has the gradient cosines."""
        return record_checkpoints(self.model, self.task, self.history, self.steps, gradients=True)
