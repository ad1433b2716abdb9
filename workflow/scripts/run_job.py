"""The one script behind every rule. The work itself is in the step that the job's order names."""

from typing import Any

from arithmoscope.pipeline.runner import execute

snakemake: Any  # Snakemake defines it before this script runs

execute(snakemake.params.order, snakemake.threads, snakemake.log[0])
