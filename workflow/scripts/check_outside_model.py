"""Check an outside model once, before any analysis, and note how it is to be read."""

from typing import Any

from arithmoscope.pipeline.running import run_job

snakemake: Any  # Snakemake defines it before this script runs

with run_job(snakemake) as job:
    from arithmoscope.studies.measured.outside_model import check_and_write_note

    check_and_write_note(job.inputs["model"][0], job.output, job.provenance)
