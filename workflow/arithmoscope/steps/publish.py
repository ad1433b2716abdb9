"""The finished studies as Markdown pages, in a folder that is meant to be committed.

A study that this run has not finished stays as an earlier one published it.
"""

import json
import logging
import os
from pathlib import Path
from typing import Any

from PIL import Image

from arithmoscope.errors import UserError
from arithmoscope.report import markdown, origin
from arithmoscope.report.methods import method_anchors
from arithmoscope.report.parts import Part, read_part
from arithmoscope.report.sources import METHODS
from arithmoscope.report.tables import claims_csv
from arithmoscope.steps.task import Task
from arithmoscope.store.atomic import atomic_path, write_atomically
from arithmoscope.store.records import write_record

RECORD = "run.json"


def run(task: Task) -> None:
    settings, studies = task.settings["run"], task.settings["studies"]
    folder = Path(settings["publish_to"]).expanduser()
    if not studies:
        raise UserError("No study here is finished and current. Name one too, as in `snakemake all publish`.")
    order = task.settings["order"]
    _check_ours([folder / "README.md", *(folder / f"{name}.md" for name in order)])
    parts = {name: _earlier(path) for name in order if (path := folder / name / RECORD).exists()}
    for study in studies:
        part = parts[study["name"]] = read_part(study, task.inputs) | {"origin": _origin(task, study)}
        _write_files(part, task.inputs[f"{study['name']} figures"], folder / study["name"])

    ordered = [parts[name] for name in order if name in parts]
    # Links to the manual lead somewhere only from inside it.
    docs = METHODS[0].parent
    manual = os.path.relpath(docs, folder.resolve()) if folder.resolve().is_relative_to(docs) else ""
    where = method_anchors(METHODS).items() if manual else ()
    methods = {claim: f"{manual}/{page}.md#{anchor}" for claim, (page, anchor) in where}
    for part in ordered:
        write_atomically(folder / f"{part['name']}.md", markdown.page(part, ordered, methods))
    if rows := [row for part in ordered if not part["question"] for row in part["rows"]]:
        write_atomically(folder / "claims.csv", claims_csv(rows))
    write_atomically(folder / "README.md", markdown.index(ordered, manual))
    names = [study["name"] for study in studies]
    logging.getLogger("arithmoscope").info("Wrote %s to %s.", ", ".join(names), folder)
    write_record(task.outputs[0], task.provenance, studies=names)


def _check_ours(pages: list[Path]) -> None:
    for page in pages:
        if page.exists() and not page.read_bytes().startswith(markdown.MARK.encode()):
            raise UserError(f"{page} was not written by `publish`. Set publish_to to a folder of its own.")


def _earlier(path: Path) -> Part:
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError):
        raise UserError(
            f"{path} is damaged. Restore it, or delete it and publish that study again."
        ) from None


def _origin(task: Task, study: dict[str, Any]) -> dict[str, Any]:
    settings = task.settings["run"]
    sections = ("modular", "painting", "experiments") if study["question"] else (study["family"],)
    return {
        "scale": settings["scale"],
        "commit": origin.commit(),
        "kept": study["name"] in task.settings["kept"],
        "hardware": origin.hardware(),
        "gpu": settings["gpu"],
        "libraries": task.provenance.libraries,
        "settings": origin.without_folders({name: settings[name] for name in sections}),
    }


def _write_files(part: Part, figures: list[Path], folder: Path) -> None:
    for record in figures:
        # A palette of 256 colours looks the same, at a third of the size.
        with (
            Image.open(record.with_suffix(".png")) as image,
            atomic_path(folder / f"{record.stem}.png") as scratch,
        ):
            image.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
                scratch, "png", optimize=True
            )
    write_atomically(folder / "claims.csv", claims_csv(part["rows"]))
    write_atomically(folder / RECORD, json.dumps(part, indent=1, ensure_ascii=False) + "\n")
