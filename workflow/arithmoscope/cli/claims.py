"""The command that lists the papers' claims and their readings."""

import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from arithmoscope.errors import UserError
from arithmoscope.report.sources import PUBLISHED_VERDICTS

WIDTH = 100
INDENT = " " * 5
PUBLISHED = "These are the published verdicts, which come with arithmoscope."
LARGEST_FIRST = ("paper", "standard", "quick")  # `smoke` shows nothing, and counts only if it is configured

Line = Mapping[str, Any]


def claims(
    words: Annotated[
        list[str] | None, typer.Argument(help="Only the claims that match, such as disc, P13 or differs.")
    ] = None,
    published: Annotated[
        bool, typer.Option("--published", help="The published verdicts, even if this folder has its own.")
    ] = False,
) -> None:
    """Show what the two papers claim, and what was found: by this folder's run, or as published."""
    from arithmoscope.claims.glossary import matches
    from arithmoscope.report.overview import how_sure
    from arithmoscope.store.records import read_record

    record, heading = (PUBLISHED_VERDICTS, PUBLISHED) if published else _local_or_published()
    query = " ".join(words or ())
    matching = [line for line in read_record(record)[0]["rows"] if matches(query, line["words"])]
    if not matching:
        raise UserError(f"No claim matches “{query}”. Try a word such as torus, or an id such as P13.")
    blocks = [heading]
    for study in dict.fromkeys(line["study"] for line in matching):
        study_lines = [line for line in matching if line["study"] == study]
        blocks += [f"The {study} study. {how_sure(study_lines)}", *map(_describe, study_lines)]
    for block in [*blocks, _key(matching, with_terms=bool(query))]:
        for text in block.split("\n"):
            typer.echo(textwrap.fill(text, WIDTH, subsequent_indent=INDENT))
        typer.echo()


def _local_or_published() -> tuple[Path, str]:
    """The verdicts of this folder's run, or else the published ones, and a sentence that says which."""
    from arithmoscope.config.files import config_from_arguments
    from arithmoscope.config.load import load_settings, results_root

    root = results_root(load_settings(config_from_arguments([])))
    records = (root.with_name(scale) / "tables/verdicts.json" for scale in (root.name, *LARGEST_FIRST))
    if record := next(filter(Path.exists, records), None):
        return record, f"These are this folder's verdicts, from {record.with_suffix('.csv')}."
    return PUBLISHED_VERDICTS, f"{PUBLISHED} `arithmoscope run` makes your own."


def _describe(line: Line) -> str:
    """One claim as text: what it says, its reading, and the paper's number and ours."""
    from arithmoscope.report.parts import describe_basis, format_measure

    facts = [f"{line['reading'].upper()}. {line['because']}"]
    if line["paper"]:
        facts.append(f"Paper: {line['paper']}")
    if line["measured"] is not None:
        measure, _, criterion = line["test"].rpartition(": ")
        basis = f", on {describe_basis(line)}" if line["networks"] else ""
        facts.append(
            f"Ours: {format_measure(line)}{basis}. "
            f"This is the measure “{measure}”, which must be {criterion}."
        )
    return f"\n{INDENT}".join([f"{line['id']:<5}{line['says']}", *facts])


def _key(lines: Sequence[Line], with_terms: bool) -> str:
    """What the readings mean and, for a few claims, their terms."""
    from arithmoscope.claims.glossary import ANY_TERM, TERMS, term_of
    from arithmoscope.claims.readings import READINGS, claims_by_reading

    key = {reading: READINGS[reading] for reading in claims_by_reading(lines)}
    if with_terms:
        text = " ".join(line[field] for line in lines for field in ("claim", "test", "recipe"))
        key |= {name: TERMS[name].meaning for name in map(term_of, ANY_TERM.finditer(text))}
    return "\n".join(f"{name}: {meaning}" for name, meaning in key.items())
