"""The measures of order in a network's weights, on networks whose values are known by construction."""

import jax
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arithmoscope import Task
from arithmoscope.measures.structure import gini, harmonic_norms, measure_structure

N, NEURONS = 23, 400
ADDITION = Task.parse(f"a+b mod {N}")


def waves(frequencies, phases):
    return np.cos(2 * np.pi * np.outer(range(N), frequencies) / N + phases)


def planted(seed, offset=0.0, frequencies=(2, 7)):
    """Neurons of one frequency each, whose output phase is `offset` from the sum of their input phases."""
    rng = np.random.default_rng(seed)
    f = rng.choice(frequencies, NEURONS)
    of_a, of_b = rng.uniform(0, 2 * np.pi, (2, NEURONS))
    pre = waves(f, of_a)[:, None] + waves(f, of_b)
    embedding = np.hstack([waves(frequencies, 0), waves(frequencies, np.pi / 2)])
    return (pre,), embedding, waves(f, of_a + of_b + offset).T


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.integers(0, 1000), st.floats(-3, 3), st.sets(st.integers(1, N // 2), min_size=1))
def test_planted_values_come_back(seed, offset, frequencies):
    found = measure_structure(*planted(seed, offset, (*frequencies,)), ADDITION.harmonics)
    assert found.output_phase_error == pytest.approx(abs(offset), abs=1e-6)
    assert found.inverse_participation == pytest.approx(1)
    assert found.gini == pytest.approx(1 - len(frequencies) / (N // 2), abs=1e-6)


def test_noise_shows_no_order():
    rng = np.random.default_rng(0)
    of_a, of_b, readout, embedding = rng.normal(size=(4, N, NEURONS))
    found = measure_structure((of_a[:, None] + of_b,), embedding, readout.T, ADDITION.harmonics)
    assert found.output_phase_error == pytest.approx(np.pi / 2, abs=0.15)
    assert found.inverse_participation < 0.15
    assert found.gini < 0.03


def test_pure_waves_with_outputs_of_another_neuron_are_not_aligned():
    pre, embedding, readout = planted(0, frequencies=(5,))
    found = measure_structure(pre, embedding, np.roll(readout, 1, axis=0), ADDITION.harmonics)
    assert found.inverse_participation == pytest.approx(1)
    assert found.output_phase_error == pytest.approx(np.pi / 2, abs=0.15)


def test_three_equal_waves_in_a_neuron_give_a_third_and_dead_neurons_do_not_count():
    wave = waves([1, 4, 9], 0).sum(axis=1)
    dead = waves([3], 0)[:, 0] - 5
    pre = np.stack([side[:, None] + side for side in (wave, dead)], axis=-1)
    assert measure_structure((pre,), None, None, ADDITION.harmonics).inverse_participation == pytest.approx(
        1 / 3
    )


def test_the_phases_of_a_subtraction_are_read_with_b_inverted():
    (pre,), embedding, readout = planted(0)
    subtracts = (pre[:, -np.arange(N)],), embedding, readout
    assert measure_structure(*subtracts, Task.parse(f"a-b mod {N}").harmonics).output_phase_error < 1e-6
    assert measure_structure(*subtracts, ADDITION.harmonics).output_phase_error > 1.4


def test_one_hot_inputs_are_measured_by_the_first_layer():
    pre, _, readout = planted(0, frequencies=(5,))
    assert measure_structure(pre, np.eye(N), readout, ADDITION.harmonics).gini == pytest.approx(
        10 / 11, abs=1e-6
    )


def test_noise_has_equal_norms_in_representations_of_any_size():
    table = np.random.default_rng(0).normal(size=(24, 5000))
    assert gini(harmonic_norms(table, Task.parse("S4").harmonics)) < 0.01


def test_what_cannot_be_measured_is_nan_and_compiled_code_agrees():
    pre, embedding, readout = planted(0, 1.0)
    assert np.isnan(measure_structure(pre, embedding, readout, None)).all()
    assert np.isnan(measure_structure(pre, None, None, ADDITION.harmonics)).tolist() == [
        False,
        True,
        False,
        True,
    ]
    assert np.isnan(measure_structure((0 * pre[0],), 0 * embedding, readout, ADDITION.harmonics)[1:]).all()
    compiled = jax.jit(lambda *arrays: measure_structure(*arrays, ADDITION.harmonics))(
        pre, embedding, readout
    )
    np.testing.assert_allclose(
        compiled, measure_structure(pre, embedding, readout, ADDITION.harmonics), atol=2e-3
    )
