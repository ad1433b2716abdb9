"""Train one network of a user's own architecture."""

from pathlib import Path

from arithmoscope.modular.models.own import KIND, import_architecture, initial_own
from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.modular.settings.training import TrainingSettings
from arithmoscope.modular.training.loop import train
from arithmoscope.steps.task import Task
from arithmoscope.steps.trained import train_and_save
from arithmoscope.store.sections import restore_settings


def run(task: Task) -> None:
    given = task.settings
    architecture = import_architecture(Path(task.modules["architecture"]), given["class"])
    model = initial_own(
        architecture, restore_settings(ModelSettings, given["model"]), given["options"], given["seed"]
    )
    training = restore_settings(TrainingSettings, given["training"])
    train_and_save(task, KIND, lambda: train(model, training, given["seed"], task.monitor))
