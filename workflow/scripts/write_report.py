"""The report: one folder that opens offline."""

from typing import Any

from arithmoscope.pipeline.running import run_job

snakemake: Any  # Snakemake defines it before this script runs

with run_job(snakemake) as job:
    from arithmoscope.report.page import write_report

    job.write_record(beside=write_report(job.output.with_suffix(".html"), job.inputs, job.provenance))
