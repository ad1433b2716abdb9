import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arithmoscope.errors import UserError
from arithmoscope.measures import phases
from arithmoscope.measures.planted import simple_neurons
from arithmoscope.measures.remapping import period, remap

any_frequency = st.integers(3, 40).flatmap(lambda n: st.tuples(st.just(n), st.integers(1, n // 2)))
quick = settings(derandomize=True, deadline=None, max_examples=40)


def peaking_at(cells, modulus, frequency):
    return simple_neurons(modulus, frequency, *(-2 * np.pi * cells.T / modulus))


def miss(estimated, planted, modulus):
    return phases.torus_distance(np.stack([estimated, planted], axis=-1), modulus)


@quick
@given(any_frequency)
def test_remapping_gives_frequency_one(case):
    left, right = np.array([0.3, 2.0]), np.array([1.1, 5.0])
    expected = simple_neurons(period(*case), 1, left, right)
    assert remap(simple_neurons(*case, left, right), case[1]) == pytest.approx(expected)


def test_a_constant_cannot_be_remapped():
    with pytest.raises(UserError, match="constant"):
        remap(np.zeros((5, 5)), 5)


@quick
@given(any_frequency)
def test_phases_planted_on_inputs_are_recovered_for_any_modulus(case):
    modulus, frequency = case
    inputs = np.random.default_rng(0).integers(period(*case), size=(6, 2))
    planted = inputs * frequency % modulus
    grid = peaking_at(planted, *case)
    for estimator in (phases.phase_by_maximum, phases.phase_by_centre_of_mass):
        estimated = estimator(grid, frequency)
        assert miss(estimated, planted, modulus).max() < 1e-6
        assert (phases.raw_input(estimated, *case) == inputs).all()


def test_phases_between_cells_are_recovered_but_not_by_the_appendix_as_printed():
    planted = np.random.default_rng(0).uniform(0, 59, (200, 2))
    grid = peaking_at(planted, 59, 17)
    assert miss(phases.phase_by_maximum(grid, 17), planted, 59).max() <= 0.5
    assert miss(phases.phase_by_centre_of_mass(grid, 17), planted, 59).max() < 1e-3
    assert np.median(miss(phases.phase_as_printed(grid, 17), planted, 59)) > 10


def test_torus_distance_wraps():
    assert phases.torus_distance(np.array([[0, 58], [3, 3], [10, 40]]), 59).tolist() == [1, 0, 29]
    assert phases.distance_grid(60).mean() == 15


def test_shuffling_makes_aligned_phases_uniform_unless_they_are_all_alike():
    aligned = np.repeat(np.arange(60)[:, None], 2, axis=1)
    assert phases.shuffled_distance(aligned, 60) == pytest.approx(15)
    assert phases.shuffled_distance(np.full((9, 2), 4), 60) == 0
