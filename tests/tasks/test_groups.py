from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from relabelled import shuffled

from arithmoscope import Task
from arithmoscope.tasks.characters import element_orders
from arithmoscope.tasks.subgroups import proper_subgroups

FACTORS = st.sampled_from(["C2", "C3", "C4", "C7", "D3", "D4", "D5", "S3", "S4", "A4", "Q8"])
GROUPS = (
    st.lists(FACTORS, min_size=1, max_size=2)
    .map("x".join)
    .map(Task.parse)
    .filter(lambda task: task.order < 100)
)
QUICK = settings(derandomize=True, deadline=None, max_examples=30)


@QUICK
@given(GROUPS)
def test_a_named_group_has_an_identity_inverses_and_associativity(task):
    table, elements = task.table, np.arange(task.order)
    assert (table[0] == elements).all() and (table[:, 0] == elements).all()  # noqa: PT018
    assert ((table == 0).sum(axis=1) == 1).all()
    np.testing.assert_array_equal(table[table], table[:, table])
    assert len({*task.elements}) == task.order


@QUICK
@given(GROUPS, st.integers(0, 100))
def test_the_harmonics_are_complete_orthogonal_and_the_same_under_any_labels(task, seed):
    harmonics, n = shuffled(task, seed)[0].harmonics, task.order
    matrices = harmonics.projectors[:, harmonics.product[:, harmonics.inverses]]
    np.testing.assert_allclose(matrices.sum(axis=0) + 1 / n, np.eye(n), atol=1e-9)
    np.testing.assert_allclose(matrices @ matrices, matrices, atol=1e-9)
    spans = np.trace(matrices, axis1=1, axis2=2) / np.square(harmonics.dimensions)
    assert {*spans.round(6)} <= {1, 2}
    assert (harmonics.names, harmonics.dimensions) == (task.harmonics.names, task.harmonics.dimensions)


@QUICK
@given(GROUPS, st.integers(0, 100))
def test_the_group_is_found_with_rows_columns_and_answers_each_shuffled_their_own_way(task, seed):
    rows, columns, answers = np.random.default_rng(seed).permuted(np.tile(range(task.order), (3, 1)), axis=1)
    table = answers[task.table[np.ix_(rows, columns)]]
    harmonics = Task.from_table(table).harmonics
    np.testing.assert_array_equal(harmonics.order_by_position(table), harmonics.answers[harmonics.product])
    assert sorted(element_orders(harmonics.product)) == sorted(element_orders(task.table))


@pytest.mark.parametrize(
    ("name", "order", "harmonics", "subgroups"),
    [
        ("S5", 120, "sign 4a 4b 5a 5b 6a", 156),
        ("A5", 60, "3a 3b 4a 5a", 59),
        ("A4", 12, "1a 3a", 10),
        ("D7", 14, "sign 2a 2b 2c", 10),
        ("D4", 8, "1a 1b 1c 2a", 10),
        ("Q8", 8, "1a 1b 1c 2a", 6),
        ("C3xC4", 12, "1 2 3 4 5 6", 6),
    ],
)
def test_known_groups_have_their_known_representations_and_subgroups(name, order, harmonics, subgroups):
    task = Task.parse(name)
    assert (task.order, " ".join(task.harmonics.names)) == (order, harmonics)
    assert len(proper_subgroups(task.table)) + 2 == subgroups


def test_4a_is_the_standard_representation_of_s5():
    task = Task.parse("S5")
    fixed = [sum(int(x) == i for i, x in enumerate(g)) for g in task.elements]
    np.testing.assert_allclose(task.harmonics.projectors[1] * 120 / 4, np.subtract(fixed, 1), atol=1e-9)


@pytest.mark.parametrize(("formula", "sign"), [("a*b", 1), ("a/b", -1)])
def test_a_product_is_cyclic_in_the_discrete_logarithm(formula, sign):
    harmonics = Task.parse(formula, 31).harmonics
    assert harmonics.cyclic
    assert harmonics.left.tolist() == harmonics.answers.tolist() == [pow(3, k, 31) for k in range(30)]
    assert harmonics.right.tolist() == [pow(3, sign * k, 31) for k in range(30)]


def test_a_table_that_is_no_group_has_no_harmonics():
    loop = [
        [0, 1, 2, 3, 4],
        [1, 0, 3, 4, 2],
        [2, 4, 0, 1, 3],
        [3, 2, 4, 0, 1],
        [4, 3, 1, 2, 0],
    ]  # Latin, not associative
    nearly = Task.parse("C8").table.copy()
    for a, b in product((1, 5), (2, 6)):  # the two answers of a sub-square change places, so it stays Latin
        nearly[a, b] = (nearly[a, b] + 4) % 8
    tasks = [
        *map(Task.from_table, (loop, nearly)),
        *map(Task.parse, ("a^2+a*b+b^2 mod 11", "a*b mod 12", "a mod 5")),
    ]
    assert [task.harmonics for task in tasks] == [None] * 5
