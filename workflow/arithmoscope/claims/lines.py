"""A line for each claim: its reading, why it has it, and our number beside the paper's."""

import csv
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from arithmoscope.claims.criterion import NOT_RUN
from arithmoscope.claims.estimate import Estimate
from arithmoscope.claims.readings import (
    COUNTS,
    INELIGIBLE,
    READINGS,
    Row,
    best_runs,
    how_to_settle,
    read_conditions,
)
from arithmoscope.claims.scoreboard import MATCHED, OTHER_RECIPE, TOO_FEW
from arithmoscope.claims.search import search_words

Line = dict[str, Any]

NUMBERS = ("paper", "measured", "low", "high", "networks", "recipe")
AGAINST_PAPER = ("paper_predicted", "paper_bettered", "paper_miss")
COLUMNS = (
    *("id", "study", "claim", *NUMBERS, "reading", "read_by", "measure"),
    *("predicted_low", "predicted_high", *AGAINST_PAPER),
    *("published", "published_low", "published_high", "first_reading"),
)
THIS_RUN, PUBLISHED = "this run", "the published run"
FIRST_READINGS = Path(__file__).with_name("first_readings.csv")
NO_NETWORK = "This run did not measure it on the model and the recipe behind it."
HEADINGS = {
    "holds": "It holds",
    "differs": "It differs",
    MATCHED: "A control does as well",
    "inconclusive": "It is inconclusive",
}


def read_claims(rows: Iterable[Row], published: Iterable[Line] = ()) -> list[Line]:
    """A line for each claim. Where no row is eligible, it has the reading of its `published` line.

    Rows that were judged by the first rule give no line, and its published lines are not shown.
    """
    by_claim: dict[str, list[Row]] = {}
    for row in rows:
        if "counts_as" in row:
            by_claim.setdefault(row["id"].split(".")[0], []).append(row)
    earlier = {line["id"]: line for line in published if is_by_present_rule(line)}
    return [_line(name, best_runs(tests), earlier.get(name)) for name, tests in by_claim.items()]


def is_by_present_rule(line: Row) -> bool:
    return "read_by" in line


def claims_by_reading(lines: Iterable[Row]) -> dict[str, list[Row]]:
    """The lines with each reading that occurs."""
    all_lines = [*lines]
    grouped = {name: [line for line in all_lines if line["reading"] == name] for name in READINGS}
    return {name: group for name, group in grouped.items() if group}


def _line(name: str, rows: Sequence[Row], published: Line | None) -> Line:
    conditions = [row for row in rows if row["primary"]]
    reading = read_conditions(conditions)
    settled = how_to_settle(conditions) if reading == "unsettled" else ""
    read: Line = {
        "reading": reading,
        "read_by": THIS_RUN,
        "because": " ".join(filter(None, [*_reasons(reading, conditions, rows), settled])) or NO_NETWORK,
        "settled": settled,
        **_numbers(_row_to_show(reading, conditions, rows)),
        **dict.fromkeys(("published", "published_low", "published_high")),
    }
    if published and reading in INELIGIBLE and published["reading"] != NOT_RUN:
        read |= _as_published(published, rows)
    says = rows[0]["says"].rstrip(".")
    says = f"{says[:1].upper()}{says[1:]}."
    texts = (row[field] for row in rows for field in ("id", "test", "recipe", "evidence"))
    return read | {
        "id": name,
        "study": rows[0]["study"],
        "says": says,
        "claim": f"{says} {read['because']}".strip(),
        "first_reading": _first_readings().get(name, ""),
        "words": search_words(name, rows[0]["study"], says, read["reading"], *texts),
    }


def _as_published(published: Line, rows: Sequence[Row]) -> Line:
    """The published reading, with this run's number for the same measure beside the published range."""
    ours = next((row for row in rows if row["twin"] == published["row"]), None)
    return _numbers(ours) | {
        **{key: published[key] for key in ("reading", "because", "settled", "paper", "measure", "row")},
        **{key: published[key] for key in AGAINST_PAPER},
        "read_by": PUBLISHED,
        "published": published["measured"],
        "published_low": published["predicted_low"],
        "published_high": published["predicted_high"],
    }


def _row_to_show(reading: str, conditions: Sequence[Row], rows: Sequence[Row]) -> Row | None:
    """The row of the most telling condition, or one near it that has a number of the paper's."""
    run = [row for row in conditions if row["counts_as"] != NOT_RUN and row["measured"] is not None]
    if not run:
        return None
    if reading == "unsettled":  # which a condition that holds does not explain
        run = [row for row in run if row["counts_as"] != "holds"] or run
    telling = min(run, key=lambda row: COUNTS.index(row["counts_as"]))
    stated = next((row for row in rows if row["twin"] == telling["twin"].removesuffix(".effect")), telling)
    with_number = [row for row in rows if row["paper_miss"] is not None and row["recipe"] == stated["recipe"]]
    alike = [row for row in with_number if row["condition"] == stated["condition"]]
    return stated if stated["paper"] else next(iter([*alike, *with_number]), stated)


def _numbers(row: Row | None) -> Line:
    if row is None or row["counts_as"] == NOT_RUN:
        unknown = ("measured", "low", "high", "predicted_low", "predicted_high", *AGAINST_PAPER)
        return dict.fromkeys(unknown) | {"paper": "", "networks": 0, "recipe": "", "measure": "", "row": ""}
    low, high = row["predicted"] or (None, None)
    measure = _measure(row)
    return {key: row[key] for key in (*NUMBERS, *AGAINST_PAPER)} | {
        "predicted_low": low,
        "predicted_high": high,
        "measure": measure if row["condition"] in measure else f"{row['condition']}: {measure}",
        "row": row["twin"],
    }


def _reasons(reading: str, conditions: Sequence[Row], rows: Sequence[Row]) -> Iterator[str]:
    """Name the conditions that count, and then those that do not."""
    counted = {name: [row for row in conditions if row["counts_as"] == name] for name in COUNTS}
    for name, heading in HEADINGS.items():
        if names := _names(counted[name]):
            yield f"{heading} for {names}."
        else:
            yield from (f"{heading}{_by_its_test(row)}." for row in counted[name])
        if name == MATCHED and counted[name]:
            yield f"That control is: {'; '.join(dict.fromkeys(row['matched'] for row in counted[name]))}."
    if few := counted[TOO_FEW]:
        named = _names(few) if reading != TOO_FEW else ""  # or else they are all that were run
        yield f"The networks are too few for {named or 'a reading'}."
        if direction := _direction(few):
            yield f"By their mean, {direction}."
    if reading != NOT_RUN and (left := counted[OTHER_RECIPE] + counted[NOT_RUN]):
        yield f"The authors' recipe was not run for {len(left)} of its {len(conditions)} conditions."
    if reading == NOT_RUN:
        yield from dict.fromkeys(row["note"] for row in rows if not row["test"])
    if direction := _direction(ours := counted[OTHER_RECIPE]):
        yield f"By a recipe of ours ({ours[0]['recipe']}), which decides nothing, {direction}."
    corrected = [row for row in rows if row["twin"].endswith(".controlled.effect") and not row["primary"]]
    if reading == MATCHED and any(row["counts_as"] == "holds" for row in corrected):
        yield "With our correction to the method, the trained networks do lead the control."


def _names(rows: Sequence[Row]) -> str:
    return "; ".join(dict.fromkeys(row["condition"] for row in rows if row["condition"]))


def _measure(row: Row) -> str:
    return row["test"].rpartition(": ")[0]


def _by_its_test(row: Row) -> str:
    """What stands for the name of a claim's only condition. The line may show another row's number."""
    number = Estimate(row["measured"], row["low"], row["high"])
    found = "undefined" if number.value is None else f"{number:.4g}"
    return f": “{_measure(row)}” is {found}, and the criterion is {row['criterion']}"


def _direction(rows: Sequence[Row]) -> str:
    """Say which way some rows lean, by their means alone, if any has one."""
    agreeing = [row["agrees"] for row in rows if row["measured"] is not None]
    if len(agreeing) > 1:
        return f"{sum(agreeing)} of {len(agreeing)} conditions lean toward the paper"
    return "".join(f"it leans {'toward' if agrees else 'against'} the paper" for agrees in agreeing)


@cache
def _first_readings() -> Mapping[str, str]:
    """The readings that version 0.2.0 published, by an earlier rule and on other modular networks."""
    with FIRST_READINGS.open(encoding="utf-8", newline="") as file:
        return {line["id"]: line["reading"] for line in csv.DictReader(file)}
