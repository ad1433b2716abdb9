import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arithmoscope.measures import spectra
from arithmoscope.measures.nulls import null_threshold, p_value
from arithmoscope.measures.ordering import line_correlation, number_line


def test_effective_rank_counts_distinct_directions():
    assert spectra.effective_rank(np.eye(12)) == pytest.approx(12)
    copies = np.vstack([np.eye(5, 9) * scale for scale in (1, -2, 30)])
    assert spectra.effective_rank(spectra.cosine_gram(copies)) == pytest.approx(5)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(1, 12), st.integers(1, 12), st.integers(0, 1000))
def test_effective_rank_is_at_most_the_rank_and_ignores_scale(count, width, seed):
    rows = np.random.default_rng(seed).normal(size=(count, width))
    rank = spectra.effective_rank(rows @ rows.T)
    assert 1 - 1e-9 <= rank <= min(count, width) + 1e-9
    assert spectra.effective_rank(7 * rows @ rows.T) == pytest.approx(rank)


def test_one_direction_holds_a_planted_shift_and_little_of_noise():
    rng = np.random.default_rng(0)
    direction = spectra.unit_length(rng.normal(size=64))
    shift = np.outer(rng.uniform(1, 2, 100), direction)
    assert spectra.singular_shares(shift, 3) == pytest.approx([1, 0, 0])
    assert spectra.leading_direction(shift) == pytest.approx(direction)
    assert spectra.leading_direction(-shift) == pytest.approx(-direction)
    assert spectra.singular_shares(rng.normal(size=(100, 64)), 1) < 0.07
    assert not spectra.singular_shares(np.zeros((4, 2)), 3).any()


def test_divergence_is_the_share_of_variance_due_to_the_condition():
    condition, point = np.meshgrid([-1.0, 1.0], [-2.0, 2.0], indexing="ij")
    assert spectra.divergence(np.dstack([condition, point])) == pytest.approx(1 / 5)
    assert spectra.divergence(point[..., None]) == 0


def test_a_draw_from_the_null_beats_it_one_time_in_twenty():
    draws = np.random.default_rng(0).normal(size=(20_000, 40))
    beats = draws[:, 0] > null_threshold(draws[:, 1:])
    assert beats.mean() == pytest.approx(0.05, abs=0.005)
    assert np.array_equal(beats, p_value(draws[:, 0], draws[:, 1:]) <= 0.05)


def test_a_number_line_is_found_and_scattered_numbers_are_not():
    rng = np.random.default_rng(0)
    values, noise = np.arange(30).repeat(4), rng.normal(size=(2, 120, 8))
    line = 0.01 * noise + values[:, None]
    rho, null = number_line(line, values, 99, rng)
    assert rho > 0.99 > 0.3 > null.max()
    assert line_correlation(line[0, :, :2], values) > 0.99
    rho, null = number_line(noise, values, 99, rng)
    assert rho < null_threshold(null)
    assert line_correlation(noise[0, :, :2], values) < 0.3
