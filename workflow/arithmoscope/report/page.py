"""The report: one folder that opens offline."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

import yaml
from PIL import Image

from arithmoscope.claims.lines import claims_by_reading
from arithmoscope.claims.readings import READINGS
from arithmoscope.report import origin
from arithmoscope.report.markup import templates
from arithmoscope.report.methods import as_html, method_anchors
from arithmoscope.report.overview import OVERVIEWS, how_sure
from arithmoscope.report.parts import (
    VERDICTS,
    Part,
    Row,
    answers_of,
    claim_id,
    published_lines,
    read_part,
    readings_of,
    repeated_rows,
)
from arithmoscope.report.tables import verdicts_csv
from arithmoscope.store.atomic import link_atomically, write_atomically
from arithmoscope.store.provenance import Provenance, mixed_versions


def write_report(page: Path, inputs: Mapping[str, Sequence[Path]], provenance: Provenance) -> list[Path]:
    """Write the page, and return the files beside it. The job's settings describe the studies."""
    files = page.parent / "files"
    shutil.rmtree(files, ignore_errors=True)  # an earlier run may have had figures that this one lacks
    for kind in ("claims", "figures", "tables", "datasets"):
        for path in inputs[kind]:
            _put_beside(path, files / path.parent.name / kind / path.name)
    for scoreboard in inputs["scoreboard"]:
        link_atomically(scoreboard, files / "claims.csv")
    methods = inputs["methods"]
    for path in methods:
        html = as_html(path, (other.stem for other in methods))
        text = templates().get_template("report.methods.html").render(name=path.stem, html=html)
        write_atomically(files / "methods" / f"{path.stem}.html", text)
    parts = [read_part(study, inputs) for study in provenance.settings["studies"]]
    for part in parts:
        for figure in part["figures"]:  # with its size known, a picture that loads late moves nothing
            with Image.open(files / part["name"] / "figures" / f"{figure['name']}.png") as image:
                figure["size"] = image.size
    if lines := readings_of(parts, published_lines(provenance.settings["scale"])):
        write_atomically(files / "verdicts.csv", verdicts_csv(lines))
    write_atomically(page, render(provenance.settings["scale"], parts, method_anchors(methods), provenance))
    return [path for path in files.rglob("*") if path.is_file()]


def render(
    scale: str, parts: Sequence[Part], methods: Mapping[str, tuple[str, str]], provenance: Provenance
) -> str:
    """The report's HTML. The papers' claims get a line each, and an experiment's rows stay in its section."""
    lines = readings_of(parts, published_lines(scale))
    settings = origin.without_folders(provenance.settings.get("sections", {}))
    return (
        templates()
        .get_template("report.html")
        .render(
            scale=scale,
            parts=parts,
            papers=[_with_claims(part, lines) for part in parts if not part["question"]],
            answers=answers_of(parts),
            methods=methods,
            readings=READINGS,
            by_reading=claims_by_reading(lines),
            verdicts=VERDICTS,
            beside={part["name"]: repeated_rows(part, parts) for part in parts},
            libraries=provenance.libraries,
            mixed_libraries=mixed_versions([provenance]),
            commit=origin.commit(),
            settings=yaml.safe_dump(settings, sort_keys=False, allow_unicode=True, default_flow_style=None),
        )
    )


def _put_beside(path: Path, copy: Path) -> None:
    if path.suffix == ".md":  # a plain server names no encoding, and a browser then needs the mark
        write_atomically(copy, path.read_text(encoding="utf-8").encode("utf-8-sig"))
    elif path.suffix != ".json":
        link_atomically(path, copy)


def _with_claims(part: Part, lines: Sequence[Row]) -> Part:
    """A paper's part, with its claims and what the overview says of them."""
    claims = [
        {**line, "rows": [row for row in part["rows"] if claim_id(row) == line["id"]]}
        for line in lines
        if line["study"] == part["name"]
    ]
    return part | {
        "claims": claims,
        "by_reading": claims_by_reading(claims),
        "overview": OVERVIEWS[part["name"]],
        "how_sure": how_sure(claims),
    }
