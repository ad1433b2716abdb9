"""The finished studies as Markdown pages, in a folder that is meant to be committed.

A study that this run has not finished stays as an earlier one published it.
"""

import json
import logging
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from PIL import Image

from arithmoscope.errors import UserError
from arithmoscope.report import markdown, origin
from arithmoscope.report.methods import method_anchors
from arithmoscope.report.parts import Part, read_part, readings_of, records_of, study_files
from arithmoscope.report.sources import METHODS
from arithmoscope.report.tables import as_csv, claims_csv, verdicts_csv
from arithmoscope.store.atomic import atomic_path, write_atomically
from arithmoscope.store.provenance import Provenance, mixed_versions
from arithmoscope.store.records import read_record, write_record

RECORD = "run.json"


def publish(inputs: Mapping[str, Sequence[Path]], provenance: Provenance) -> list[str]:
    """Write the pages of the studies that the job's settings describe, and return their names."""
    settings, studies, order = (provenance.settings[key] for key in ("run", "studies", "order"))
    folder = Path(settings["publish_to"]).expanduser()
    if not studies:
        raise UserError("No study here is finished and current. Name one too, as in `snakemake all publish`.")
    _check_ours([folder / "README.md", *(folder / f"{name}.md" for name in order)])
    parts = {name: _earlier(path) for name in order if (path := folder / name / RECORD).exists()}
    made_by = _origin(settings, provenance)
    for study in studies:
        name = study["name"]
        sections = (
            ("modular", "painting", "experiments", "sweeps") if study["question"] else (study["family"],)
        )
        about = {
            "kept": name in provenance.settings["kept"],
            "mixed_libraries": mixed_versions(read_record(path)[1] for path in records_of(name, inputs)),
            "settings": origin.without_folders({section: settings[section] for section in sections}),
        }
        parts[name] = read_part(study, inputs) | {"origin": made_by | about}
        if networks := origin.trained_by(map(Path, provenance.settings["checkpoints"][name])):
            write_atomically(folder / name / "networks.csv", as_csv(networks))
            parts[name]["origin"]["lists_networks"] = True
        _write_files(parts[name], study_files(name, inputs["figures"]), folder / name)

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
    if lines := readings_of(ordered):
        write_atomically(folder / "verdicts.csv", verdicts_csv(lines))
        write_record(folder / "verdicts.json", Provenance(), rows=lines)  # for `arithmoscope claims`
    write_atomically(folder / "README.md", markdown.index(ordered, manual))
    names = [study["name"] for study in studies]
    logging.getLogger("arithmoscope").info("Wrote %s to %s.", ", ".join(names), folder)
    return names


def _check_ours(pages: list[Path]) -> None:
    for page in pages:
        if page.exists() and not page.read_bytes().startswith(markdown.MARK.encode()):
            raise UserError(f"{page} was not written by `publish`. Set publish_to to a folder of its own.")


def _earlier(path: Path) -> Part:
    try:
        return {"repeats": ""} | dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError):
        raise UserError(
            f"{path} is damaged. Restore it, or delete it and publish that study again."
        ) from None


def _origin(settings: dict[str, Any], provenance: Provenance) -> dict[str, Any]:
    return {
        "scale": settings["scale"],
        "commit": origin.commit(),
        "hardware": origin.hardware(),
        "gpu": settings["gpu"],
        "libraries": provenance.libraries,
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
