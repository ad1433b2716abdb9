"""Train one painter, jointly or for one phase."""

from typing import Any

from arithmoscope.pipeline.job import run_job

snakemake: Any  # Snakemake defines it before this script runs

with run_job(snakemake) as job:
    from arithmoscope.painting.data.datafile import load_data
    from arithmoscope.painting.models.checkpoint import KIND
    from arithmoscope.painting.settings.model import PainterSettings
    from arithmoscope.painting.settings.training import Schedule
    from arithmoscope.painting.training.loop import train
    from arithmoscope.painting.training.start import starting_painter
    from arithmoscope.store.networks import History, train_and_write
    from arithmoscope.store.sections import restore_settings
    from arithmoscope.store.training_state import JobMonitor

    def train_stage() -> tuple[object, History]:
        given, data = job.provenance.settings, load_data(job.inputs["images"][0])
        sizes = restore_settings(PainterSettings, given["model"])
        model = starting_painter(sizes, given["seed"], job.inputs.get("start", []))
        schedule = restore_settings(Schedule, given["schedule"])
        monitor = JobMonitor(job.output, job.provenance.identity, snakemake.params.save_every)
        return train(model, data, schedule, given["stage"], given["seed"], monitor)

    train_and_write(job.output, job.provenance, KIND, train_stage)
