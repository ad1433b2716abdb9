"""One figure, as PNG and PDF, with its caption."""

import matplotlib.pyplot as plt

from arithmoscope.report.style import nothing_to_show, paper_style
from arithmoscope.steps.reading import empty, read_inputs
from arithmoscope.steps.task import Task
from arithmoscope.store.atomic import atomic_path
from arithmoscope.store.records import write_record


def run(task: Task) -> None:
    plt.switch_backend("agg")
    module = task.module("figure")
    datasets = read_inputs(task)
    with paper_style():
        if missing := empty(datasets):
            figure, axes = plt.subplots(figsize=(6, 1))
            nothing_to_show(axes, f"No network of this run has the analysis “{missing[0]}”.")
        else:
            figure = task.call(module.draw, datasets.__getitem__)
        with atomic_path(task.output(".png")) as scratch:
            figure.savefig(scratch, format="png")
        with atomic_path(task.output(".pdf")) as scratch:
            figure.savefig(scratch, format="pdf", metadata={"CreationDate": None})
    plt.close(figure)
    write_record(
        task.outputs[0], task.provenance, title=module.TITLE, caption=module.CAPTION, datasets=[*datasets]
    )
