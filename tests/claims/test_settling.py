"""The count of networks that would settle a row, against intervals that are really taken at that count."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from arithmoscope.claims.claim import Claim, Finding
from arithmoscope.claims.criterion import above, between
from arithmoscope.claims.estimate import Estimate, over_networks
from arithmoscope.claims.lines import read_claims
from arithmoscope.claims.scoreboard import rows
from arithmoscope.claims.settling import networks_to_settle


def sample(mean, count):
    """With a standard deviation of exactly 1."""
    values = np.linspace(-1, 1, count)
    return over_networks(mean + values / values.std(ddof=1))


@given(st.floats(0.1, 1.2), st.sampled_from([-1, 1]), st.sampled_from([above(0), between(0, 2.7)]))
def test_that_many_settle_it_and_one_fewer_do_not(distance, side, criterion):
    count = networks_to_settle(sample(side * distance, 3), criterion)
    assert criterion.verdict(sample(side * distance, count)) == ("holds" if side > 0 else "differs")
    assert criterion.verdict(sample(side * distance, count - 1)) == "inconclusive"


@pytest.mark.parametrize(
    "estimate",
    [Estimate(0, -1, 1, 3), sample(1e-4, 3), sample(9, 3), Estimate(1, networks=2), Estimate(None)],
)
def test_no_count_is_given_on_the_edge_or_where_nothing_is_open(estimate):
    assert networks_to_settle(estimate, above(0)) is None


@pytest.mark.parametrize(
    ("means", "message"),
    [
        ((1, 0.5, 9), "About 7 networks would settle it, for the paper"),
        ((1, 0.5, 0.1), "About 18 networks would settle it, for the paper"),
        ((0.1, -0.5, -1), "About 7 networks would settle it, against the paper"),
        ((1, 1e-4, 1e-4), "cannot be counted"),
    ],
)
def test_a_claim_needs_half_its_rows_to_hold_or_one_to_differ(means, message):
    findings = [
        Finding(part=str(at), measure="x", estimate=sample(mean, 3), criterion=above(0), recipe="paper")
        for at, mean in enumerate(means)
    ]
    (line,) = read_claims(
        vars(row) for row in rows(Claim("M1", "it is", "", lambda: []), findings, "modular")
    )
    assert line["reading"] == "unsettled"
    assert message in line["claim"]


def test_rows_that_the_first_rule_judged_give_no_line():
    finding = Finding(measure="x", estimate=sample(1, 3), criterion=above(0), recipe="paper")
    (row,) = rows(Claim("M1", "it is", "", lambda: []), [finding], "modular")
    assert read_claims([{key: it for key, it in vars(row).items() if key != "counts_as"}]) == []
