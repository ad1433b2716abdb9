"""Train several seeds of one architecture at once, as suits a GPU."""

import logging

from arithmoscope.modular.models.checkpoint import KIND, initial_network
from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.modular.settings.training import TrainingSettings
from arithmoscope.modular.steps import train as alone
from arithmoscope.modular.training.loop import train_block
from arithmoscope.monitor import Diverged
from arithmoscope.steps.task import Task
from arithmoscope.steps.trained import save_network
from arithmoscope.store.records import write_record
from arithmoscope.store.sections import restore_settings


def run(task: Task) -> None:
    seeds = [part.settings["seed"] for part in task.parts]
    models = [
        initial_network(restore_settings(ModelSettings, task.settings["model"]), seed) for seed in seeds
    ]
    training = restore_settings(TrainingSettings, task.settings["training"])
    try:
        results = train_block(models, training, seeds, task.monitor) if seeds else []
    except Diverged:
        logging.getLogger("arithmoscope").warning("A seed diverged. Training each alone, to find which.")
        for part in task.parts:
            alone.run(part)
    else:
        for part, (model, history) in zip(task.parts, results, strict=True):
            save_network(part, KIND, model, history)
    write_record(task.outputs[0], task.provenance, trained=seeds)
