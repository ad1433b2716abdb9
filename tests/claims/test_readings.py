import csv
import io
from dataclasses import asdict
from pathlib import Path

import pytest

from arithmoscope.claims.claim import Control, Finding, claim
from arithmoscope.claims.criterion import above
from arithmoscope.claims.estimate import Estimate, exactly
from arithmoscope.claims.readings import read_claims
from arithmoscope.claims.scoreboard import rows
from arithmoscope.report.markdown import readings_table
from arithmoscope.report.readme import BLOCK, with_readings
from arithmoscope.report.tables import verdicts_csv

CLAIM = claim("M2", "a disc", evidence="figure")(lambda clusters: [])
HOLDS, DIFFERS, STRADDLES = (Estimate(x, x - 0.1, x + 0.1, 5) for x in (0.9, 0.2, 0.5))
ONE_HOLDS, ONE_DIFFERS = Estimate(0.9, networks=1), Estimate(0.2, networks=1)
MATCH = (Control("untrained", exactly(0.8)),)


def row(estimate, part="a", recipe="paper", **fields):
    finding = Finding(
        measure="share", estimate=estimate, criterion=above(0.5), recipe=recipe, part=part, **fields
    )
    return asdict(rows(CLAIM, [finding], "modular")[0])


@pytest.mark.parametrize(
    ("board", "reading"),
    [
        ([row(Estimate(None))], "not run"),
        ([row(Estimate(None)), row(HOLDS, "b", primary=False)], "not run"),
        ([row(HOLDS), row(Estimate(None), "b")], "replicates"),
        ([row(HOLDS), row(STRADDLES, "b")], "unsettled"),
        ([row(STRADDLES), row(DIFFERS, "b")], "differs"),
        ([row(HOLDS), row(DIFFERS, "b", primary=False)], "replicates"),
        ([row(HOLDS, controls=MATCH)], "control matches"),
        ([row(DIFFERS, controls=MATCH)], "differs"),
        ([row(HOLDS, controls=(Control("published", exactly(0.8), should_hold=True),))], "replicates"),
        ([row(HOLDS, cannot_fail="so built.")], "control matches"),
        ([row(HOLDS, cannot_fail="so built."), row(HOLDS, "b")], "replicates"),
        ([row(HOLDS), row(DIFFERS, recipe="stopped on purity", variant="stopped")], "depends on recipe"),
        ([row(HOLDS, controls=MATCH), row(DIFFERS, recipe="pooled")], "control matches"),
        ([row(HOLDS), row(STRADDLES, recipe="pooled")], "replicates"),
        # The paper's recipe is primary wherever it was run, whatever it gave.
        ([row(HOLDS, recipe="pooled"), row(DIFFERS)], "differs"),
        ([row(DIFFERS, recipe="pooled"), row(HOLDS)], "depends on recipe"),
        ([row(DIFFERS, recipe="pooled"), row(Estimate(None))], "differs"),
        ([row(HOLDS), row(ONE_HOLDS, "b")], "provisional: replicates"),
        ([row(ONE_DIFFERS), row(HOLDS, "b")], "provisional: differs"),
        ([row(ONE_DIFFERS), row(DIFFERS, "b")], "differs"),
        ([row(HOLDS), row(ONE_DIFFERS, recipe="pooled")], "provisional: depends on recipe"),
        ([row(exactly(0))], "differs"),
    ],
)
def test_the_first_reading_that_applies_is_the_claims(board, reading):
    assert [line["reading"] for line in read_claims(board)] == [reading]


def test_a_line_gives_the_row_that_decides_it_and_by_how_much():
    text = verdicts_csv(read_claims([row(HOLDS), row(DIFFERS, "b", paper="over half")]))
    assert text.startswith("id,study,claim,paper,measured,low,high,networks,recipe,reading\n")
    (line,) = csv.DictReader(io.StringIO(text))
    assert line["claim"] == "A disc. 1 of its 2 primary rows differs: M2.b has 0.2 and needs > 0.5."
    assert [line[name] for name in ("id", "paper", "measured", "networks")] == ["M2", "over half", "0.2", "5"]


def test_a_line_counts_the_primary_rows_that_were_not_run():
    assert read_claims([row(HOLDS), row(Estimate(None), "b")])[0]["because"].endswith(" 1 more was not run.")


def test_the_table_of_readings_counts_and_lists_the_claims():
    readings = {"M1": "replicates", "M2": "differs", "P3": "provisional: differs"}
    table = readings_table({"id": id, "reading": reading} for id, reading in readings.items())
    assert "| replicates | 1 | M1 |" in table
    assert "| differs | 2 | M2, P3\\* |" in table


def test_the_readmes_readings_are_those_of_the_file_that_it_names():
    readme = Path(__file__).parents[2] / "README.md"
    text = readme.read_text(encoding="utf-8")
    assert BLOCK.search(text)
    assert with_readings(readme) == text, "Run `python -m arithmoscope.report.readme`."
