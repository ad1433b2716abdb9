"""Export one painter to ONNX."""

from typing import Any

from arithmoscope.pipeline.running import run_job

snakemake: Any  # Snakemake defines it before this script runs

with run_job(snakemake) as job:
    from arithmoscope.painting.export.files import write_export

    outcome = write_export(job.output.parent, job.inputs["painter"][0], job.inputs["images"][0])
    job.write_record(network=job.settings["network"], **outcome)
