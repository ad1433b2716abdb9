"""Some analyses of one modular network."""

from typing import Any

from arithmoscope.pipeline.running import run_job

snakemake: Any  # Snakemake defines it before this script runs

with run_job(snakemake) as job:
    from arithmoscope.store.datasets import write_dataset
    from arithmoscope.studies.calls import analyse_network
    from arithmoscope.studies.measured.trained_network import TrainedNetwork
    from arithmoscope.studies.own_analysis import load_module

    network = TrainedNetwork(job.inputs["checkpoints"][0], job.order.source, job.settings["stopped"])
    first, *others = (
        analyse_network(load_module(module), network, job.inputs["earlier"], job.settings)
        for module in job.order.modules
    )
    for path, dataset in zip(job.order.outputs[1:], others, strict=True):
        write_dataset(path, dataset, job.provenance)
    write_dataset(job.output, first, job.final_provenance())
