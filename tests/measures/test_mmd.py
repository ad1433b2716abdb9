import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arithmoscope.errors import UserError
from arithmoscope.measures.mmd import (
    median_bandwidth,
    network_kernel,
    network_test,
    on_circles,
    point_test,
    reweighted_squared,
)


def by_definition(x, y, bandwidth):
    def kernel(p, q):
        return np.exp(-np.square(p[:, None] - q).sum(axis=-1) / bandwidth**2)

    within = [kernel(p, p)[~np.eye(len(p), dtype=bool)].mean() for p in (x, y)]
    return sum(within) - 2 * kernel(x, y).mean()


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(2, 30), st.integers(2, 30), st.integers(1, 8), st.integers(0, 99))
def test_histograms_give_the_unbiased_estimate(m, n, cells, seed):
    rng = np.random.default_rng(seed)
    x, y = rng.integers(cells, size=(m, 2)), rng.integers(cells + 1, size=(n, 2))
    assert point_test(x, y, 5, rng).squared == pytest.approx(by_definition(x, y, median_bandwidth(x, y)))


def test_separate_samples_get_the_smallest_p_value_there_is():
    result = point_test(np.zeros((40, 1)), np.ones((40, 1)), 1500, np.random.default_rng(0), bandwidth=0.01)
    assert result.root == pytest.approx(np.sqrt(2))
    assert result.p_value == 1 / 1501


def test_coinciding_points_do_not_differ():
    result = point_test(np.zeros((9, 1)), np.zeros((7, 1)), 99, np.random.default_rng(0))
    assert (result.root, result.p_value) == (0, 1)


def test_the_bandwidth_ignores_zero_distances():
    assert median_bandwidth(np.zeros((50, 1)), np.array([[3.0]])) == 3


def test_only_the_wrapping_kernel_ignores_where_the_grid_is_cut():
    rng = np.random.default_rng(0)
    x, y = rng.integers(10, size=(60, 2)), rng.integers(5, 15, size=(60, 2))
    wrapped, plain = [], []
    for shift in (0, 52):
        p, q = (x + shift) % 59, (y + shift) % 59
        wrapped.append(point_test(on_circles(p, 59), on_circles(q, 59), 1, rng).squared)
        plain.append(point_test(p, q, 1, rng).squared)
    assert wrapped[0] == pytest.approx(wrapped[1])
    assert plain[0] != pytest.approx(plain[1], rel=0.02)


def rejection_rates(spread, shift=0, trials=400):
    """How often each test rejects at 5%, when a network's neurons share a centre that has this spread."""
    rng, rejected = np.random.default_rng(0), []
    for _ in range(trials):
        networks = [
            np.rint(rng.normal(rng.normal(0, spread), 3, (rng.integers(5, 15), 1))) for _ in range(16)
        ]
        x, y = networks[:8], [points + shift for points in networks[8:]]
        pooled = np.vstack(x), np.vstack(y)
        tests = (
            point_test(*pooled, 99, rng),
            network_test(network_kernel(x + y, median_bandwidth(*pooled)), 8, 99, rng),
        )
        rejected.append([test.p_value <= 0.05 for test in tests])
    return np.mean(rejected, axis=0)


def test_both_tests_reject_one_true_null_in_twenty():
    assert rejection_rates(spread=0) == pytest.approx([0.05, 0.05], abs=0.025)


def test_only_the_network_test_is_calibrated_when_neurons_cluster_by_network():
    points, networks = rejection_rates(spread=4)
    assert points > 0.4
    assert networks == pytest.approx(0.05, abs=0.025)


def test_both_tests_find_a_real_difference():
    assert rejection_rates(spread=1, shift=4, trials=20).min() > 0.9


def test_one_network_is_too_few():
    with pytest.raises(UserError, match="at least two"):
        network_test(np.eye(3), 1, 9, np.random.default_rng(0))


def test_reweighting_agrees_with_both_tests_and_never_pairs_a_network_with_its_copy():
    rng = np.random.default_rng(0)
    networks = list(rng.integers(9, size=(7, 5, 2)))
    kernel, x, y = network_kernel(networks, 3.0), np.array([[1, 1, 1], [3, 0, 0]]), np.ones((2, 4))
    whole, pooled = reweighted_squared(kernel, x, y), reweighted_squared(kernel, x, y, np.full(7, 5))
    assert whole == pytest.approx([network_test(kernel, 3, 1, rng).squared, np.nan], nan_ok=True)
    assert pooled[0] == pytest.approx(by_definition(np.vstack(networks[:3]), np.vstack(networks[3:]), 3.0))
    assert pooled[1] == pytest.approx(by_definition(networks[0], np.vstack(networks[3:]), 3.0))
