"""Training the stage of a painter that a job's settings describe, into its checkpoint."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from arithmoscope.painting.data.datafile import load_data
from arithmoscope.painting.models.checkpoint import KIND
from arithmoscope.painting.settings.model import PainterSettings
from arithmoscope.painting.settings.training import Schedule
from arithmoscope.painting.training.loop import train
from arithmoscope.painting.training.start import starting_painter
from arithmoscope.store.provenance import Provenance
from arithmoscope.store.sections import restore_settings
from arithmoscope.store.training_state import JobMonitor
from arithmoscope.store.weights import divergence_as_result, write_network


def train_stage(
    path: Path, provenance: Provenance, inputs: Mapping[str, Sequence[Path]], save_every: float
) -> None:
    """`inputs` has the `images`, and for a later phase the checkpoint to `start` from."""
    with divergence_as_result(path, provenance, KIND):
        given, data = provenance.settings, load_data(inputs["images"][0])
        sizes = restore_settings(PainterSettings, given["model"])
        model = starting_painter(sizes, given["seed"], inputs.get("start", []))
        schedule = restore_settings(Schedule, given["schedule"])
        monitor = JobMonitor(path, provenance.identity, save_every)
        write_network(
            path, provenance, KIND, *train(model, data, schedule, given["stage"], given["seed"], monitor)
        )
