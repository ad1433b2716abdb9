"""The finished studies as Markdown pages, to commit."""

from typing import Any

from arithmoscope.pipeline.running import run_job

snakemake: Any  # Snakemake defines it before this script runs

with run_job(snakemake) as job:
    from arithmoscope.report.publish import publish

    job.write_record(studies=publish(job.inputs, job.provenance))
