"""The report: one folder that opens offline."""

import shutil
from pathlib import Path
from typing import Any

from arithmoscope.report.page import render
from arithmoscope.steps.task import Task
from arithmoscope.store.atomic import whole, write_whole
from arithmoscope.store.records import read_record, write_record

FORMATS = {"figures": ("png", "pdf"), "tables": ("csv", "md", "tex")}


def run(task: Task) -> None:
    page = task.output(".html")
    files = page.parent / "files"
    shutil.rmtree(files, ignore_errors=True)  # an earlier run may have had figures that this one lacks
    studies = [
        {"name": name, "title": title}
        | {
            kind: [_item(path, FORMATS[kind], files / name) for path in task.inputs[f"{name} {kind}"]]
            for kind in FORMATS
        }
        for name, title in task.settings["studies"]
    ]
    scoreboard = task.input("scoreboard")
    _copy(scoreboard.with_suffix(".csv"), files)
    rows = read_record(scoreboard)[0]["rows"]
    write_whole(page, render(task.settings["scale"], rows, studies, task.provenance.libraries))
    write_record(task.outputs[0], task.provenance)


def _item(record: Path, formats: tuple[str, ...], folder: Path) -> dict[str, Any]:
    for suffix in formats:
        _copy(record.with_suffix(f".{suffix}"), folder)
    return read_record(record)[0] | {"name": record.stem, "formats": formats}


def _copy(source: Path, folder: Path) -> None:
    with whole(folder / source.name) as scratch:
        shutil.copyfile(source, scratch)
