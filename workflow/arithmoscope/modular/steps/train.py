"""Train one modular network."""

from arithmoscope.modular.checkpoint import KIND, initial
from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.modular.settings.training import TrainingSettings
from arithmoscope.modular.training import train
from arithmoscope.steps.task import Task
from arithmoscope.steps.trained import train_and_save
from arithmoscope.store.sections import restored


def run(task: Task) -> None:
    seed = task.settings["seed"]
    model = initial(restored(ModelSettings, task.settings["model"]), seed)
    training = restored(TrainingSettings, task.settings["training"])
    train_and_save(task, KIND, lambda: train(model, training, seed, task.monitor))
