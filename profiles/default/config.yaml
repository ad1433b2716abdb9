# Snakemake applies this to every run, under any --profile.

# One job's failure does not stop the others, and a killed job is simply run again.
keep-going: true
rerun-incomplete: true
# The jobs are many and alike, so the ILP scheduler costs more than it saves.
scheduler: greedy
