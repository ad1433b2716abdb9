import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arithmoscope import Task, UserError

TASKS = st.tuples(st.sampled_from(["+", "-"]), st.integers(2, 30))


@settings(derandomize=True, deadline=None, max_examples=30)
@given(TASKS)
def test_the_table_follows_the_formula_and_is_a_sum_of_positions(described):
    sign, n = described
    task = Task.parse(f"a{sign}b", n)
    assert task.table.tolist() == [
        [(a + b if sign == "+" else a - b) % n for b in range(n)] for a in range(n)
    ]
    assert (task.name, task.order, task.elements[-1]) == (f"a{sign}b mod {n}", n, str(n - 1))
    positions = np.indices((n, n))
    np.testing.assert_array_equal(task.harmonics.order_by_position(task.table), positions.sum(axis=0) % n)
    a, b = np.moveaxis(task.harmonics.operands_at(np.moveaxis(positions, 0, -1)), -1, 0)
    np.testing.assert_array_equal(task.table[a, b], positions.sum(axis=0) % n)


@pytest.mark.parametrize("typed", ["a-b mod 7", " A − B  MOD 7 ", "(a - b) mod 7", "(a-b)%7"])
def test_a_formula_is_read_as_people_type_it(typed):
    assert Task.parse(typed).name == "a-b mod 7"


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("a*b mod 7", r"It knows a\+b and a-b"),
        ("(a+b mod 7", "not one that this release knows"),
        ("__import__('os')", "not one that this release knows"),
        ("a+b", "needs a modulus"),
        ("a+b mod 1", "from 2 to"),
        (None, "must be a Task or a formula"),
        ("a+b mod 999999999", "from 2 to 4,096"),
    ],
)
def test_any_other_formula_is_refused_with_the_cause(typed, message):
    with pytest.raises(UserError, match=message):
        Task.parse(typed)


def test_accuracy_is_that_of_the_task_asked():
    addition, subtraction = Task.parse("a+b mod 7"), Task.parse("a-b mod 7")
    logits = np.eye(7)[subtraction.table]
    assert (subtraction.accuracy(logits), addition.accuracy(logits)) == (1, 1 / 7)  # they agree where b is 0
    assert (subtraction.correct_logits(logits) == 1).all()


def test_a_split_has_every_pair_once_and_follows_its_seed():
    first, again, other = (Task.parse("a+b mod 9").with_split(0.7, seed).split for seed in (0, 0, 1))
    assert sorted([*first.train, *first.test]) == [*range(81)]
    assert first.train.tolist() == again.train.tolist() != other.train.tolist()
