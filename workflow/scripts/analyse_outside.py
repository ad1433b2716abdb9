"""One analysis of a model that was trained elsewhere."""

from typing import Any

from arithmoscope.pipeline.running import run_job

snakemake: Any  # Snakemake defines it before this script runs

with run_job(snakemake) as job:
    from arithmoscope.store.datasets import write_dataset
    from arithmoscope.studies.calls import analyse_network
    from arithmoscope.studies.measured.outside_model import OutsideModel
    from arithmoscope.studies.own_analysis import load_module

    network = OutsideModel(job.inputs["model"][0], job.inputs["note"])
    module = load_module(job.order.modules[0])
    dataset = analyse_network(module, network, job.inputs["earlier"], job.settings)
    write_dataset(job.output, dataset, job.provenance)
