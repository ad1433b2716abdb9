import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arithmoscope.painting.data import task


def test_results_are_pythons_own():
    expressions = task.expressions()
    expected = [[a + b, a - b, a * b, a // max(b, 1)][op] for a, op, b in expressions.tolist()]
    assert task.result(*expressions.T).tolist() == expected


def test_390_expressions_reach_49_of_the_91_results():
    results = task.result(*task.expressions().T)
    assert len(np.unique(task.expressions(), axis=0)) == 390
    assert (len(set(results)), len(task.RESULTS)) == (49, 91)
    assert (results.min(), results.max()) == (task.RESULTS[0], task.RESULTS[-1])


def test_unsigned_labels_do_not_wrap():
    assert task.result(np.uint8(0), task.MINUS, np.uint8(9)) == -9


def test_division_by_zero_is_refused():
    with pytest.raises(ZeroDivisionError):
        task.result(3, task.DIVIDE, 0)


def test_labels_are_of_the_magnitude():
    assert task.slot_labels([-7, 0, 42]).tolist() == [[1, 0, 7], [0, 0, 0], [0, 4, 2]]
    assert task.modular_labels([-7, 42]).tolist() == [[1, 2, 7, 1], [0, 2, 9, 0]]


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.integers(-109, 109))
def test_residues_determine_the_result(result):
    assert task.from_modular_labels(task.modular_labels(result)) == result


def test_operators_are_drawn_evenly_and_only_b_is_redrawn():
    a, op, b = task.draw_expressions(np.random.default_rng(0), 40_000).T
    assert np.bincount(op) / len(op) == pytest.approx(0.25, abs=0.01)
    assert set(b[op == task.DIVIDE]) == set(range(1, 10))
    assert set(a[op == task.DIVIDE]) == set(b[op == task.TIMES]) == set(range(10))
    assert np.mean(task.result(a, op, b) == 0) == pytest.approx(0.20, abs=0.01)
