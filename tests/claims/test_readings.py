"""The rule by which a claim's rows give its reading, point by point (docs/readings.md)."""

import csv
import io
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pytest

from arithmoscope.claims.claim import Control, Finding, claim, control
from arithmoscope.claims.criterion import above, at_least, below, paper_has, paper_reaches, paper_stays_under
from arithmoscope.claims.effects import with_effect
from arithmoscope.claims.estimate import Estimate, exactly, over_networks
from arithmoscope.claims.intervals import SHARE_OF_FEW, percent_of
from arithmoscope.claims.lines import read_claims
from arithmoscope.claims.scoreboard import not_run, rows
from arithmoscope.report.markdown import readings_table
from arithmoscope.report.parts import describe_papers_number
from arithmoscope.report.readme import BLOCK, with_readings
from arithmoscope.report.tables import verdicts_csv

CLAIM = claim("M2", "a disc", evidence="figure")(lambda clusters: [])
HOLDS, DIFFERS, STRADDLES = (Estimate(x, x - 0.1, x + 0.1, 5) for x in (0.9, 0.2, 0.5))
ONE_HOLDS, ONE_DIFFERS = Estimate(0.9, networks=1), Estimate(0.2, networks=1)
MATCH = (Control("untrained", exactly(0.88)),)
SPREAD = np.array([-0.02, -0.01, 0, 0, 0.01, 0.02])


def finding(estimate, part="a", **fields):
    usual = {"measure": "share", "criterion": above(0.5), "recipe": "paper"}
    return Finding(estimate=estimate, part=part, **usual | fields)


def judged(*findings):
    return [asdict(row) for row in rows(CLAIM, findings, "modular")]


def row(*arguments, **fields):
    return judged(finding(*arguments, **fields))[0]


def line_of(*board):
    (line,) = read_claims(board)
    return line


def against_untrained(trained, untrained, **fields):
    """A row with one number for each network, and its effect."""
    stated = finding(over_networks(trained), controls=(control("untrained", untrained),), **fields)
    return judged(*with_effect(stated))


@pytest.mark.parametrize(
    ("board", "reading"),
    [
        ([row(Estimate(None))], "not run"),
        ([row(Estimate(None)), row(HOLDS, "b", primary=False)], "not run"),
        ([row(HOLDS), row(Estimate(None), "b")], "replicates"),
        ([row(HOLDS), row(STRADDLES, "b")], "replicates"),
        ([row(HOLDS), row(STRADDLES, "b"), row(STRADDLES, "c")], "unsettled"),
        ([row(STRADDLES), row(DIFFERS, "b")], "differs"),
        ([row(HOLDS), row(DIFFERS, "b")], "partly"),
        ([row(HOLDS), row(HOLDS, "b", controls=MATCH)], "partly"),
        ([row(HOLDS), row(DIFFERS, "b", primary=False)], "replicates"),
        ([row(HOLDS, controls=MATCH)], "control matches"),
        ([row(DIFFERS, controls=MATCH)], "differs"),
        ([row(HOLDS, controls=(replace(MATCH[0], should_hold=True),))], "replicates"),
        ([row(HOLDS, controls=(Control("published", exactly(0), should_hold=True),))], "replicates"),
        ([row(HOLDS, cannot_fail="so built.")], "not run"),
        ([row(HOLDS, cannot_fail="so built."), row(DIFFERS, "b")], "differs"),
        ([row(exactly(0))], "differs"),
    ],
)
def test_the_conditions_give_the_reading_and_a_reason(board, reading):
    line = line_of(*board)
    assert line["reading"] == reading
    assert line["because"].endswith(".")
    assert " ." not in line["because"]


@pytest.mark.parametrize(
    ("board", "reading"),
    [
        ([row(ONE_HOLDS)], "too few networks"),
        ([row(ONE_DIFFERS)], "too few networks"),
        ([row(Estimate(None, networks=2))], "too few networks"),  # too few to give a number at all
        ([row(ONE_DIFFERS), row(HOLDS, "b")], "replicates"),
        ([row(ONE_HOLDS), row(DIFFERS, "b")], "differs"),
        ([row(DIFFERS, recipe="pooled")], "not run"),
        ([row(HOLDS, recipe="paper; 400 epochs")], "not run"),
        ([row(HOLDS), row(DIFFERS, recipe="stopped on purity", variant="stopped")], "replicates"),
        ([row(HOLDS), row(DIFFERS, "b", recipe="pooled")], "replicates"),
        ([row(HOLDS, recipe="pooled"), row(DIFFERS)], "differs"),
        ([row(HOLDS, recipe="pooled"), row(ONE_DIFFERS)], "too few networks"),
    ],
)
def test_a_single_seed_or_another_recipe_decides_nothing(board, reading):
    assert line_of(*board)["reading"] == reading


def test_rows_that_decide_nothing_still_give_their_direction():
    assert line_of(row(ONE_DIFFERS))["because"] == (
        "The networks are too few for a reading. By their mean, it leans against the paper."
    )
    ours = line_of(row(HOLDS, recipe="pooled"), row(DIFFERS, "b", recipe="pooled"))
    assert ours["because"] == (
        "By a recipe of ours (pooled), which decides nothing, 1 of 2 conditions lean toward the paper."
    )


@pytest.mark.parametrize(("share", "settled"), [(1, "replicates"), (0, "differs")])
def test_five_networks_cannot_settle_a_majority_of_clusters_and_six_can(share, settled):
    lines = [line_of(row(over_networks([share] * count, SHARE_OF_FEW))) for count in (5, 6)]
    assert [line["reading"] for line in lines] == ["too few networks", settled]


def test_networks_that_agree_exactly_are_not_called_too_few():
    assert line_of(row(over_networks([0.9] * 6)))["reading"] == "unsettled"
    assert line_of(*against_untrained(0.9 + SPREAD, 0.9 + SPREAD))["reading"] == "control matches"


@pytest.mark.parametrize(("criterion", "sign"), [(at_least(0.9), 1), (below(-0.9), -1)])
def test_our_own_threshold_decides_nothing_and_the_effect_does(criterion, sign):
    stated, effect = against_untrained(sign * (0.7 + SPREAD), sign * (0.1 - SPREAD), criterion=criterion)
    assert (stated["verdict"], stated["primary"]) == ("differs", False)
    assert (effect["id"], effect["measured"]) == ("M2.a.effect", pytest.approx(0.6))
    line = line_of(stated, effect)
    assert (line["reading"], line["measured"]) == ("replicates", pytest.approx(sign * 0.7))
    worse = against_untrained(sign * (0.1 + SPREAD), sign * (0.7 - SPREAD), criterion=criterion)
    assert line_of(*worse)["reading"] == "differs"


def test_an_effect_pairs_each_network_with_its_own_control():
    untrained = np.array([0.1, 0.9, np.nan, 0.3, 0.6, 0.5])
    _, effect = against_untrained(untrained + 0.2 + SPREAD, untrained)
    assert (effect["networks"], effect["verdict"]) == (5, "holds")
    assert 0.17 < effect["low"] < effect["high"] < 0.23


@pytest.mark.parametrize(
    ("trained", "untrained", "reading"),
    [
        (0.6 + SPREAD, 0.00006, "replicates"),  # M17's control meets the criterion, and is nowhere near
        (0.6 + SPREAD, 0.57, "replicates"),  # within a tenth, but outside the interval
        (0.6 + 20 * SPREAD, 0.4, "replicates"),  # inside the interval, but not within a tenth
        (0.6 + SPREAD, 0.59, "control matches"),
        (0.6 + SPREAD, 0.9, "control matches"),
    ],
)
def test_a_control_matches_only_if_it_does_as_well_as_the_trained_networks(trained, untrained, reading):
    controls = (control("untrained", [untrained] * 6),)
    line = line_of(row(over_networks(trained), criterion=above(0), controls=controls))
    assert line["reading"] == reading
    assert ("That control is: untrained." in line["because"]) == (reading == "control matches")


@pytest.mark.parametrize(("number", "reading"), [(0.9, "control matches"), (0.99, "differs")])
def test_without_an_effect_the_papers_number_must_hold_for_a_control_to_match(number, reading):
    board = against_untrained(0.9 + SPREAD, [1] * 6, number=paper_reaches(number))
    assert line_of(*board)["reading"] == reading


@pytest.mark.parametrize(
    ("number", "reading", "words"),
    [
        (paper_has(0.93), "replicates", "within our range; our mean is 0.03 lower"),  # but not the mean's
        (paper_has(0.95), "differs", "outside our range; our mean is 0.05 lower"),
        (paper_has(0.95, 0.02), "replicates", "within our range; our mean is 0.05 lower"),
        (paper_has(0.8), "differs", "outside our range; our mean is 0.1 higher"),
        (paper_reaches(0.8), "replicates", "bettered by our range; our mean is 0.1 higher"),
        (paper_reaches(0.95), "differs", "outside our range; our mean is 0.05 lower"),
        (paper_stays_under(0.95), "replicates", "bettered by our range; our mean is 0.05 lower"),
        (paper_stays_under(0.8), "differs", "outside our range; our mean is 0.1 higher"),
    ],
)
def test_a_papers_number_is_held_against_our_range_for_one_network(number, reading, words):
    line = line_of(row(over_networks(0.9 + SPREAD), criterion=number))
    assert (line["reading"], describe_papers_number(line)) == (reading, words)
    assert line["predicted_low"] < line["low"] < line["high"] < 0.93 < line["predicted_high"]


def test_counts_that_happen_to_agree_still_have_a_range():
    alike = over_networks([100 * 11 / 256] * 3, percent_of(256))
    assert [paper_has(100 * units / 256).verdict(alike) for units in (12, 30)] == ["holds", "differs"]


@pytest.mark.parametrize("networks", [3, 6, 20])
def test_a_number_from_one_more_of_our_networks_differs_in_one_run_of_twenty(networks):
    runs = np.random.default_rng(networks).normal(50, 3, (1000, 1 + networks))
    verdicts = [paper_has(theirs).verdict(over_networks(ours)) for theirs, *ours in runs]
    assert 30 <= verdicts.count("differs") <= 65


def test_a_line_names_its_conditions_and_shows_the_one_that_differs():
    line = line_of(
        row(HOLDS, condition="MLP-Add"),
        row(DIFFERS, "b", condition="Attention", paper="over half"),
        row(ONE_HOLDS, "c", condition="depth 2"),
        row(Estimate(None), "d", condition="depth 3"),
    )
    text = verdicts_csv([line])
    assert text.startswith("id,study,claim,paper,measured,low,high,networks,recipe,reading,")
    (stored,) = csv.DictReader(io.StringIO(text))
    assert stored["claim"] == (
        "A disc. It holds for MLP-Add. It differs for Attention. The networks are too few for depth 2. "
        "By their mean, it leans toward the paper. "
        "The authors' recipe was not run for 1 of its 4 conditions."
    )
    names = ("id", "paper", "measured", "networks", "measure", "reading", "first_reading")
    expected = ["M2", "over half", "0.2", "5", "Attention: share", "partly", "differs"]
    assert [stored[name] for name in names] == expected
    formats = (Path(__file__).parents[2] / "docs/formats.md").read_text(encoding="utf-8")
    assert [name for name in stored if f"`{name}`" not in formats] == []


def test_a_claim_with_one_condition_gives_the_number_that_decides_it():
    assert line_of(row(DIFFERS))["because"] == (
        "It differs: “share” is 0.2 [0.1, 0.3], and the criterion is > 0.5."
    )


def test_a_line_shows_the_papers_number_though_a_lead_over_other_networks_decides():
    stated = row(HOLDS, primary=False, paper="over 0.99", recipe="paper, 10 epochs")
    lead = row(Estimate(0.7, 0.6, 0.8, 5), "a.effect", recipe="paper, 10 epochs; paper, 20 epochs")
    line = line_of(stated, lead)
    assert (line["reading"], line["paper"], line["measured"]) == ("replicates", "over 0.99", 0.9)


def test_an_unsettled_line_shows_a_condition_that_is_open():
    assert line_of(row(HOLDS), row(STRADDLES, "b"), row(STRADDLES, "c"))["row"] == "M2.b"


def test_a_claim_that_was_not_run_says_why():
    assert line_of(asdict(not_run(CLAIM, "modular", "It needs pyoperon.")))["because"] == "It needs pyoperon."
    assert "did not measure it" in line_of(asdict(not_run(CLAIM, "modular")))["because"]


def test_the_table_of_readings_counts_each_papers_claims():
    readings = [("modular", "replicates"), ("modular", "differs"), *[("painting", "differs")] * 2]
    table = readings_table({"study": study, "reading": reading} for study, reading in readings)
    assert "| replicates | 1 | 0 |" in table
    assert "| differs | 1 | 2 |" in table


def test_the_readmes_readings_are_those_of_the_file_that_it_names():
    readme = Path(__file__).parents[2] / "README.md"
    text = readme.read_text(encoding="utf-8")
    assert BLOCK.search(text)
    assert with_readings(readme) == text, "Run `python -m arithmoscope.report.readme`."
