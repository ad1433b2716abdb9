"""The end of a training job, whether it gave a network or diverged."""

import logging
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from arithmoscope.monitor import Diverged
from arithmoscope.steps.task import Task
from arithmoscope.store.checkpoints import Checkpoint, write_checkpoint
from arithmoscope.store.trees import named_arrays


def train_and_save(task: Task, kind: str, train: Callable[[], tuple[Any, Mapping[str, np.ndarray]]]) -> None:
    """A run that diverges would do so again, so that is its result: summaries name it, and the rest go on."""
    about = {"kind": kind, "model": task.settings["model"]}
    try:
        model, history = train()
        arrays = named_arrays(model, "model") | named_arrays(dict(history), "history")
    except Diverged as error:
        logging.getLogger("arithmoscope").error("Training failed, and this network is left out. %s", error)
        arrays, about["failure"] = {}, str(error)
    write_checkpoint(task.outputs[0], Checkpoint(arrays, about, task.provenance))
