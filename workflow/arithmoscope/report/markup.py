"""The templates' environment, and the marking of terms in their text."""

from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from arithmoscope.claims.glossary import ANY_TERM, TERMS, term_of
from arithmoscope.claims.readings import plain
from arithmoscope.report.parts import (
    anchor,
    claim_id,
    claim_sentence,
    describe_basis,
    describe_papers_number,
    describe_published,
    format_measure,
)
from arithmoscope.report.sources import TEMPLATES


def templates(folders: Sequence[Path] = ()) -> Environment:
    """The report's templates, and any in these other folders."""
    environment = Environment(
        loader=FileSystemLoader([*folders, TEMPLATES]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["terms"] = TERMS
    environment.filters |= {
        "anchor": anchor,
        "claim_id": claim_id,
        "measured": format_measure,
        "basis": describe_basis,
        "papers_number": describe_papers_number,
        "as_published": describe_published,
        "sentence": claim_sentence,
        "plain": plain,
        "explained": explain_terms,
    }
    return environment


def explain_terms(text: str) -> Markup:
    """The text, with the first use of each term as a button that shows its meaning."""
    button = Markup('<button class="term" popovertarget="term-{}">{}</button>')
    pieces: list[str] = []
    seen = set()
    done = 0
    for match in ANY_TERM.finditer(text):
        name = term_of(match)
        if name not in seen:
            pieces += [text[done : match.start()], button.format([*TERMS].index(name), match[0])]
            seen.add(name)
            done = match.end()
    return Markup().join([*pieces, text[done:]])
