import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arithmoscope.errors import UserError
from arithmoscope.measures.irrelevance import distance_irrelevance
from arithmoscope.tasks.task import Task


def irrelevance_of(correct, formula="a+b"):
    n = len(correct)
    a, b = np.mgrid[:n, :n]
    logits = np.random.default_rng(0).normal(size=(n, n, n))
    logits[a, b, (a + b if formula == "a+b" else a - b) % n] = correct
    return distance_irrelevance(logits, Task.parse(formula, n))


@pytest.mark.parametrize("n", [7, 12, 15])
def test_it_is_zero_when_distance_decides_and_one_when_it_does_not_matter(n):
    a, b = np.mgrid[:n, :n]
    assert irrelevance_of((a - b) % n) == pytest.approx((0, 0))
    assert irrelevance_of(a) == pytest.approx((1, 0))


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(2, 14), st.integers(0, 1000))
def test_it_follows_the_definition_for_any_modulus(n, seed):
    correct = np.random.default_rng(seed).normal(size=(n, n))
    q = [np.std([correct[i, (i + d) % n] for i in range(n)]) / correct.std() for d in range(n)]
    assert irrelevance_of(correct) == pytest.approx((np.mean(q), np.std(q)))


def test_it_is_undefined_for_a_constant_correct_logit():
    assert np.isnan(irrelevance_of(np.full((5, 5), 0.1))).all()


@pytest.mark.parametrize("n", [7, 15])
def test_in_subtraction_the_distance_is_the_sum(n):
    a, b = np.mgrid[:n, :n]
    assert irrelevance_of((a + b) % n, "a-b") == pytest.approx((0, 0))
    assert irrelevance_of((a - b) % n, "a-b") == pytest.approx((1, 0))


@pytest.mark.parametrize("shape", [(5, 5), (5, 4, 5), (5, 5, 4), (0, 0, 0)])
def test_other_shapes_are_refused(shape):
    with pytest.raises(UserError, match="shape"):
        distance_irrelevance(np.zeros(shape))
