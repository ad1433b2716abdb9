"""One study's claims, judged."""

from dataclasses import asdict
from importlib import import_module
from typing import Any

from arithmoscope.pipeline.running import run_job

snakemake: Any  # Snakemake defines it before this script runs

with run_job(snakemake) as job:
    from arithmoscope.report.tables import claims_csv
    from arithmoscope.store.atomic import write_atomically
    from arithmoscope.studies.calls import read_datasets
    from arithmoscope.studies.judge import judge_claims

    modules = [import_module(str(name)) for name in job.order.modules]
    datasets = read_datasets(job.inputs["datasets"])
    rows = [asdict(row) for row in judge_claims(modules, datasets, **job.settings)]
    write_atomically(job.output.with_suffix(".csv"), claims_csv(rows))
    caption = (
        "A row for each part of each claim, with its 95% interval over networks, its control and judgement."
    )
    job.write_record(title="Scoreboard", caption=caption, rows=rows)
