"""One figure, as PNG and PDF, with its caption."""

from typing import Any

from arithmoscope.pipeline.running import run_job

snakemake: Any  # Snakemake defines it before this script runs

with run_job(snakemake) as job:
    from arithmoscope.report.sheet import Sheet
    from arithmoscope.report.style import paper_style
    from arithmoscope.store.atomic import atomic_path
    from arithmoscope.studies.calls import describe_output, read_datasets
    from arithmoscope.studies.drawing import draw_figure
    from arithmoscope.studies.own_analysis import load_module

    module = load_module(job.order.modules[0])
    datasets = read_datasets(job.inputs["datasets"])
    with paper_style():
        figure = draw_figure(module, job.settings, datasets, Sheet())
        with atomic_path(job.output.with_suffix(".png")) as scratch:
            figure.savefig(scratch, format="png")
        with atomic_path(job.output.with_suffix(".pdf")) as scratch:
            figure.savefig(scratch, format="pdf", metadata={"CreationDate": None})
    job.write_record(**describe_output(module, datasets))
