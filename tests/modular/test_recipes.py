"""The field's recipes: their settings, and that the fast full-batch step is plain AdamW."""

from dataclasses import replace

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
import optax
import pytest
from scipy.special import logsumexp

import arithmoscope
from arithmoscope import UserError
from arithmoscope.measures.purity import harmonic_spectrum, median_purity
from arithmoscope.modular.models.checkpoint import initial_network
from arithmoscope.modular.models.gradients import gradient_symmetricity
from arithmoscope.modular.training.loop import run_block, train
from arithmoscope.modular.training.optimiser import precise_cross_entropy
from arithmoscope.monitor import Monitor
from arithmoscope.studies.sweeps.modular_settings import plan_network
from arithmoscope.tasks.splits import random_split

TINY = {"embedding_width": 8, "hidden_width": 16, "steps": 14}


def test_the_recipes_are_the_published_ones():
    def described(recipe, **changes):
        model, training, task, *_ = plan_network(recipe, changes)
        return (
            task.name,
            model.hidden_width,
            model.equals_token,
            training.weight_decay,
            training.train_fraction,
            training.max_epochs,
        )

    assert described("zhong") == ("a+b mod 59", 512, False, 2, 0.8, 20_000)
    assert described("nanda") == ("a+b mod 113", 512, True, 1, 0.3, 40_000)
    assert described("chughtai") == ("S5", 128, False, 1, 0.4, 250_000)
    assert [described("chughtai", task=task)[4] for task in ("A5", "D59", "C113")] == [0.5, 0.3, 0.3]
    assert described("manifolds", steps=530, task="a*b")[::5] == ("a*b mod 59", 10)
    assert plan_network("manifolds", {"architecture": "attention_0"}).training.learning_rate == 2.5e-4


@pytest.mark.parametrize(
    ("recipe", "changes"),
    [
        ("nanda", {"task": "a*b mod 7"}),
        ("zhong", {"task": "D3", "attention_rate": 0.5, "depth": 2, "biases": False}),
        ("zhong", {"task": "a^2+b mod 7", "attention_rate": 0, "table_per_operand": True}),
        ("chughtai", {"task": "Q8"}),
        ("nanda", {"task": "C7", "architecture": "mlp_add", "depth": 2}),
    ],
)
def test_a_full_batch_run_is_optaxs_adamw_on_the_network_as_written(recipe, changes):
    model, training, task, *_ = plan_network(recipe, TINY | changes)
    start = initial_network(model, 0)
    a, b = np.divmod(random_split(task.order, training.train_fraction, 0).train, task.order)
    weights, rest = eqx.partition(start, eqx.is_inexact_array)
    adamw = optax.adamw(
        lambda done: 1e-3 * jnp.minimum((done + 1) / 10, 1), b2=0.98, weight_decay=training.weight_decay
    )

    def loss(weights):
        logits = jax.vmap(eqx.combine(weights, rest))(a, b)
        return optax.softmax_cross_entropy_with_integer_labels(logits, task.table[a, b]).mean()

    @jax.jit
    def step(weights, state):
        updates, state = adamw.update(jax.grad(loss)(weights), state, weights)
        return optax.apply_updates(weights, updates), state

    state = adamw.init(weights)
    for _ in range(14):
        weights, state = step(weights, state)
    trained, history = train(start, training, 0)
    assert eqx.tree_equal(trained, eqx.combine(weights, rest), atol=2e-5)
    assert history["train_loss"][-1] == pytest.approx(float(loss(weights)), rel=1e-5)
    assert -1 <= gradient_symmetricity(trained).avg <= 1


def test_the_loss_and_its_gradient_stay_accurate_where_log_softmax_rounds_to_nothing():
    logits = np.array([[25, 0, 1, -3], [0, 22, 1, 2]], np.float32)
    wrong = np.where(np.eye(2, 4), -np.inf, logits.astype(float))
    exact = np.log1p(np.exp(logsumexp(wrong, axis=1) - logits.max(axis=1)))
    assert (optax.softmax_cross_entropy_with_integer_labels(logits, np.arange(2)) == 0).all()
    np.testing.assert_allclose(precise_cross_entropy(logits, np.arange(2)), exact, rtol=1e-5)
    gradient = jax.grad(lambda z: precise_cross_entropy(z, np.arange(2)).sum())(logits)
    np.testing.assert_allclose(gradient.diagonal(), -exact, rtol=1e-5)


class Interrupted(Monitor):
    """Stops a run at a step between two checks, and then starts the next from there."""

    saved = None

    def restore(self, state):
        return self.saved or state

    def update(self, state, done, total, **metrics):
        if self.saved is None and done == 65:
            self.saved = jax.tree.map(np.array, state)
            raise KeyboardInterrupt


def test_a_resumed_full_batch_run_ends_with_the_same_bits_and_checkpoints():
    model, training, *_ = plan_network(
        "nanda", TINY | {"task": "C7", "steps": 130, "check_every": 40, "checkpoints": 2}
    )
    start, monitor = initial_network(model, 0), Interrupted()
    with pytest.raises(KeyboardInterrupt):
        train(start, training, 0, monitor)
    resumed, whole = train(start, training, 0, monitor), train(start, training, 0)
    assert eqx.tree_equal(jax.tree.map(np.asarray, resumed), jax.tree.map(np.asarray, whole))
    assert whole[1]["epoch"][whole[1]["kept"]].tolist() == [0, 80, 130]
    together = run_block(
        [start, initial_network(model, 1)], replace(training, checkpoints=1), [0, 1], Monitor()
    )
    assert eqx.tree_equal(together[0].network, whole[0], atol=1e-4)


def test_training_from_python_learns_a_table_and_records_its_checkpoints():
    task = arithmoscope.Task.from_table(arithmoscope.Task.parse("D3").table.T)
    run = arithmoscope.train(
        task,
        "chughtai",
        steps=300,
        embedding_width=16,
        hidden_width=32,
        learning_rate="1e-2",
        train_fraction=0.8,
        checkpoints=3,
    )
    recordings = [*run.checkpoints()]
    assert [recording.step for recording in recordings] == [0, 100, 200, 300]
    right = (recordings[-1].logits.argmax(axis=-1) == task.table).ravel()
    assert right[run.task.split.train].all()
    purity = median_purity(
        harmonic_spectrum(task.harmonics.order_by_position(recordings[-1].pre[0]), task.harmonics)
    )
    assert float(run.curves.median_purity[-1]) == pytest.approx(purity, rel=1e-4)


@pytest.mark.parametrize(
    ("recipe", "changes", "message"),
    [
        ("nandda", {}, "did you mean nanda"),
        ("nanda", {"weight_deacy": 1}, "did you mean weight_decay"),
        ("nanda", {"width": 1}, "did you mean embedding_width or hidden_width"),
        ("nanda", {"weight_decay": -1}, "weight_decay: should be greater than or equal to 0"),
        ("nanda", {"steps": 0}, "steps: should be"),
        ("nanda", {"steps": 5, "max_epochs": 5}, "not both"),
        ("nanda", {"hidden_width": True}, "not a yes-or-no setting"),
        ("nanda", {"embedding_width": 10}, "must divide"),
        ("nanda", {"task": "S6"}, "720, past the limit of 257"),
        ("nanda", {"task": "S4", "modulus": 7}, "S4 has 24 elements"),
        ("nanda", {"task": "C3", "train_fraction": 0.99}, "leaves none"),
    ],
)
def test_a_bad_change_is_refused_before_anything_trains(recipe, changes, message):
    with pytest.raises(UserError, match=message):
        plan_network(recipe, changes)
