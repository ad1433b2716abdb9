# Snakemake applies this to every run, over any --profile, so it holds only what the workflow needs.

# A killed job is simply run again. Training continues from its saved state.
rerun-incomplete: true
# The jobs are many and alike, so the ILP scheduler costs more than it saves.
scheduler: greedy
