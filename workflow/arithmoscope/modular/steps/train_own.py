"""Train one network of a user's own architecture."""

from pathlib import Path

from arithmoscope.modular.own import KIND, import_architecture, initial_own
from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.modular.settings.training import TrainingSettings
from arithmoscope.modular.training import train
from arithmoscope.steps.task import Task
from arithmoscope.steps.trained import train_and_save
from arithmoscope.store.sections import restored


def run(task: Task) -> None:
    given = task.settings
    architecture = import_architecture(Path(task.modules["architecture"]), given["class"])
    model = initial_own(
        architecture, restored(ModelSettings, given["model"]), given["options"], given["seed"]
    )
    training = restored(TrainingSettings, given["training"])
    train_and_save(task, KIND, lambda: train(model, training, given["seed"], task.monitor))
