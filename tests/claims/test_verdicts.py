import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from arithmoscope.claims.claim import Control, Finding, Reference, claim
from arithmoscope.claims.criterion import above, at_least, at_most, between
from arithmoscope.claims.estimate import Estimate, exactly, from_draws, over_networks, resampled
from arithmoscope.claims.scoreboard import in_order, rows

CLAIM = claim("M2", "a disc", evidence="figure")(lambda clusters: [])
HIGH = [0.89, 0.9, 0.91]


def row(values, *controls, verdicts=True):
    finding = Finding(
        measure="share",
        estimate=over_networks(values),
        criterion=above(0.5),
        recipe="paper",
        controls=controls,
    )
    return rows(CLAIM, [finding], "modular", verdicts)[0]


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.floats(-100, 100), min_size=3, max_size=20).filter(lambda values: np.ptp(values) > 1e-3))
def test_the_interval_is_students(values):
    estimate = over_networks(values)
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert (estimate.low, estimate.high) == pytest.approx(expected, abs=1e-9)


def test_a_resampled_interval_covers_the_truth_and_is_not_vacuous():
    rng = np.random.default_rng(0)
    samples = [(rng.normal(1, 1, 40), rng.normal(0, 1, 40)) for _ in range(40)]
    estimates = [resampled(lambda x, y: x.mean() - y.mean(), *pair, draws=200) for pair in samples]
    assert sum(estimate.low < 1 < estimate.high for estimate in estimates) >= 34
    assert all(estimate.high - estimate.low < 1.3 for estimate in estimates)


@pytest.mark.parametrize(
    ("criterion", "low", "high", "verdict"),
    [
        (above(1), 1.1, 2, "holds"),
        (above(1), 0, 0.9, "differs"),
        (above(1), 0.9, 1.1, "inconclusive"),
        (above(1), 1, 1, "differs"),
        (at_least(1), 1, 1, "holds"),
        (at_most(0), 0, 0, "holds"),
        (between(1, 2), 0, 3, "inconclusive"),
        (between(1, 2), 2.1, 3, "differs"),
        (between(1, 2), 1.2, 1.8, "holds"),
    ],
)
def test_a_verdict_is_where_the_interval_lies(criterion, low, high, verdict):
    assert criterion.verdict(Estimate((low + high) / 2, low, high, 5)) == verdict


def test_fewer_than_three_networks_give_a_provisional_verdict_and_no_interval():
    assert (row([0.9, 0.8]).verdict, row([0.9, 0.8]).low) == ("provisional: holds", None)
    assert row([0.1]).verdict == "provisional: differs"
    assert above(0).verdict(exactly(1)) == "holds"


def test_networks_without_a_value_are_counted_and_settle_nothing():
    partly = row([0.9, 0.9, np.nan])
    assert (partly.networks, partly.verdict) == (2, "provisional: holds")
    assert "Undefined on 1" in partly.claim
    assert row([np.nan]).verdict == "inconclusive"


def test_what_was_not_run_says_so():
    assert row([]).verdict == "not run"
    assert row(HIGH, verdicts=False).verdict == "not run"
    assert [(row.id, row.verdict) for row in rows(CLAIM, [], "modular")] == [("M2", "not run")]


def test_a_control_that_does_as_well_is_flagged():
    assert row(HIGH, Control("untrained", exactly(0.8))).control_passes is False  # it meets the criterion
    weak = row(HIGH, Control("untrained", exactly(0.89)))
    assert (weak.verdict, weak.control_passes) == ("holds", True)
    assert "shows little" in weak.claim
    assert row(HIGH, Reference("published", exactly(0.8))).control_passes is None


@pytest.mark.parametrize(
    ("value", "should_hold", "words", "passes"),
    [
        (0.8, False, "should do worse, and does", False),
        (0.89, False, "should do worse, but does not", True),
        (0.8, True, "should hold, and does", None),
        (0.1, True, "should hold, but does not", None),
    ],
)
def test_a_control_is_judged_by_its_expected_direction(value, should_hold, words, passes):
    judged = row(HIGH, Control("other", exactly(value), should_hold))
    assert (judged.control, judged.control_passes) == (f"other: {value} ({words})", passes)
    assert ("shows little" in judged.note) == bool(passes)


def test_only_a_row_that_holds_is_said_to_show_little():
    assert "shows little" not in row([0.1, 0.11, 0.12], Control("untrained", exactly(0.8))).note


def test_a_control_may_have_a_criterion_of_its_own():
    assert row(HIGH, Control("halves", exactly(0.1), criterion=at_least(0.05))).control_passes


def test_an_instrument_that_fails_its_check_gives_no_verdict():
    assert row(HIGH, Reference("planted", exactly(1), must=above(0.9))).verdict == "holds"
    assert row(HIGH, Reference("planted", exactly(0), must=above(0.9))).verdict == "inconclusive"


def test_a_check_without_a_value_fails_and_a_missing_control_is_named():
    assert row(HIGH, Reference("planted", Estimate(None), must=above(0.9))).verdict == "inconclusive"
    missing = row(HIGH, Control("untrained", Estimate(None)))
    assert (missing.verdict, missing.control_passes) == ("holds", None)
    assert missing.control == "untrained: not available"


def test_a_row_is_inconclusive_if_over_a_third_of_its_networks_are_undefined():
    assert row([*HIGH, 0.9] + [np.nan] * 2).verdict == "holds"
    mostly = row(HIGH + [np.nan] * 2)
    assert mostly.verdict == "inconclusive"
    assert "more than a third" in mostly.note


def test_a_resampled_interval_needs_ten_networks_and_nearly_all_its_draws():
    assert above(0).verdict(from_draws(1, np.ones(200), 9)) == "provisional: holds"
    assert above(0).verdict(resampled(np.mean, np.ones(9))) == "provisional: holds"
    assert above(0).verdict(from_draws(1, [*np.linspace(0.5, 1.5, 199), np.nan], 10)) == "holds"
    lossy = Finding(
        measure="", estimate=from_draws(1, [1] * 90 + [np.nan] * 10, 10), criterion=above(0), recipe=""
    )
    (judged,) = rows(CLAIM, [lossy], "modular")
    assert (judged.verdict, judged.low) == ("inconclusive", None)
    assert "10% of the resamples" in judged.note


def test_claims_are_ordered_by_number():
    board = [rows(claim(id, "", evidence="")(list), [], "modular")[0] for id in ("M10", "M2", "M1")]
    assert [row.id for row in in_order(board)] == ["M1", "M2", "M10"]


@pytest.mark.parametrize(("control", "does_as_well"), [(5, True), (45, True), (0, False), (70, False)])
def test_a_control_nearer_the_middle_of_a_range_does_as_well(control, does_as_well):
    assert between(20, 40).is_matched(Estimate(2, 1.9, 2.1, 5), control) == does_as_well
