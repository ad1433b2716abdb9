"""The end of a training job, whether it gave a network or diverged."""

import logging
from collections.abc import Callable, Mapping

import numpy as np

from arithmoscope.monitor import Diverged
from arithmoscope.steps.task import Task
from arithmoscope.store.checkpoints import Checkpoint, write_checkpoint
from arithmoscope.store.trees import named_arrays

History = Mapping[str, np.ndarray]


def train_and_save(task: Task, kind: str, train: Callable[[], tuple[object, History]]) -> None:
    """A run that diverges would do so again, so that is its result: summaries name it, and the rest go on."""
    try:
        save_network(task, kind, *train())
    except Diverged as error:
        logging.getLogger("arithmoscope").error("Training failed, and this network is left out. %s", error)
        save_network(task, kind, None, {}, failure=str(error))


def save_network(task: Task, kind: str, model: object, history: History, **about: str) -> None:
    arrays = named_arrays(model, "model") | named_arrays(dict(history), "history")
    described = {"kind": kind, "model": task.settings["model"], **about}
    write_checkpoint(task.outputs[0], Checkpoint(arrays, described, task.provenance))
