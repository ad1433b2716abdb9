"""One table, as CSV, Markdown and LaTeX, with its caption."""

from importlib import import_module
from typing import Any

from arithmoscope.pipeline.running import run_job

snakemake: Any  # Snakemake defines it before this script runs

with run_job(snakemake) as job:
    from arithmoscope.report import tables
    from arithmoscope.store.atomic import write_atomically
    from arithmoscope.studies.calls import call_by_names, describe_output, read_datasets, without_networks

    module = import_module(str(job.order.modules[0]))
    datasets = read_datasets(job.inputs["datasets"])
    rows = [] if without_networks(datasets) else call_by_names(module.tabulate, job.settings, datasets)
    record: dict[str, Any] = describe_output(module, datasets) | {"empty": not rows}
    rows = rows or [{"note": "This run has no networks for this table."}]
    for suffix, render in ((".csv", tables.as_csv), (".md", tables.as_markdown), (".tex", tables.as_latex)):
        write_atomically(job.output.with_suffix(suffix), render(rows))
    job.write_record(**record, cells=tables.without_empty_columns(tables.as_text(rows)))
