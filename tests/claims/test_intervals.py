"""Coverage by simulation. With the truth at a criterion's edge, a firm verdict is an interval that misses."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from arithmoscope.claims.estimate import by_construction, over_networks
from arithmoscope.claims.intervals import POSITIVE, SHARE, SHARE_OF_FEW, UNBOUNDED, Range, percent_of
from arithmoscope.claims.margin import smallest_margin

COUNTS, TRIALS = (3, 5, 20), 2000


def clusters(rng, size, mean, together):
    """A share of 3 to 8 clusters. The higher `together`, the more a network's clusters are alike."""
    count = rng.integers(3, 9, size)
    return rng.binomial(count, rng.beta(mean / together, (1 - mean) / together, size)) / count


def counted(rng, size, items, mean, together):
    return rng.binomial(items, rng.beta(mean / together, (1 - mean) / together, size))


# The truth, how a network's number is drawn, and its range.
CASES = {
    "independent clusters": (0.5, lambda rng, size: clusters(rng, size, 0.5, 0.001), SHARE_OF_FEW),
    "clusters that are alike": (0.5, lambda rng, size: clusters(rng, size, 0.5, 1), SHARE_OF_FEW),
    "all clusters or none": (0.5, lambda rng, size: rng.integers(2, size=size), SHARE_OF_FEW),
    "8 pairs of 12": (8, lambda rng, size: counted(rng, size, 12, 8 / 12, 0.2), Range(0, 12, few=True)),
    "3 pairs of 12": (3, lambda rng, size: counted(rng, size, 12, 3 / 12, 0.001), Range(0, 12, few=True)),
    "95% of 256 units": (95, lambda rng, size: counted(rng, size, 256, 0.95, 0.03) / 2.56, percent_of(256)),
    "99% of 348 pairs": (99, lambda rng, size: counted(rng, size, 348, 0.99, 0.01) / 3.48, percent_of(348)),
    "a skewed R²": (0.9, lambda rng, size: rng.beta(9, 1, size), SHARE),
    "a very skewed R²": (0.9, lambda rng, size: rng.beta(4.5, 0.5, size), SHARE),
    "a share of variance": (0.99, lambda rng, size: rng.beta(297, 3, size), SHARE),
}


def misses(truth, samples, within):
    """The share of samples whose interval leaves out the truth. Equal samples are worked out once."""
    distinct, counts = np.unique(np.sort(samples, axis=1), axis=0, return_counts=True)
    estimates = [over_networks(values, within) for values in distinct]
    missed = [mean.low is not None and not mean.low <= truth <= mean.high for mean in estimates]
    return np.average(missed, weights=counts)


@pytest.mark.parametrize("networks", COUNTS)
@pytest.mark.parametrize("case", CASES)
def test_at_most_one_firm_verdict_in_twenty_is_false_at_the_edge(case, networks):
    truth, draw, within = CASES[case]
    trials = TRIALS // 8 if within.few and case != "all clusters or none" else TRIALS
    share = misses(truth, draw(np.random.default_rng(0), (trials, networks)), within)
    print(f"\n{case}, {networks} networks: {share:.1%}", end="")
    assert share <= 0.05


def test_the_simulation_catches_students_interval_on_a_skewed_measure():
    truth, draw, _ = CASES["a skewed R²"]
    assert misses(truth, draw(np.random.default_rng(0), (TRIALS, 3)), UNBOUNDED) > 0.08


@pytest.mark.parametrize("networks", [3, 6])
def test_a_difference_of_two_equal_shares_is_seldom_called_positive_or_negative(networks):
    pairs = clusters(np.random.default_rng(0), (200, 2, networks), 0.3, 3)
    margins = [smallest_margin([pair], SHARE_OF_FEW) for pair in pairs]
    assert np.mean([not margin.low <= 0 <= margin.high for margin in margins]) <= 0.05
    assert smallest_margin([([1] * 10, [0] * 10)], SHARE_OF_FEW).low > 0.5


@pytest.mark.parametrize(("hits", "networks"), [(3, 3), (0, 5), (17, 20)])
def test_on_all_or_nothing_it_is_clopper_and_pearsons(hits, networks):
    estimate = over_networks(np.arange(networks) < hits, SHARE_OF_FEW)
    assert (estimate.low, estimate.high) == pytest.approx(
        stats.binomtest(hits, networks).proportion_ci(), abs=0.012
    )


def test_intervals_still_settle_what_is_clear():
    assert over_networks([1] * 6, SHARE_OF_FEW).low > 0.5 > over_networks([1] * 5, SHARE_OF_FEW).low
    assert over_networks([0.975, 0.98, 0.982], SHARE).low > 0.95
    assert over_networks([100] * 3, percent_of(256)).low > 99


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(st.sampled_from([0, 1, 0.5]) | st.floats(0, 1), min_size=3, max_size=8),
    st.sampled_from([SHARE, SHARE_OF_FEW, Range(0, 1, items=50)]),
)
def test_an_interval_holds_its_mean_stays_in_range_and_has_width(values, within):
    estimate = over_networks(values, within)
    if estimate.low is None:
        assert (within, values) == (SHARE, pytest.approx([values[0]] * len(values), rel=2e-6))
    else:
        assert 0 <= estimate.low <= estimate.value <= estimate.high <= 1
        assert estimate.low < estimate.high


def test_networks_that_agree_exactly_give_no_interval_on_a_measure_that_counts_nothing():
    assert over_networks([2, 2, 2]).low is over_networks([0, 0, 0], POSITIVE).low is None
    assert over_networks([0.1, 0.2, 5], POSITIVE).low == 0
    assert by_construction([0] * 3).certain
    assert not by_construction([0]).certain
