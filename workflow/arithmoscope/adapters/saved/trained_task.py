"""What a checkpoint of ours says of its training: the task, the split and the steps."""

import numpy as np

from arithmoscope.store.checkpoints import Checkpoint
from arithmoscope.tasks.splits import steps_per_epoch
from arithmoscope.tasks.task import Task


def trained_task(checkpoint: Checkpoint) -> Task:
    """Rebuild the task with its split. A table that came from a file is in the checkpoint itself."""
    settings = checkpoint.provenance.settings
    training = settings["training"]
    name = training["task"]
    if "task/table" in checkpoint.arrays:
        task = Task(name, checkpoint.arrays["task/table"], tuple(checkpoint.about["elements"]))
    else:
        task = Task.parse(name, settings["model"]["modulus"])
    return task.with_split(training["train_fraction"], settings["seed"], training["label_noise"])


def trained_steps(checkpoint: Checkpoint) -> np.ndarray:
    """How many optimiser steps had been taken at each check."""
    training = checkpoint.provenance.settings["training"]
    each = steps_per_epoch(trained_task(checkpoint).pairs, training["train_fraction"], training["batch_size"])
    return checkpoint.arrays["history/epoch"] * each
