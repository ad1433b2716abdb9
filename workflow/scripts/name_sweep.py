"""A sweep's main dataset and figure, under its own name."""

from typing import Any

from arithmoscope.pipeline.running import run_job

snakemake: Any  # Snakemake defines it before this script runs

with run_job(snakemake) as job:
    from arithmoscope.store.atomic import write_atomically
    from arithmoscope.store.datasets import read_dataset, write_dataset

    for source, copy in zip(job.inputs["figure"][1:], job.order.outputs[1:], strict=True):
        write_atomically(copy, source.read_bytes())
    write_dataset(job.output, read_dataset(job.inputs["dataset"][0]), job.final_provenance())
