"""Train one painter, jointly or for one phase."""

import equinox as eqx

from arithmoscope.monitor import Diverged
from arithmoscope.painting.data.datafile import load_data
from arithmoscope.painting.models.checkpoint import KIND, initial_painter, load_painter
from arithmoscope.painting.models.painter import Painter
from arithmoscope.painting.settings.model import PainterSettings
from arithmoscope.painting.settings.training import Schedule
from arithmoscope.painting.training.loop import History, train
from arithmoscope.steps.task import Task
from arithmoscope.steps.trained import train_and_save
from arithmoscope.store.checkpoints import read_header
from arithmoscope.store.sections import restore_settings


def run(task: Task) -> None:
    def train_stage() -> tuple[Painter, History]:
        schedule, data = (
            restore_settings(Schedule, task.settings["schedule"]),
            load_data(task.input("images")),
        )
        return train(
            _start(task), data, schedule, task.settings["stage"], task.settings["seed"], task.monitor
        )

    train_and_save(task, KIND, train_stage)


def _start(task: Task) -> Painter:
    fresh = initial_painter(restore_settings(PainterSettings, task.settings["model"]), task.settings["seed"])
    if not task.inputs["start"]:
        return fresh
    if failure := read_header(task.input("start"))[0].get("failure"):
        raise Diverged(f"The phase before failed. {failure}")
    before = load_painter(task.input("start"))
    if before.settings == fresh.settings:
        return before
    # Phase 1 trains nothing else, so painters that differ only in their trunk or their task share it.
    return eqx.tree_at(lambda m: (m.encoder, m.heads.symbol), fresh, (before.encoder, before.heads.symbol))
