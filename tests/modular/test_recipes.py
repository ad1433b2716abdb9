"""The field's recipes: their settings, and that the fast full-batch step is plain AdamW."""

from dataclasses import replace
from operator import attrgetter

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
import optax
import pytest

import arithmoscope
from arithmoscope import UserError
from arithmoscope.adapters.weights import named_weights
from arithmoscope.measures.purity import harmonic_spectrum, median_purity
from arithmoscope.modular.models.checkpoint import initial_network
from arithmoscope.modular.models.gradients import gradient_symmetricity
from arithmoscope.modular.training.loop import run_block, train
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
    assert described("gromov") == ("a+b mod 97", 500, False, 5, 0.5, 2000)
    assert described("power") == ("a+b mod 97", 512, False, 1, 0.5, 11_112)  # of nine steps each
    assert plan_network("power", {"modulus": 11}).training.batch_size == 30
    by_architecture = {
        name: attrgetter("learning_rate", "schedule", "max_epochs")(
            plan_network("manifolds", {"architecture": name}).training
        )
        for name in ("mlp_add", "attention_0", "attention_1")
    }
    assert by_architecture == {
        "mlp_add": (5e-4, "constant", 3500),
        "attention_0": (2.5e-4, "triangle", 6000),
        "attention_1": (7.5e-4, "triangle", 5000),
    }
    assert (
        plan_network("manifolds", {}).training
        == plan_network("manifolds", {"architecture": "mlp_add"}).training
    )


def transformer_variances(hidden, unembedding, later=()):
    names = ["embedding", "positions", *(f"attention.{name}" for name in ("query", "key", "value", "output"))]
    variances = dict.fromkeys([*names, "output.weight"], 1 / 128)
    return variances | dict.fromkeys(["hidden.0.weight", *later], hidden) | {"unembedding": unembedding}


@pytest.mark.parametrize(
    ("recipe", "changes", "variances"),
    [
        ("manifolds", {}, {"embedding": 2 / 59, "hidden.0.weight": 2 / 128, "output.weight": 2 / 1024}),
        (
            "manifolds",
            {"architecture": "attention_1", "depth": 2},
            transformer_variances(1 / 1024, 1 / 59, ["hidden.1.weight"]),
        ),
        ("zhong", {}, transformer_variances(1 / 512, 1 / 59)),
        ("nanda", {"modulus": 9}, transformer_variances(1 / 128, 1 / 10)),
        ("chughtai", {}, {"embedding_b": 1 / 256, "hidden.0.weight": 1 / 512, "output.weight": 1 / 128}),
        ("gromov", {}, {"hidden.0.weight": 0.05**2, "output.weight": 0.05**2}),
        ("power", {}, {"embedding": 1, "blocks.1.output.weight": 1 / 3 / 512, "unembedding": 1 / 3 / 128}),
    ],
)
def test_a_recipe_starts_as_its_authors_code_does(recipe, changes, variances):
    weights = named_weights(initial_network(plan_network(recipe, changes).model, 0))
    for name, variance in variances.items():
        assert weights[name].var() == pytest.approx(variance, rel=4 * (2 / weights[name].size) ** 0.5), name


def test_gromov_generalises_within_fifty_steps_as_its_phases_align():
    curves = arithmoscope.train(recipe="gromov", steps=50).curves
    assert curves.test_accuracy.sel(step=20) < 0.1 < 0.9 < curves.train_accuracy.sel(step=20)
    assert curves.test_accuracy.sel(step=50) >= 0.99
    assert curves.output_phase_error[0] > 1.4 > 0.1 > curves.output_phase_error[-1]


@pytest.mark.parametrize(
    ("decay", "steps", "noisy", "test"), [(0, 1000, 0.978, 0.983), (5, 500, 0.786, 1), (15, 500, 0.654, 1)]
)
def test_gromov_with_noisy_labels_is_within_three_points_of_doshi_et_al(decay, steps, noisy, test):
    settings = {"steps": steps, "check_every": steps, "weight_decay": decay, "label_noise": 0.35}
    last = arithmoscope.train(recipe="gromov", **settings).curves.isel(step=-1)
    assert (last.train_accuracy, last.test_accuracy) == pytest.approx((noisy, test), abs=0.03)


def test_memorising_goes_by_the_noisy_labels_in_the_curves_and_in_track_which_measures_alike():
    run = arithmoscope.train(
        "a+b mod 11", "gromov", label_noise=0.5, weight_decay=0, hidden_width=200, steps=300, checkpoints=2
    )
    tracked = arithmoscope.track(run)
    assert run.curves.train_accuracy[-1] == 1 > 0.7 > run.curves.accuracy[-1]
    assert tracked.memorised == 150
    for name in (
        "train_accuracy",
        "accuracy",
        "weight_norm",
        "gini",
        "inverse_participation",
        "output_phase_error",
    ):
        np.testing.assert_allclose(
            tracked[name], run.curves[name].sel(step=tracked.step), atol=1e-3, err_msg=name
        )


@pytest.mark.parametrize(
    ("recipe", "changes"),
    [
        ("nanda", {"task": "a*b mod 7"}),
        ("zhong", {"task": "D3", "attention_rate": 0.5, "depth": 2, "biases": False}),
        ("zhong", {"task": "a^2+b mod 7", "attention_rate": 0, "table_per_operand": True}),
        ("chughtai", {"task": "Q8"}),
        ("nanda", {"task": "C7", "architecture": "mlp_add", "depth": 2, "activation": "gelu"}),
        ("zhong", {"task": "C5", "activation": "tanh"}),
    ],
)
def test_a_full_batch_run_is_optaxs_adamw_on_the_network_as_written(recipe, changes):
    model, training, task, *_ = plan_network(recipe, TINY | changes)
    start = initial_network(model, 0)
    a, b = np.divmod(random_split(task.order, training.train_fraction, 0).train, task.order)
    weights, rest = eqx.partition(start, eqx.is_inexact_array)
    adamw = optax.adamw(
        lambda done: 1e-3 * jnp.minimum(done / 10 if recipe != "chughtai" else 1, 1),
        b2=0.98,
        weight_decay=training.weight_decay,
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
        ("nanda", {"optimiser": "adam"}, "did you mean adamw"),
        ("nanda", {"optimizer": "muon"}, "did you mean optimiser"),
        ("nanda", {"optimiser": "mine.py"}, "must be FILE.py:NAME"),
        ("nanda", {"optimiser": "absent.py:make"}, "there is no file absent.py"),
        ("nanda", {"optimiser": 3}, "there is no 3"),
        ("nanda", {"architecture": "mlp"}, "did you mean mlp_add"),
        ("nanda", {"loss": "mse"}, "squared_error"),
        ("nanda", {"label_noise": 35}, "less than or equal to 1"),
        ("gromov", {"architecture": "attention_1"}, "one_hot is for"),
        ("nanda", {"task": "C3", "train_fraction": 0.99}, "leaves none"),
    ],
)
def test_a_bad_change_is_refused_before_anything_trains(recipe, changes, message):
    with pytest.raises(UserError, match=message):
        plan_network(recipe, changes)
