"""The command that lists the papers' claims with their readings, and what our experiments found."""

import json
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arithmoscope.errors import UserError
from arithmoscope.report.sources import PUBLISHED_VERDICTS

if TYPE_CHECKING:
    from arithmoscope.claims.experiments import Answer

WIDTH = 100
INDENT = " " * 5
PUBLISHED = "These are the published readings, which come with arithmoscope."
LARGEST_FIRST = ("paper", "standard", "quick")  # `smoke` shows nothing, and counts only if it is configured

Line = Mapping[str, Any]


def claims(
    words: Annotated[
        list[str] | None, typer.Argument(help="Only the claims that match, such as disc, P13 or grokking.")
    ] = None,
    published: Annotated[
        bool, typer.Option("--published", help="The published readings, even if this folder has its own.")
    ] = False,
) -> None:
    """Show what the two papers claim, and what was found: by this folder's run, or as published."""
    from arithmoscope.claims.search import matches
    from arithmoscope.store.records import read_record

    folders = [] if published else _results_folders()
    record, heading = _verdicts(folders)
    query = " ".join(words or ())
    lines = [line for line in read_record(record)[0]["rows"] if matches(query, line["words"])]
    answers = [(answer, source) for answer, source in _answers(folders) if matches(query, answer.words)]
    if not lines and not answers:
        raise UserError(f"No claim matches “{query}”. Try a word such as torus, or an id such as P13.")
    blocks = [heading, *_describe_papers(lines), _key(lines, with_terms=bool(query))] if lines else []
    if lines and answers:
        blocks.append(_list_experiments([answer for answer, _ in answers]))
    else:
        blocks += [_describe_answer(answer, source) for answer, source in answers]
    for block in blocks:
        for text in block.split("\n"):
            typer.echo(textwrap.fill(text, WIDTH, subsequent_indent=INDENT))
        typer.echo()


def _results_folders() -> list[Path]:
    """Where this folder's results may be, with the configured scale first."""
    from arithmoscope.config.files import config_from_arguments
    from arithmoscope.config.load import load_settings, results_root

    root = results_root(load_settings(config_from_arguments([])))
    return [root.with_name(scale) for scale in (root.name, *LARGEST_FIRST)]


def _first_existing(folders: Sequence[Path], name: str) -> Path | None:
    return next((folder / name for folder in folders if (folder / name).exists()), None)


def _verdicts(folders: Sequence[Path]) -> tuple[Path, str]:
    """The readings of this folder's run, or else the published ones, and a sentence that says which."""
    from arithmoscope.claims.lines import is_by_present_rule
    from arithmoscope.store.records import read_record

    for record in (folder / "tables/verdicts.json" for folder in folders):
        if record.exists() and all(map(is_by_present_rule, read_record(record)[0]["rows"])):
            return record, f"These are this folder's readings, from {record.with_suffix('.csv')}."
    if folders:
        return PUBLISHED_VERDICTS, f"{PUBLISHED} `arithmoscope run` makes your own."
    return PUBLISHED_VERDICTS, PUBLISHED


def _answers(folders: Sequence[Path]) -> Iterator[tuple["Answer", str]]:
    """What each experiment found in this folder's run, or else as published, and a sentence on which."""
    from arithmoscope.claims.experiments import Answer
    from arithmoscope.store.records import read_record
    from arithmoscope.studies.experiments.catalogue import EXPERIMENTS

    for name, experiment in EXPERIMENTS.items():
        published = PUBLISHED_VERDICTS.parent / name / "run.json"
        if record := _first_existing(folders, f"tables/{name}/claims.json"):
            rows = read_record(record)[0]["rows"]
            source = f"These are this folder's findings, from {record.with_suffix('.csv')}."
        elif published.exists():
            rows = json.loads(published.read_bytes())["rows"]
            source = "These are the published findings."
        else:
            continue
        yield Answer(name, experiment.title, experiment.question, rows), source


def _list_experiments(answers: Sequence["Answer"]) -> str:
    """A line for each experiment, to follow the papers' claims."""
    heading = f"Our own experiments. `arithmoscope claims {answers[0].id}` shows what one found."
    return "\n".join([heading, *(f"{answer.id:<5}{answer.title}" for answer in answers)])


def _describe_answer(answer: "Answer", source: str) -> str:
    """One experiment as text: its question, and each finding over its rows' verdicts and numbers."""
    from arithmoscope.report.parts import claim_sentence, format_measure

    texts = [f"{answer.id:<5}{answer.title}", answer.question, source]
    for rows in answer.findings.values():
        texts += ["", claim_sentence(rows[0])]
        for test, tested in groupby(rows, itemgetter("test")):
            if test:
                texts.append(f"  {test}")
            texts += [f"    {row['verdict'].upper()}. {row['id']} {format_measure(row)}" for row in tested]
    return f"\n{INDENT}".join(texts)


def _describe_papers(lines: Sequence[Line]) -> Iterator[str]:
    """For each paper, how sure its readings are, and then its claims."""
    from arithmoscope.report.overview import how_sure

    for study in dict.fromkeys(line["study"] for line in lines):
        study_lines = [line for line in lines if line["study"] == study]
        yield f"The {study} study. {how_sure(study_lines)}"
        yield from map(_describe, study_lines)


def _describe(line: Line) -> str:
    """One claim as text: what it says, its reading, and the paper's number and ours."""
    from arithmoscope.report.parts import (
        describe_basis,
        describe_papers_number,
        describe_published,
        format_measure,
    )

    whose = "" if line["read_by"] == "this run" else ", as published"
    facts = [f"{line['reading'].upper()}{whose}. {line['because']}"]
    if line["measure"]:
        facts.append(f"Measure: {line['measure']}.")
    if line["paper"]:
        beside = describe_papers_number(line)
        facts.append(f"Paper: {line['paper']} ({beside})." if beside else f"Paper: {line['paper']}.")
    if published := describe_published(line):
        facts.append(f"Published: {published}.")
    if line["measured"] is not None:
        basis = f", on {describe_basis(line)}" if line["networks"] else ""
        facts.append(f"{'This run' if published else 'Ours'}: {format_measure(line)}{basis}.")
    return f"\n{INDENT}".join([f"{line['id']:<5}{line['says']}", *facts])


def _key(lines: Sequence[Line], with_terms: bool) -> str:
    """What the readings mean and, for a few claims, their terms."""
    from arithmoscope.claims.glossary import ANY_TERM, TERMS, term_of
    from arithmoscope.claims.lines import claims_by_reading
    from arithmoscope.claims.readings import READINGS

    key = {reading: READINGS[reading] for reading in claims_by_reading(lines)}
    if with_terms:
        text = " ".join(line[field] for line in lines for field in ("claim", "measure", "recipe"))
        key |= {name: TERMS[name].meaning for name in map(term_of, ANY_TERM.finditer(text))}
    return "\n".join(f"{name}: {meaning}" for name, meaning in key.items())
