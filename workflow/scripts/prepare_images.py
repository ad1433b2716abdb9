"""Prepare the images that every painter shares."""

from dataclasses import replace
from typing import Any

from arithmoscope.pipeline.job import run_job

snakemake: Any  # Snakemake defines it before this script runs

with run_job(snakemake) as job:
    from arithmoscope.painting.data.datafile import save_data
    from arithmoscope.painting.data.prepare import prepare
    from arithmoscope.painting.settings.data import DataSettings
    from arithmoscope.store.sections import restore_settings

    settings = restore_settings(DataSettings, job.provenance.settings["data"])
    data = prepare(replace(settings, mnist_folder=str(job.inputs["mnist"][0].parent)))
    save_data(job.output, data, job.provenance)
