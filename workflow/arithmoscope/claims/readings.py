"""One reading for each claim, from its rows of the scoreboard (docs/readings.md)."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from arithmoscope.claims.criterion import NOT_RUN, PROVISIONAL
from arithmoscope.claims.scoreboard import MATCHED, OTHER_RECIPE, TOO_FEW

Row = Mapping[str, Any]  # the fields of `scoreboard.Row`, as a study's claims.json holds them

READINGS = {
    "replicates": "Every condition that is settled holds, and at least half are settled.",
    "partly": "Some conditions hold, and others do not.",
    MATCHED: "The paper's number holds, but a control that should fail does as well.",
    "differs": "Some conditions differ, and none holds.",
    "unsettled": "There are enough networks to tell, but most intervals straddle the criterion's edge.",
    TOO_FEW: "The authors' recipe was run, but on too few networks to tell either way.",
    NOT_RUN: "No network is of the model and the recipe behind the claim.",
}
INELIGIBLE = (TOO_FEW, NOT_RUN)
SETTLED = ("replicates", "partly", MATCHED, "differs")
# What a condition may count as, from the most telling to the least.
COUNTS = ("differs", MATCHED, "holds", "inconclusive", TOO_FEW, OTHER_RECIPE, NOT_RUN)


def plain(verdict: str) -> str:
    """A verdict, less the mark that it is provisional."""
    return verdict.removeprefix(PROVISIONAL)


def best_runs(rows: Iterable[Row]) -> list[Row]:
    """Each test once: by the authors' recipe where that was run, and then on the most networks."""
    runs: dict[str, list[Row]] = {}
    for row in rows:
        runs.setdefault(row["twin"], []).append(row)
    return [max(twins, key=_worth) for twins in runs.values()]


def read_conditions(conditions: Sequence[Row]) -> str:
    """The reading of a claim that has these primary rows."""
    counts = Counter(row["counts_as"] for row in conditions)
    if counts["holds"] and (counts["differs"] or counts[MATCHED]):
        return "partly"
    if counts["differs"]:
        return "differs"
    if counts[MATCHED]:
        return MATCHED
    if counts["holds"] and counts["holds"] >= counts["inconclusive"]:
        return "replicates"
    if counts["inconclusive"]:
        return "unsettled"
    return TOO_FEW if counts[TOO_FEW] else NOT_RUN


def how_to_settle(conditions: Sequence[Row]) -> str:
    """Say how many networks would settle a claim. One condition must differ, or half of them hold."""
    held = sum(row["counts_as"] == "holds" for row in conditions)
    open_rows = [row for row in conditions if row["counts_as"] == "inconclusive"]
    ways = [(row["to_settle"], "against") for row in open_rows if row["leans"] == "differs"]
    towards = sorted(row["to_settle"] for row in open_rows if row["leans"] == "holds")
    needed = math.ceil((held + len(open_rows)) / 2) - held
    if len(towards) >= needed:
        ways.append((towards[needed - 1], "for"))
    if not ways:
        return "The networks that would settle it cannot be counted from these."
    count, way = min(ways)
    return f"About {count:,} networks would settle it, {way} the paper, if their mean and spread stayed."


def _worth(row: Row) -> tuple[bool, bool, int]:
    return row["counts_as"] != NOT_RUN, row["counts_as"] != OTHER_RECIPE, row["networks"]
