from dataclasses import replace

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
import optax
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from random_networks import random_network

from arithmoscope.errors import UserError
from arithmoscope.measures.purity import median_purity, spectrum
from arithmoscope.modular.models.mlp import MLP
from arithmoscope.modular.models.network import Activations, Network, on_grid
from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.modular.settings.training import TrainingSettings
from arithmoscope.modular.training.layouts import AS_WRITTEN, IN_PANELS, fastest_layout
from arithmoscope.modular.training.loop import run_block, train, train_block
from arithmoscope.modular.training.stopping import rule_is_met
from arithmoscope.monitor import Diverged, Monitor
from arithmoscope.tasks.splits import epoch_batches, random_split
from arithmoscope.tasks.task import Task

N = 7
MODEL = ModelSettings("mlp_concat", modulus=N, embedding_width=8, hidden_width=32)
TRAINING = TrainingSettings(1e-2, 1e-3, batch_size=10, max_epochs=12, check_every=5)


def untrained(seed=0, **changes):
    return random_network(replace(MODEL, **changes), seed)


def assert_same(left, right, atol=0):
    for x, y in zip(jax.tree.leaves(left), jax.tree.leaves(right), strict=True):
        if not callable(x):
            np.testing.assert_allclose(x, y, rtol=0, atol=atol)


class Gated(Network):
    """A network of a user's own, which no fast path knows, with a leaf that is not an array."""

    table: jax.Array
    weight: jax.Array
    nonlinearity: object
    modulus: int = eqx.field(static=True)

    def embed(self, a, b):
        return self.table[a], self.table[b]

    def forward(self, e_a, e_b):
        post = self.nonlinearity(e_a * e_b)
        return Activations((e_a * e_b,), (post,), post @ self.weight)

    def readout(self):
        return self.weight


def gated():
    rng = np.random.default_rng(0)
    return Gated(rng.normal(size=(N, 9)).astype("f"), rng.normal(size=(9, N)).astype("f"), jnp.tanh, N)


def train_plainly(model, training, seed):
    """The paper's recipe as it reads: autodiff of the penalised loss, and Optax's Adam."""
    weights, rest = eqx.partition(model, eqx.is_inexact_array)
    adam = optax.adam(training.learning_rate)

    def loss(weights, a, b):
        logits = jax.vmap(eqx.combine(weights, rest))(a, b)
        penalty = training.l2_penalty * sum((w**2).sum() for w in jax.tree.leaves(weights))
        return optax.softmax_cross_entropy_with_integer_labels(logits, (a + b) % N).mean() + penalty

    @jax.jit
    def step(weights, state, a, b):
        updates, state = adam.update(jax.grad(loss)(weights, a, b), state)
        return optax.apply_updates(weights, updates), state

    state, pairs = jax.jit(adam.init)(weights), random_split(N, training.train_fraction, seed)[0]
    for epoch in range(1, training.max_epochs + 1):
        for batch in epoch_batches(pairs, training.batch_size, seed, epoch):
            weights, state = step(weights, state, *np.divmod(batch, N))
    return eqx.combine(weights, rest)


@pytest.mark.parametrize(
    "make",
    [
        lambda: untrained(depth=2, embedding_width=70, hidden_width=130),  # both layers have a second panel
        lambda: untrained(kind="attention", attention_rate=0.5),
        lambda: untrained(activation="square"),
        gated,
    ],
    ids=["mlp", "attention", "squared", "a user's own"],
)
def test_training_agrees_with_plain_autodiff_and_optax(make):
    model, training = make(), replace(TRAINING, max_epochs=2, learning_rate=1e-3)
    assert_same(train(model, training, 3)[0], train_plainly(model, training, 3), atol=2e-5)


def test_a_subclass_with_its_own_forward_pass_gets_the_general_path():
    class Doubled(MLP):
        def forward(self, e_a, e_b):
            return super().forward(2 * e_a, e_b)

    assert fastest_layout(untrained(), False, True) is IN_PANELS
    for full_batch in (False, True):
        assert fastest_layout(Doubled(MODEL, jax.random.key(0)), full_batch, True) is AS_WRITTEN


def test_a_seed_gives_the_same_model_twice_and_another_seed_does_not():
    model = untrained()
    first, second, other = (train(model, TRAINING, seed) for seed in (0, 0, 1))
    assert_same(first, second)
    assert not np.allclose(first[0].embedding, other[0].embedding, atol=1e-3)


class Killed(Monitor):
    def __init__(self, at=None, saved=None):
        self.at, self.saved, self.epochs = at, saved, []

    def restore(self, state):
        if self.saved is None:
            return state
        assert jax.tree.map(np.shape, state) == jax.tree.map(np.shape, self.saved)
        return jax.tree.map(np.array, self.saved)

    def update(self, state, done, total, **metrics):
        self.epochs.append(done)
        if done == self.at:
            self.saved = jax.tree.map(np.array, state)
            raise InterruptedError


@pytest.mark.parametrize("at", [3, 5, 12])
def test_a_killed_run_resumes_to_the_same_bits(at):
    killed = Killed(at)
    with pytest.raises(InterruptedError):
        train(untrained(), TRAINING, 0, killed)
    resumed = Killed(saved=killed.saved)
    assert_same(train(untrained(), TRAINING, 0, resumed), train(untrained(), TRAINING, 0))
    assert resumed.epochs == list(range(at + 1, 13))


def test_the_history_ends_with_the_returned_model():
    model, history = train(untrained(), TRAINING, 0)
    assert history["epoch"].tolist() == [0, 5, 10, 12]
    assert history["capped"].tolist() == [False, False, False, True]
    grid = on_grid(model)
    right = (grid.logits.argmax(axis=-1) == np.add.outer(range(N), range(N)) % N).ravel()
    for name, pairs in zip(("train", "test"), random_split(N, 0.9, 0), strict=True):
        assert history[f"{name}_accuracy"][-1] == pytest.approx(right[pairs].mean())
    assert history["median_purity"][-1] == pytest.approx(median_purity(spectrum(grid.pre[0])), abs=1e-5)


def test_training_stops_at_the_second_passing_check_unless_told_not_to():
    training = replace(TRAINING, max_epochs=80, stop_purity=0.3)
    _, history = train(untrained(), training, 0)
    passed = (history["train_accuracy"] == 1) & (history["median_purity"] >= 0.3)
    assert passed[-3:].tolist() == [False, True, True]
    assert history["test_accuracy"][-1] < 1  # it had no say
    assert not history["capped"].any()
    assert train(untrained(), replace(training, early_stop=False), 0)[1]["epoch"][-1] == 80


@pytest.mark.parametrize(
    ("accuracy", "purity", "met"),
    [
        ([1, 1], [0.98, 0.99], True),
        ([1], [0.99], False),
        ([1, 1, 1], [0.99, 0.9, 0.99], False),
        ([1, 0.999], [0.99, 0.99], False),
    ],
)
def test_the_stopping_rule(accuracy, purity, met):
    assert rule_is_met(np.array(accuracy), np.array(purity), TrainingSettings()) == met


def test_each_network_of_a_block_ends_where_and_as_it_would_alone():
    training = replace(TRAINING, max_epochs=30, check_every=1, stop_accuracy=0.5, stop_purity=0)
    models, seeds = [untrained(seed) for seed in range(3)], [4, 5, 6]
    block = train_block(models, training, seeds)
    assert len({history["epoch"][-1] for _, history in block}) > 1
    for model, seed, result in zip(models, seeds, block, strict=True):
        assert_same(result, train(model, training, seed), atol=1e-4)


def test_a_block_must_have_one_architecture_and_a_seed_for_each_network():
    with pytest.raises(UserError, match="same architecture"):
        train_block([untrained(), untrained(kind="attention", attention_rate=0.5)], TRAINING, [0, 1])
    with pytest.raises(UserError, match="a seed each"):
        train_block([untrained()], TRAINING, [0, 1])


def test_divergence_is_reported():
    with pytest.raises(Diverged):
        train(untrained(), replace(TRAINING, learning_rate=1e30), 0)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.integers(3, 20), st.integers(1, 500), st.integers(0, 1000))
def test_the_split_is_a_partition_and_batches_come_from_its_training_side(n, size, seed):
    train_pairs, test_pairs = random_split(n, 0.9, seed)
    assert sorted([*train_pairs, *test_pairs]) == list(range(n * n))
    epoch = epoch_batches(train_pairs, size, seed, 1)
    assert len(set(epoch.flat) & set(train_pairs)) == epoch.size > len(train_pairs) - size


def test_the_papers_split_and_one_that_leaves_no_test_pair():
    train_pairs, test_pairs = random_split(59, 0.9, 0)
    assert (epoch_batches(train_pairs, 59, 0, 1).shape, len(test_pairs)) == ((53, 59), 348)
    with pytest.raises(UserError, match="none of the 4 pairs"):
        random_split(2, 0.9, 0)


def test_a_run_of_fixed_length_keeps_the_very_network_that_the_rule_stops_at():
    stopping = replace(TRAINING, max_epochs=30, stop_accuracy=0, stop_purity=0)
    stopped, history = train(untrained(), stopping, 0)
    (run,) = run_block([untrained()], replace(stopping, early_stop=False), [0], Monitor())
    assert (run.stopped_at, run.history["epoch"][-1]) == (history["epoch"][-1], 30) == (10, 30)
    assert_same(run.stopped, stopped)
    assert not np.array_equal(run.network.output.weight, stopped.output.weight)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.integers(5, 40), st.floats(0, 1), st.integers(0, 1000))
def test_noise_changes_only_its_share_of_the_training_labels(n, share, seed):
    task = Task.parse("a+b", n).with_split(0.5, seed, share)
    wrong = (task.labels != task.table).ravel()
    redrawn = round(share * len(task.split.train))
    assert not wrong[task.split.test].any()
    assert redrawn * (1 - 1 / n) - 4 * (redrawn / n) ** 0.5 - 1 <= wrong.sum() <= redrawn
