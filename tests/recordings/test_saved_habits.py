"""One network, saved in each way that people save. Every way must give the same recording."""

import numpy as np
import pytest

from arithmoscope.adapters.sources import record
from arithmoscope.errors import UserError

N = 11
A, B = np.divmod(np.arange(N * N), N)
ANSWER, EQUALS = (A + B) % N, np.full(N * N, N)
RNG = np.random.default_rng(0)
SHUFFLED, NOISE = RNG.permutation(N * N), RNG.normal(size=(N * N, N))


def wave(x):
    return np.cos(2 * np.pi * (2 * x[:, None] / N + np.arange(20) / 20))


DISC, RIGHT = wave(A) + wave(B), np.cos(2 * np.pi * (ANSWER[:, None] - np.arange(N)) / N)
PRE = np.stack([wave(A), wave(B), DISC, wave(ANSWER)], axis=1)  # at a, b, = and the answer
LOGITS = np.stack([NOISE, NOISE, RIGHT, NOISE], axis=1)
ROWS = np.c_[A, B, EQUALS, ANSWER]
ALMOST = np.c_[RIGHT, np.full((N * N, 2), -9)]
ALMOST[0, N] = 9

HABITS = {
    "the answer last": {"pre": PRE, "tokens": ROWS},
    "and sequence first": {"pre": PRE[SHUFFLED], "tokens": ROWS[SHUFFLED].T},
    "and no tokens": {"pre": PRE, "logits": LOGITS},
    "and only the prompt": {"pre": PRE, "logits": LOGITS, "tokens": ROWS[:, :3]},
    "and vectors": {"pre": PRE, "logits": LOGITS, "a": A, "b": B},
    "and cut before it": {"pre": PRE[:, 1:3], "tokens": ROWS},
    "padding last": {"pre": PRE, "logits": LOGITS, "tokens": np.c_[A, B, EQUALS, EQUALS + 1]},
    "labels in the dataset": {"pre": PRE[:, :3], "dataset": np.c_[A, B, ANSWER]},
    "a list of tuples": {"pre": DISC[SHUFFLED], "tokens": [*map(tuple, ROWS[SHUFFLED, :3].tolist())]},
    "five tokens": {
        "pre": DISC[SHUFFLED],
        "tokens": np.c_[0 * A, A + 3, EQUALS // N, B + 3, 2 + 0 * A][SHUFFLED],
    },
    "long rows": {"pre": DISC[SHUFFLED], "tokens": np.c_[A, B, np.zeros((N * N, 18), int)][SHUFFLED]},
    "a column of row numbers": {"pre": DISC[SHUFFLED], "tokens": np.c_[A, B, ANSWER, A * N + B][SHUFFLED]},
    "special classes first": {"pre": DISC, "logits": np.c_[np.full((N * N, 2), -9), RIGHT]},
    "only the tokens shifted": {"pre": DISC, "logits": ALMOST, "tokens": np.c_[A, B] + 2},
    "attention scores": {"0.attn.hook_attn_pre": RNG.random((N * N, 4, 3)), "0.mlp.hook_pre": DISC},
    "a layer after attention": {"after_attn_pre": DISC, "other": NOISE},
    "training pairs": {"pre": DISC, "x": np.c_[A, B][SHUFFLED[:100]], "train": {"tokens": ROWS[:100]}},
    "a weight": {"pre": [DISC], "weight": np.ones((3, 20))},
    "unknown weights": {"hidden": DISC, "logits": RIGHT, "model": {"fc.weight": np.ones((3, 20))}},
}


@pytest.mark.parametrize("habit", HABITS)
def test_the_disc_is_read_with_its_logits(habit):
    recording = record(HABITS[habit])
    np.testing.assert_allclose(recording.pre, [DISC.reshape(N, N, -1)], atol=1e-6)
    assert (recording.task.name, recording.warnings) == ("a+b mod 11", ())
    if "logits" in HABITS[habit]:
        np.testing.assert_allclose(recording.logits.reshape(N * N, N), RIGHT, atol=1e-6)


def test_a_pickled_config_is_passed_over(tmp_path):
    np.savez(tmp_path / "run.npz", pre=DISC, config={"p": N}, losses=np.ones(50))
    np.testing.assert_allclose(record(tmp_path / "run.npz").pre, [DISC.reshape(N, N, -1)], atol=1e-6)


def test_a_clock_at_the_last_position_is_doubted_unless_something_vouches_for_it():
    assert "position=-2" in record({"pre": PRE}).warnings[0]
    assert record({"pre": PRE}, position=3).warnings == ()
    assert record({"pre": PRE, "logits": np.roll(LOGITS, 1, axis=1)}).warnings == ()
    assert record({"pre": PRE, "tokens": np.c_[A, EQUALS, B, EQUALS + 1]}).warnings == ()


def test_two_positions_that_solve_the_task_are_refused():
    with pytest.raises(UserError, match=r"at 1 and 2.*`position`"):
        record({"pre": PRE, "logits": np.stack([NOISE, RIGHT, RIGHT, NOISE], axis=1)})


def test_noise_is_never_recognised():
    for seed in range(20):
        noise = np.random.default_rng(seed).normal(size=LOGITS.shape)
        assert record({"logits": noise}).task_source == "assumed"
    labels = RNG.integers(N, size=N * N)
    assert record({"pre": DISC, "tokens": ROWS[:, :2], "labels": labels}).task_source == "given"


def test_log_probabilities_get_the_warning_of_a_softmax():
    logs = RIGHT - np.log(np.exp(RIGHT).sum(axis=1, keepdims=True))
    assert "softmax" in record({"logits": logs}).warnings[0]
    assert record({"logits": logs - 1}).warnings == ()
