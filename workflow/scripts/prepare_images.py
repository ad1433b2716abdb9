"""Prepare the images that every painter shares."""

from typing import Any

from arithmoscope.pipeline.running import run_job

snakemake: Any  # Snakemake defines it before this script runs

with run_job(snakemake) as job:
    from arithmoscope.pipeline.training import prepare_images, put_in_place

    prepare_images(job)
    put_in_place(job.order)
