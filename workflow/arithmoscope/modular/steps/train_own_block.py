"""Where seeds are trained in blocks, each network of a user's own architecture is a block of one."""

from arithmoscope.modular.steps import train_own
from arithmoscope.steps.task import Task
from arithmoscope.store.records import write_record


def run(task: Task) -> None:
    for part in task.parts:
        train_own.run(part)
    write_record(task.outputs[0], task.provenance, trained=[part.settings["seed"] for part in task.parts])
