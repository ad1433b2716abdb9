"""The report: one folder that opens offline."""

import os
import shutil
from pathlib import Path

from arithmoscope.report.methods import as_html, explained
from arithmoscope.report.page import render, render_methods
from arithmoscope.report.parts import FORMATS, read_part
from arithmoscope.steps.task import Task
from arithmoscope.store.atomic import whole, write_whole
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
                    _copy(path.with_suffix(f".{suffix}"), files / name / kind)
    for scoreboard in task.inputs["scoreboard"]:
        _copy(scoreboard.with_suffix(".csv"), files)
    methods = task.inputs["methods"]
    for path in methods:
        html = as_html(path, (other.stem for other in methods))
        write_whole(files / "methods" / f"{path.stem}.html", render_methods(path.stem, html))
    write_whole(page, render(task.settings["scale"], parts, explained(methods), task.provenance.libraries))
    write_record(task.outputs[0], task.provenance)


def _copy(source: Path, folder: Path) -> None:
    """A hard link if possible, as datasets can be large. No result is ever edited in place."""
    with whole(folder / source.name) as scratch:
        try:
            os.link(source, scratch)
        except OSError:
            shutil.copyfile(source, scratch)
