"""Some analyses of one modular network."""

from typing import Any

from arithmoscope.pipeline.running import run_job

snakemake: Any  # Snakemake defines it before this script runs

with run_job(snakemake) as job:
    from arithmoscope.pipeline.analysing import analyse, collect

    if not collect(job):
        analyse(job)
