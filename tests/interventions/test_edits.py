"""The ready edits, on layers whose parts are known."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arithmoscope import Task, UserError, edits
from arithmoscope.interventions.parts import scrambled
from arithmoscope.measures.planted import clock_neurons, simple_neurons

N = 12
TASK = Task.parse("a+b", N)
LEFT, RIGHT = np.random.default_rng(0).uniform(0, 2 * np.pi, (2, 30))
DISC, TORUS, CLOCK = (
    simple_neurons(N, 1, LEFT, LEFT),
    simple_neurons(N, 5, LEFT, RIGHT),
    clock_neurons(N, 1, RIGHT),
)


def same(actual, expected):
    np.testing.assert_allclose(actual, expected + np.zeros_like(actual), atol=1e-4)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.sampled_from(["a+b mod 12", "a-b mod 11", "a*b mod 11", "S3", "D5", "C2xC4"]), st.integers(0, 99))
def test_what_is_kept_and_what_is_left_add_up_to_the_layer(name, seed):
    task, rng = Task.parse(name), np.random.default_rng(seed)
    of_a, of_b, of_answer = rng.normal(size=(3, task.order, 4))
    layer = of_a[:, None] + of_b + of_answer[task.table]
    names, by_position = task.harmonics.names, task.harmonics.order_by_position
    chosen = rng.choice(names, 2, replace=False)
    kept, left = (
        by_position(edit(task, *chosen)(layer)) for edit in (edits.keep_harmonics, edits.remove_harmonics)
    )
    mean = by_position(layer).mean(axis=(0, 1))
    same(kept + left - mean, by_position(layer))
    same(by_position(edits.remove_harmonics(task, *names)(layer)), mean)
    assert np.square(kept - mean).sum() > 0
    assert abs(((kept - mean) * (left - mean)).mean()) < 1e-5


def test_clusters_and_their_forms():
    layer = np.concatenate([DISC + 0.5 * CLOCK + 2, TORUS], axis=-1)
    same(edits.keep_clusters(TASK, 5)(layer), np.concatenate([0 * DISC + 2, TORUS], axis=-1))
    same(edits.remove_clusters(TASK, "5")(layer), np.concatenate([layer[..., :30], 0 * TORUS], axis=-1))
    same(edits.keep_clusters(TASK, 1, form="disc")(layer)[..., :30], DISC + 2)
    same(edits.remove_clusters(TASK, 1, form="clock")(layer)[..., :30], DISC + 2)
    same(edits.remove_clusters(TASK, 5, form="torus")(layer)[..., 30:], 0)
    left_by_a_disc = edits.remove_clusters(TASK, 5, form="disc")(layer)[..., 30:]
    assert 0.3 < left_by_a_disc.var() / TORUS.var() < 0.5


def test_a_turn_shifts_the_operands_of_one_frequency_alone():
    turned = edits.turn(TASK, 1, a=3, b=-1)(DISC + CLOCK + TORUS)
    same(turned, np.roll(DISC + CLOCK, (-3, 1), axis=(0, 1)) + TORUS)


def test_cosets_keep_a_function_of_them_whole_and_noise_only_in_part():
    task, rng = Task.parse("S4"), np.random.default_rng(0)
    members = np.arange(6)  # the permutations that fix the first element
    on_cosets = rng.normal(size=(24, 6))[task.table[:, members].min(axis=1)]
    layer = on_cosets[:, None] + on_cosets
    same(edits.keep_cosets(task)(layer), layer)
    noise = rng.normal(size=(24, 6))
    assert edits.remove_cosets(task)(noise[:, None] + noise).var() > 0.4 * 2 * noise.var()


def test_a_control_is_as_strong_in_each_neuron_and_lies_elsewhere():
    component = TORUS * np.linspace(0, 3, 30)
    control = scrambled(component, np.random.default_rng(0))
    same(control.std(axis=(0, 1)), component.std(axis=(0, 1)))
    assert abs((control * component).sum()) < 0.3 * np.square(component).sum()


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (lambda: edits.keep_harmonics(TASK, 7), "no harmonic 7. It has 1, 2, 3, 4, 5, 6"),
        (lambda: edits.keep_clusters(TASK, 1, form="pizza"), "one of disc, torus, clock"),
        (lambda: edits.turn(Task.parse("S4"), 1, a=1), "cyclic group"),
        (lambda: edits.remove_harmonics(3, 4), "model.task"),
    ],
)
def test_a_wrong_edit_is_refused_before_it_runs(make, said):
    with pytest.raises(UserError, match=said):
        make()
