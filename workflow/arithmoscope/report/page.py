"""The report's pages."""

from collections import Counter
from collections.abc import Mapping, Sequence

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from arithmoscope.report.parts import (
    VERDICTS,
    Part,
    anchor,
    claim_sentence,
    describe_basis,
    format_measure,
    repeated_rows,
)
from arithmoscope.report.sources import TEMPLATES


def render(
    scale: str, parts: Sequence[Part], methods: Mapping[str, tuple[str, str]], libraries: Mapping[str, str]
) -> str:
    """The papers' claims make the scoreboard. An experiment's stay in its own section."""
    papers = [part for part in parts if not part["question"]]
    return (
        _environment()
        .get_template("report.html")
        .render(
            scale=scale,
            parts=parts,
            papers=papers,
            methods=methods,
            libraries=libraries,
            verdicts=VERDICTS,
            counts=Counter(row["verdict"] for part in papers or parts for row in part["rows"]),
            beside={part["name"]: repeated_rows(part, parts) for part in parts},
        )
    )


def render_methods(name: str, html: str) -> str:
    return _environment().get_template("report.methods.html").render(name=name, html=html)


def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "anchor": anchor,
        "measured": format_measure,
        "basis": describe_basis,
        "sentence": claim_sentence,
    }
    return environment
