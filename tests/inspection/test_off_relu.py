"""The instruments on networks with other nonlinearities and losses, and on their near misses."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import arithmoscope
from arithmoscope import Task, inspect, track

N = 23
TASK = Task.parse("a+b", N)
PHASES = np.linspace(0, 2 * np.pi, 40, endpoint=False)
OFFSETS = 2 * np.pi * (TASK.table[..., None] - np.arange(N)) / N


def waves(phases, frequency=5):
    return np.cos(2 * np.pi * frequency * np.arange(N)[:, None] / N + phases)


DISC = waves(PHASES)[:, None] + waves(PHASES)


def test_a_neuron_is_dead_by_its_own_activation():
    below_zero = 0.3 * DISC - 0.7
    assert inspect(below_zero).dead_neurons.item() == 40
    assert inspect(below_zero, activation="tanh").verdict == "disc"
    assert inspect({"pre": below_zero, "post": np.square(below_zero)}).verdict == "disc"
    saturated = np.concatenate([DISC, DISC + 20], axis=-1)
    assert inspect(saturated, activation="tanh").dead_neurons.item() == 40


@settings(derandomize=True, deadline=None, max_examples=12)
@given(st.floats(0.3, 3), st.floats(0, 6), st.sampled_from([1, -1]))
def test_a_disc_may_be_turned_scaled_or_mirrored_between_its_operands(ratio, offset, mirror):
    found = inspect(waves(PHASES)[:, None] + ratio * waves(mirror * PHASES + offset)).sel(
        stage="layer 1", frequency=5
    )
    measured = [found.phase_locking, found.amplitude_ratio, found.explained.sel(basis="disc")]
    assert (found.form, [*map(float, measured)]) == ("disc", pytest.approx([1, ratio, 1], abs=1e-3))


def test_locked_phases_alone_make_no_disc():
    assert inspect(waves(PHASES)[:, None] + 0.02 * waves(PHASES)).verdict == "none"
    takes_turns = np.resize([1, 0.05], 40)
    found = inspect((takes_turns * waves(PHASES))[:, None] + takes_turns[::-1] * waves(PHASES))
    assert (float(found.phase_locking.max()), found.verdict) == (pytest.approx(1), "torus")


def test_purity_goes_by_power():
    noise = np.random.default_rng(0).normal(size=(N, 200))
    for size, is_clear in ((0.05, True), (1, False)):
        found = inspect(np.concatenate([DISC, size * (noise[:, None] + noise)], axis=-1))
        assert (found.purity.item() > 0.95, "mean little" not in found.warnings) == (is_clear, is_clear)


@pytest.mark.parametrize("frequencies", [(1, 4, 9), range(1, 12)])
@pytest.mark.parametrize("scale", [0.05, 10])
def test_a_circuit_forms_whatever_its_size_and_its_number_of_frequencies(frequencies, scale):
    noise = 1e-3 * scale * np.random.default_rng(0).normal(size=(N, N, N))
    trained = np.random.default_rng(1).random((N, N, 1)) < 0.6
    circuit = scale * np.mean([np.cos(f * OFFSETS) for f in frequencies], axis=0)
    steps = {0: noise, 50: noise + scale * trained * np.eye(N)[TASK.table], 100: noise + circuit}
    run = track({step: {"logits": logits} for step, logits in steps.items()}, task=TASK)
    assert (run.circuit_formed, run.frequency[run.is_key].values.tolist()) == (100, [*frequencies])


def test_every_frequency_is_key_where_each_explains_under_a_hundredth():
    task = Task.parse("a+b", 211)
    from arithmoscope.instruments.harmonics import logit_harmonics

    assert logit_harmonics(
        arithmoscope.Recording(task, logits=np.eye(211, dtype="f4")[task.table])
    ).is_key.all()


@pytest.mark.parametrize("share", [0.3, 0.75, 0.9])
@pytest.mark.parametrize("split_is_known", [True, False])
def test_a_lookup_table_has_no_key_frequency(share, split_is_known):
    rng = np.random.default_rng(0)
    trained = rng.random((N, N)) < share
    logits = 20 * trained[..., None] * np.eye(N)[TASK.table] + 0.01 * rng.normal(size=(N, N, N))
    assert not inspect({"logits": logits}, task=TASK, train=trained if split_is_known else None).is_key.any()


@pytest.mark.parametrize(("wrong", "solves"), [(5, True), (6, False)])
def test_a_few_wrong_pairs_do_not_fail_the_task(wrong, solves):
    logits = np.eye(N)[TASK.table].reshape(N * N, N)
    logits[:wrong] = np.roll(logits[:wrong], 1, axis=1)
    assert ("does not solve" not in inspect({"logits": logits}).warnings) == solves


def test_identical_checkpoints_are_pointed_out():
    logits = np.cos(OFFSETS)
    run = track({0: {"logits": 0.5 * logits}, 10: {"logits": logits}, 20: {"logits": logits}}, task=TASK)
    assert "2 checkpoints, from step 10 to 20, are identical" in run.warnings
    assert "identical" not in track({0: {"logits": 0.5 * logits}, 10: {"logits": logits}}, task=TASK).warnings
