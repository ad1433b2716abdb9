"""The report: one folder that opens offline."""

import shutil

from arithmoscope.report.methods import as_html, method_anchors
from arithmoscope.report.page import render, render_methods
from arithmoscope.report.parts import FORMATS, read_part
from arithmoscope.steps.task import Task
from arithmoscope.store.atomic import write_atomically
from arithmoscope.store.links import link
from arithmoscope.store.records import write_record


def run(task: Task) -> None:
    page = task.output(".html")
    files = page.parent / "files"
    shutil.rmtree(files, ignore_errors=True)  # an earlier run may have had figures that this one lacks
    parts = [read_part(study, task.inputs) for study in task.settings["studies"]]
    for name in (part["name"] for part in parts):
        for kind, formats in {**FORMATS, "claims": ("csv",), "datasets": ("nc",)}.items():
            for path in task.inputs[f"{name} {kind}"]:
                for suffix in formats:
                    link(path.with_suffix(f".{suffix}"), files / name / kind / f"{path.stem}.{suffix}")
    for scoreboard in task.inputs["scoreboard"]:
        link(scoreboard.with_suffix(".csv"), files / "claims.csv")
    methods = task.inputs["methods"]
    for path in methods:
        html = as_html(path, (other.stem for other in methods))
        write_atomically(files / "methods" / f"{path.stem}.html", render_methods(path.stem, html))
    write_atomically(
        page, render(task.settings["scale"], parts, method_anchors(methods), task.provenance.libraries)
    )
    write_record(task.outputs[0], task.provenance)
