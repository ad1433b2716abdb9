# Snakemake applies this to every run, under any --profile.

# What is stale is decided from the provenance inside each file (docs/architecture.md), and reaches Snakemake
# as a newer input. Its other triggers would retrain on an edited comment.
rerun-triggers: [mtime]
# One job's failure does not stop the others, and a killed job is simply run again.
keep-going: true
rerun-incomplete: true
# The jobs are many and alike, so the ILP scheduler costs more than it saves.
scheduler: greedy
