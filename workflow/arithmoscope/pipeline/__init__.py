"""The plan of jobs that Snakemake runs, and what makes one stale. Nothing here imports JAX."""
