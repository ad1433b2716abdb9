"""One reading for each of the papers' claims."""

from typing import Any

from arithmoscope.pipeline.running import run_job

snakemake: Any  # Snakemake defines it before this script runs

with run_job(snakemake) as job:
    from arithmoscope.claims.lines import read_claims
    from arithmoscope.report.parts import published_lines
    from arithmoscope.report.tables import verdicts_csv
    from arithmoscope.store.atomic import write_atomically
    from arithmoscope.store.records import read_record

    rows = [row for path in job.inputs["claims"] for row in read_record(path)[0]["rows"]]
    lines = read_claims(rows, published_lines(job.settings["scale"]))
    write_atomically(job.output.with_suffix(".csv"), verdicts_csv(lines))
    job.write_record(rows=lines)
