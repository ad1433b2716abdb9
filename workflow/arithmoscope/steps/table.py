"""One table, as CSV, Markdown and LaTeX, with its caption."""

from arithmoscope.report import tables
from arithmoscope.steps.reading import empty, read_inputs
from arithmoscope.steps.task import Task
from arithmoscope.store.atomic import write_atomically
from arithmoscope.store.records import write_record


def run(task: Task) -> None:
    module = task.module("table")
    datasets = read_inputs(task)
    rows = [] if empty(datasets) else task.call(module.tabulate, datasets.__getitem__)
    rows = rows or [{"note": "This run has no networks for this table."}]
    write_atomically(task.output(".csv"), tables.as_csv(rows))
    write_atomically(task.output(".md"), tables.as_markdown(rows))
    write_atomically(task.output(".tex"), tables.as_latex(rows))
    write_record(
        task.outputs[0],
        task.provenance,
        title=module.TITLE,
        caption=module.CAPTION,
        datasets=[*datasets],
        cells=tables.as_text(rows),
    )
