"""Train one modular network."""

from arithmoscope.modular.models.checkpoint import KIND, initial_network
from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.modular.settings.training import TrainingSettings
from arithmoscope.modular.training.loop import train
from arithmoscope.steps.task import Task
from arithmoscope.steps.trained import train_and_save
from arithmoscope.store.sections import restore_settings


def run(task: Task) -> None:
    seed = task.settings["seed"]
    model = initial_network(restore_settings(ModelSettings, task.settings["model"]), seed)
    training = restore_settings(TrainingSettings, task.settings["training"])
    train_and_save(task, KIND, lambda: train(model, training, seed, task.monitor))
