"""Each optimiser, schedule and loss against its formula in plain NumPy."""

from dataclasses import replace
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import optax
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import logsumexp

from arithmoscope.modular.models.checkpoint import initial_network
from arithmoscope.modular.models.network import flat_weights
from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.modular.settings.training import OPTIMISERS, TrainingSettings
from arithmoscope.modular.training.loop import run_block
from arithmoscope.modular.training.losses import LOSSES
from arithmoscope.modular.training.optimisers import OURS, Optimiser
from arithmoscope.modular.training.schedules import rate_schedule
from arithmoscope.monitor import Monitor
from arithmoscope.store.trees import fill_tree, named_arrays

BASE = TrainingSettings(learning_rate=0.05, weight_decay=0.3, beta_1=0.8, beta_2=0.9, epsilon=1e-3)
SHAPES = {"wide": (3, 5), "tall": (6, 2), "bias": (4,)}
STEPS = 6


def adamw(w, gradients, s, nesterov=False):
    """Each of these takes one tensor through its steps. A gradient is a function of the weights."""
    m = v = 0
    for t, gradient in enumerate(gradients, start=1):
        g = gradient(w)
        m = s.beta_1 * m + (1 - s.beta_1) * g
        v = s.beta_2 * v + (1 - s.beta_2) * g**2
        mean = look_ahead(m, g, s.beta_1, t) if nesterov else m / (1 - s.beta_1**t)
        w = w - s.learning_rate * (mean / (np.sqrt(v / (1 - s.beta_2**t)) + s.epsilon) + s.weight_decay * w)
    return w


def look_ahead(m, g, beta, t):
    return beta * m / (1 - beta ** (t + 1)) + (1 - beta) * g / (1 - beta**t)


def sgd(w, gradients, s):
    velocity = 0
    for gradient in gradients:
        velocity = (s.momentum or 0) * velocity + gradient(w)
        w = w - s.learning_rate * (velocity + s.weight_decay * w)
    return w


def muon(w, gradients, s):
    if w.ndim != 2:
        return adamw(w, gradients, s, nesterov=True)
    m, beta = 0, s.momentum or 0.95
    for t, gradient in enumerate(gradients, start=1):
        g = gradient(w)
        m = beta * m + (1 - beta) * g
        ahead = look_ahead(m, g, beta, t)
        left, values, right = np.linalg.svd(ahead / (np.linalg.norm(ahead) + s.epsilon), full_matrices=False)
        for _ in range(5):
            values = 3.4445 * values - 4.775 * values**3 + 2.0315 * values**5
        direction = (left * values) @ right * max(1, w.shape[1] / w.shape[0]) ** 0.5
        w = w - s.learning_rate * (direction + s.weight_decay * w)
    return w


def grokfast(w, gradients, s):
    means = []

    def filtered(gradient):
        def at(w):
            g = gradient(w)
            means.append(s.grokfast_alpha * means[-1] + (1 - s.grokfast_alpha) * g if means else g)
            return g + s.grokfast_lambda * means[-1]

        return at

    return adamw(w, map(filtered, gradients), s)


def orthogonal(w, gradients, s):
    def projected(gradient):
        def at(w):
            g = gradient(w)
            across = g - (g * w).sum() / (w * w).sum() * w
            return across * np.linalg.norm(g) / np.linalg.norm(across)

        return at

    return adamw(w, map(projected, gradients), s)


FORMULAS = {formula.__name__: formula for formula in (adamw, sgd, muon, grokfast, orthogonal)}


@jax.jit
def take_steps(optimiser, weights, pulls):
    transformation = optimiser.transformation()

    def step(carry, pull):
        weights, state = carry
        gradient = jax.tree.map(lambda w, p: w**3 - p, weights, pull)
        updates, state = transformation.update(gradient, state, weights)
        return (optax.apply_updates(weights, updates), state), None

    return jax.lax.scan(step, (weights, transformation.init(weights)), pulls)[0][0]


def problem(seed):
    rng = np.random.default_rng(seed)
    weights = {name: rng.normal(0, 0.6, shape) for name, shape in SHAPES.items()}
    return weights, {name: rng.normal(size=(STEPS, *shape)) for name, shape in SHAPES.items()}


def by_formula(name, weights, pulls, s):
    return {
        key: FORMULAS[name](w, [lambda w, p=p: w**3 - p for p in pulls[key]], s) for key, w in weights.items()
    }


def test_every_optimiser_has_a_formula_here():
    assert {*FORMULAS} == {*OURS} == {*OPTIMISERS}


@pytest.mark.parametrize(
    "changes",
    [
        *({"optimiser": name} for name in OPTIMISERS),
        {"optimiser": "sgd", "momentum": 0.7},
        {"optimiser": "muon", "momentum": 0.5},
        {"optimiser": "grokfast", "grokfast_alpha": 0.5, "grokfast_lambda": 5.0},
    ],
    ids=str,
)
@settings(derandomize=True, deadline=None, max_examples=10)
@given(seed=st.integers(0, 10_000), rate=st.floats(0.02, 0.1), decay=st.floats(0, 1))
def test_an_optimiser_follows_its_formula_and_no_other(changes, seed, rate, decay):
    s = replace(BASE, learning_rate=rate, weight_decay=decay, **changes)
    weights, pulls = problem(seed)
    found = take_steps(Optimiser(s, STEPS), weights, pulls)
    errors = {
        name: max(abs(found[key] - w).max() for key, w in by_formula(name, weights, pulls, s).items())
        for name in FORMULAS
    }
    assert [name for name, error in errors.items() if error < 1e-4] == [s.optimiser]


def test_orthogonal_gradients_move_a_bias_of_zeros_and_pass_a_gradient_of_zeros():
    transformation = OURS["orthogonal"](replace(BASE, weight_decay=0))
    weights = {"bias": jnp.zeros(3), "dead": jnp.ones(3)}
    gradient = {"bias": jnp.ones(3), "dead": jnp.zeros(3)}
    updates, _ = transformation.update(gradient, transformation.init(weights), weights)
    assert updates["bias"].tolist() == pytest.approx([-0.05] * 3, rel=0.01)
    assert updates["dead"].tolist() == [0] * 3


@pytest.mark.parametrize(
    ("schedule", "warmup", "shares"),
    [
        ("constant", 0, [1, 1, 1, 1, 1, 1]),
        ("constant", 2, [0, 0.5, 1, 1, 1, 1]),
        ("linear", 2, [0, 0.5, 1, 0.75, 0.5, 0.25]),
        ("cosine", 0, (1 + np.cos(np.pi * np.arange(6) / 6)) / 2),
        ("triangle", 0, np.array([0, 1, 2, 3, 2, 1]) / 3),
        ("linear", 10, np.arange(6) / 10),
    ],
)
def test_a_schedule_scales_the_whole_step_of_ours_and_of_a_users_optimiser(schedule, warmup, shares):
    s = replace(BASE, optimiser="sgd", schedule=schedule, warmup_steps=warmup)
    assert [float(rate_schedule(s, STEPS)(step)) for step in range(STEPS)] == pytest.approx(shares, abs=1e-6)
    weights, pulls = problem(0)
    w = weights["bias"]
    for share, pull in zip(shares, pulls["bias"], strict=True):
        w = w - share * s.learning_rate * (w**3 - pull + s.weight_decay * w)
    users = optax.chain(optax.add_decayed_weights(s.weight_decay), optax.sgd(s.learning_rate))
    for optimiser in (Optimiser(s, STEPS), Optimiser(s, STEPS, users)):
        np.testing.assert_allclose(take_steps(optimiser, weights, pulls)["bias"], w, atol=1e-5)


def test_a_fixed_norm_rescales_all_the_weights_together_after_each_step():
    s = replace(BASE, optimiser="sgd", weight_decay=0, fixed_norm=True)
    weights, pulls = problem(1)
    found = take_steps(Optimiser(s, STEPS), weights, pulls)

    def norm(tree):
        return np.sqrt(sum((w**2).sum() for w in tree.values()))

    expected = weights
    for step in range(STEPS):
        moved = {key: w - s.learning_rate * (w**3 - pulls[key][step]) for key, w in expected.items()}
        expected = {key: w * norm(weights) / norm(moved) for key, w in moved.items()}
    for key, w in expected.items():
        np.testing.assert_allclose(found[key], w, atol=1e-5)


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.integers(0, 10_000), st.floats(0.1, 30))
def test_the_losses_follow_their_formulas(seed, scale):
    rng = np.random.default_rng(seed)
    logits, labels = rng.normal(0, scale, (4, 5)).astype("f"), rng.integers(5, size=4)
    z, right = logits.astype(float), np.eye(5)[labels]
    soft = np.where(z >= 0, z + 1, 1 / (1 + abs(z)))
    expected = {
        "cross_entropy": logsumexp(z, axis=1) - (z * right).sum(axis=1),
        "squared_error": ((z - right) ** 2).mean(axis=1),
        "stablemax": -np.log((soft * right).sum(axis=1) / soft.sum(axis=1)),
    }
    for name, loss in LOSSES.items():
        np.testing.assert_allclose(loss(logits, labels), expected[name], rtol=1e-4, atol=1e-12)


def test_stablemax_has_a_gradient_at_zero_and_at_one():
    gradient = jax.grad(lambda z: LOSSES["stablemax"](z, np.array([0])).sum())(jnp.array([[0.0, 1.0, -1.0]]))
    assert gradient[0].tolist() == pytest.approx([1 / 3.5 - 1, 1 / 3.5, 0.25 / 3.5])


def test_cross_entropy_and_its_gradient_stay_accurate_where_log_softmax_rounds_to_nothing():
    logits = np.array([[25, 0, 1, -3], [0, 22, 1, 2]], np.float32)
    wrong = np.where(np.eye(2, 4), -np.inf, logits.astype(float))
    exact = np.log1p(np.exp(logsumexp(wrong, axis=1) - logits.max(axis=1)))
    assert (optax.softmax_cross_entropy_with_integer_labels(logits, np.arange(2)) == 0).all()
    np.testing.assert_allclose(LOSSES["cross_entropy"](logits, np.arange(2)), exact, rtol=1e-5)
    gradient = jax.grad(lambda z: LOSSES["cross_entropy"](z, np.arange(2)).sum())(logits)
    np.testing.assert_allclose(gradient.diagonal(), -exact, rtol=1e-5)


class Interrupted(Monitor):
    """Stops a run between two checks, and starts the next from its state as a file would hold it."""

    saved = None

    def restore(self, state):
        return fill_tree(state, self.saved, Path()) if self.saved else state

    def update(self, state, done, total, **metrics):
        if self.saved is None and done == 3:
            self.saved = {name[1:]: np.array(array) for name, array in named_arrays(state, "").items()}
            raise InterruptedError


USERS = {
    "with a random key": optax.chain(optax.add_noise(0.01, 0.5, key=0), optax.lion(1e-2)),
    "with the weights in its state": optax.contrib.schedule_free_sgd(0.1),
    "with a line search": optax.lbfgs(memory_size=2),
}


@pytest.mark.parametrize("name", [*OPTIMISERS[1:], *USERS])
def test_with_any_optimiser_a_block_resumes_to_the_same_bits_and_trains_each_seed_as_if_alone(name):
    # Wider than a panel, which would cut the tensors that Muon and orthogonal gradients must see whole.
    model = ModelSettings("mlp_add", modulus=4, embedding_width=130, hidden_width=6)
    training = TrainingSettings(1e-2, 1e-3, batch_size=7, max_epochs=4, check_every=4, early_stop=False)
    training = replace(training, optimiser=name) if name in OPTIMISERS else training
    models = [initial_network(model, seed) for seed in (0, 1)]

    def weights(seeds, monitor):
        runs = run_block(
            [models[seed] for seed in seeds], training, seeds, monitor, optimiser=USERS.get(name)
        )
        return np.array([flat_weights(run.network) for run in runs])

    monitor = Interrupted()
    with pytest.raises(InterruptedError):
        weights([0, 1], monitor)
    whole = weights([0, 1], Monitor())
    np.testing.assert_array_equal(weights([0, 1], monitor), whole)
    assert abs(whole[1] - flat_weights(models[1])).max() > 1e-3
    if name in OPTIMISERS:
        as_users = OURS[name](training)
        (alone,) = run_block(models[1:], training, [1], Monitor(), optimiser=as_users)
        np.testing.assert_allclose(flat_weights(alone.network), whole[1], atol=2e-4)
