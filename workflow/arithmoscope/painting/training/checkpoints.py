"""Trains the stage of a painter that a job's settings describe, into what its checkpoint holds."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from arithmoscope.monitor import Monitor
from arithmoscope.painting.data.datafile import load_data
from arithmoscope.painting.settings.model import PainterSettings
from arithmoscope.painting.settings.training import Schedule
from arithmoscope.painting.training.loop import train
from arithmoscope.painting.training.start import starting_painter
from arithmoscope.store.sections import restore_settings
from arithmoscope.store.weights import Trained


def train_stage(
    settings: Mapping[str, Any], images: Path, phase_before: Sequence[Path], monitor: Monitor
) -> Trained:
    """Train a joint painter, or one phase. `phase_before` holds the checkpoint to start from, if any."""
    sizes = restore_settings(PainterSettings, settings["model"])
    schedule = restore_settings(Schedule, settings["schedule"])
    start = starting_painter(sizes, settings["seed"], phase_before)
    model, history = train(start, load_data(images), schedule, settings["stage"], settings["seed"], monitor)
    return Trained({"model": model, "history": history}, {})
