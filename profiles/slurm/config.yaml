# snakemake --profile profiles/slurm. Your account and partitions go in config.yaml, under `slurm`.
executor: slurm
jobs: 200  # in the queue at once
retries: 2  # each with more memory and time; training continues from its saved state
keep-going: true  # one job's failure does not stop the others
latency-wait: 60
slurm-status-command: squeue  # which also works on a cluster without accounting
keep-incomplete: true  # every file appears whole or not at all, so a failed job leaves nothing to clean up

# Short jobs run one after another inside one single-core SLURM job. Painters are long enough to go alone.
# Each job joins the largest group of its kind that fits `slurm.max_minutes`.
cores: 1
group-components: {
  training_20: 20, training_5: 5, training_2: 2,
  copies_100: 100, copies_20: 20, copies_5: 5, copies_2: 2,
  analyses_100: 100, analyses_20: 20, analyses_5: 5, analyses_2: 2,
  gathering_5: 5, gathering_2: 2,
  report_100: 100, report_20: 20, report_5: 5, report_2: 2,
}
