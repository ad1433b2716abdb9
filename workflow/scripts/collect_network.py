"""Put a network that its block has trained in its place, which `run_job` does for any that is finished."""

from typing import Any

from arithmoscope.pipeline.job import run_job

snakemake: Any  # Snakemake defines it before this script runs

with run_job(snakemake) as job:
    from arithmoscope.errors import UserError

    # This job has no GPU, and may be on a login node, so it never trains.
    raise UserError(f"{job.output} is trained in a block of seeds, which has not run. Run again to train it.")
