"""What the rules need beyond Snakemake: digests, provenance checks and resources. It knows no study."""
