"""What an analysis may ask for of one of Zhong et al.'s checkpoints."""

from arithmoscope.modular.models.zhong import load_zhong
from arithmoscope.steps.task import Task


class Subject:
    failure = history = untrained = None
    seed = 0

    def __init__(self, task: Task) -> None:
        self.model = load_zhong(task.input("checkpoint"))
