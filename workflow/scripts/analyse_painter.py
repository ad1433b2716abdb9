"""One analysis of one painter."""

from importlib import import_module
from typing import Any

from arithmoscope.pipeline.job import run_job

snakemake: Any  # Snakemake defines it before this script runs

with run_job(snakemake) as job:
    from arithmoscope.painting.study.trained_painter import TrainedPainter
    from arithmoscope.store.datasets import write_dataset
    from arithmoscope.studies.calls import analyse_network

    network = TrainedPainter(job.inputs["checkpoints"], job.inputs["images"][0])
    analyse = import_module(snakemake.params.module).analyse
    dataset = analyse_network(analyse, network, job.inputs["earlier"], job.provenance.settings)
    write_dataset(job.output, dataset, job.provenance)
