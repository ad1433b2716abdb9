"""Some analyses of one modular network."""

from typing import Any

from arithmoscope.pipeline.running import run_job

snakemake: Any  # Snakemake defines it before this script runs

with run_job(snakemake) as job:
    from arithmoscope.modular.models.file_kinds import RECORDED_RUN
    from arithmoscope.store.checkpoints import read_header
    from arithmoscope.store.datasets import write_dataset
    from arithmoscope.studies.calls import analyse_network
    from arithmoscope.studies.measured.recorded_run import RecordedRun
    from arithmoscope.studies.measured.trained_network import TrainedNetwork
    from arithmoscope.studies.own_analysis import load_module

    (checkpoint,) = job.inputs["checkpoints"]
    network: RecordedRun | TrainedNetwork
    if read_header(checkpoint)[0]["kind"] == RECORDED_RUN:
        network = RecordedRun(checkpoint)
    else:
        network = TrainedNetwork(checkpoint, job.order.sources.get("architecture"), job.settings["stopped"])
    first, *others = (
        analyse_network(load_module(module), network, job.inputs["earlier"], job.settings)
        for module in job.order.modules
    )
    for path, dataset in zip(job.order.outputs[1:], others, strict=True):
        write_dataset(path, dataset, job.provenance)
    write_dataset(job.output, first, job.final_provenance())
