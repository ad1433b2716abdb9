"""Both studies' claims in one table."""

from typing import Any

from arithmoscope.pipeline.running import run_job

snakemake: Any  # Snakemake defines it before this script runs

with run_job(snakemake) as job:
    from arithmoscope.report.tables import claims_csv
    from arithmoscope.store.atomic import write_atomically
    from arithmoscope.store.records import read_record

    rows = [row for path in job.inputs["claims"] for row in read_record(path)[0]["rows"]]
    write_atomically(job.output.with_suffix(".csv"), claims_csv(rows))
    job.write_record(rows=rows)
