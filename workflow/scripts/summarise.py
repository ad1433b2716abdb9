"""A dataset computed from gathered datasets, or from settings alone."""

from importlib import import_module
from typing import Any

from arithmoscope.pipeline.running import run_job

snakemake: Any  # Snakemake defines it before this script runs

with run_job(snakemake) as job:
    import xarray as xr

    from arithmoscope.store.datasets import write_dataset
    from arithmoscope.studies.calls import call_by_names, read_datasets, without_networks

    datasets = read_datasets(job.inputs["datasets"])
    if without_networks(datasets):
        summary = xr.Dataset(coords={"network": []})
    else:
        summarise = import_module(str(job.order.modules[0])).summarise
        summary = call_by_names(summarise, job.settings, datasets)
    write_dataset(job.output, summary, job.provenance)
