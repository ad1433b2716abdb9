from dataclasses import replace

import equinox as eqx
import jax
import numpy as np
import optax
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arithmoscope.errors import UserError
from arithmoscope.monitor import Diverged, Monitor
from arithmoscope.painting.data import glyphs, task
from arithmoscope.painting.data.images import PaintingData
from arithmoscope.painting.data.problem import Problem
from arithmoscope.painting.interpret.evaluation import evaluate, held_out_sample
from arithmoscope.painting.models.painter import Painter
from arithmoscope.painting.settings.model import PainterSettings
from arithmoscope.painting.settings.training import RECIPES, Schedule
from arithmoscope.painting.training import loop
from arithmoscope.painting.training.batches import Batches, distort_images, warp_sources
from arithmoscope.painting.training.device_batches import DeviceBatches, warp_images
from arithmoscope.painting.training.loop import train
from arithmoscope.painting.training.loss import loss_blocks
from arithmoscope.painting.training.optimiser import Strengths, optimiser, strengths_by_step
from arithmoscope.painting.training.soap import scale_by_soap

TINY = PainterSettings(depth=1, encoder_channels=2, embedding=8, trunk_width=16, decoder_channels=4)
BRIEF = Schedule(
    steps=12, triples=16, painted=2, sampling="pool", pool_digits=1, pool_glyphs=1, pool_replays=2, checks=3,
    validation_triples=8, learning_rate=1e-2, embedding_norm=3.0, whiten=True,
)  # fmt: skip
TRAINED_IN = {
    1: (".encoder", ".heads.symbol"),
    2: (".trunk", ".heads.modular", ".heads.slots"),
    3: (".decoder",),
}


@pytest.fixture(scope="module")
def data():
    """Noise, with each digit's number in its first pixel: 30 to train on, 10 to validate and 10 to test."""
    rng = np.random.default_rng(0)
    images, labels = rng.integers(256, size=(50, 28, 28), dtype=np.uint8), np.arange(50, dtype=np.uint8) % 10
    images[:, 0, 0] = np.arange(50)
    splits = [array[rows] for rows in np.split(np.arange(50), [30, 40]) for array in (images, labels)]
    banks = glyphs.augmented_glyphs(rng, 2), glyphs.augmented_glyphs(rng, 2)
    return PaintingData(*splits, glyphs.clean_glyphs(), *banks, glyphs.result_images())


def fresh(**changes):
    return Painter(replace(TINY, **changes), jax.random.key(0))


def named(tree):
    return {jax.tree_util.keystr(path): np.asarray(leaf) for path, leaf in jax.tree.leaves_with_path(tree)}


def bits(tree):
    return {name: array.tobytes() for name, array in named(tree).items()}


def batches_of(data, schedule, steps=1):
    batches = Batches(data, schedule, (0,))
    return [batches(step, np.zeros(len(batches.inputs))) for step in range(steps)]


class Recorder(Monitor):
    """Keeps every state as plain arrays, and can start from one."""

    def __init__(self, saved=None):
        self.saved, self.states = saved, []

    def restore(self, state):
        return state if self.saved is None else jax.tree.unflatten(jax.tree.structure(state), self.saved)

    def update(self, state, *progress, **metrics):
        self.states.append(jax.tree.leaves(jax.device_get(state)))


@pytest.mark.parametrize("phase", [1, 2, 3])
def test_a_phase_moves_its_own_parts_and_leaves_the_rest_bit_identical(data, phase):
    before = bits(fresh())
    after = bits(train(fresh(), data, BRIEF, phase, seed=0)[0])
    moved = {name for name in before if before[name] != after[name]}
    assert after.keys() == before.keys()
    assert all(name.startswith(TRAINED_IN[phase]) for name in moved)
    assert moved >= {
        name for name in before if name.startswith(TRAINED_IN[phase]) and name.endswith("weight")
    }


@pytest.mark.parametrize("phase", [1, 2, 3])
def test_the_optimiser_alone_holds_frozen_parts(phase):
    model, descent = fresh(), optimiser("adamw", phase, Strengths(1, 1, 1, 0.1, 1, 1))
    updates = jax.jit(lambda m: descent.update(jax.tree.map(lambda x: x * 0 + 1, m), descent.init(m), m)[0])(
        model
    )
    for name, update in named(updates).items():
        assert update.any() == name.startswith(TRAINED_IN[phase]), name


@pytest.mark.parametrize("phase", [2, 3])
def test_stop_gradient_alone_holds_frozen_parts(data, phase):
    gradient = jax.grad(lambda model, batch: optax.tree.sum(loss_blocks(model, batch, phase, 1.0)))
    for name, array in named(jax.jit(gradient)(fresh(), *batches_of(data, BRIEF))).items():
        assert array.any() == name.startswith(TRAINED_IN[phase]), name


@pytest.mark.parametrize(("stage", "changes"), [("joint", {"optimiser": "soap", "distortion": 1.0}), (3, {})])
def test_a_seed_fixes_the_result_even_across_an_interruption(data, stage, changes):
    schedule, recorder, model = replace(BRIEF, **changes), Recorder(), fresh()
    whole = bits(train(model, data, schedule, stage, 0, recorder))
    assert bits(model) == bits(fresh())
    assert bits(train(model, data, schedule, stage, 0)) == whole
    assert bits(train(model, data, schedule, stage, 1)) != whole
    for saved in (recorder.states[0], recorder.states[-1]):
        resumed = Recorder(saved)
        assert bits(train(model, data, schedule, stage, 0, resumed)) == whole
    assert not resumed.states


def test_joint_training_lowers_every_block_of_the_loss(data):
    model, history = train(fresh(), data, replace(BRIEF, steps=150, optimiser="soap"), "joint", 0)
    assert history["step"].tolist() == [50, 100, 150]
    blocks = [history[name] for name in ("pixel", "slots", "modular", "symbol")]
    assert all(block[-1] < 0.95 * block[0] for block in blocks)
    assert np.allclose(sum(blocks), history["loss"])
    assert evaluate(model, held_out_sample(data, 200), data.targets).accuracies()["symbol"] > 2 / 14


def test_eq_2_weighs_heads_that_know_nothing_as_printed(data):
    blank = jax.tree.map(np.zeros_like, fresh())
    blocks = jax.jit(loss_blocks, static_argnums=2)(blank, *batches_of(data, BRIEF), "joint", 0.2)
    expected = {
        "pixel": np.log(2) * 4 / 3,
        "slots": 0.5 * np.log(2 * 10 * 10) / 3,
        "modular": 0.05 * np.log(2 * 5 * 11 * 2),
        "symbol": 0.2 * np.log(14),
    }
    assert {name: float(value) for name, value in blocks.items()} == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(
    ("changes", "blocks"),
    [
        ({"variant": "v1"}, {"result"}),
        ({"variant": "v2"}, {"modular"}),
        ({"slot_heads": False}, {"pixel", "modular", "symbol"}),
    ],
)
def test_a_variant_trains_on_its_own_blocks_and_only_jointly(data, changes, blocks):
    model = fresh(**changes)
    assert set(jax.eval_shape(lambda: loss_blocks(model, *batches_of(data, BRIEF), "joint", 1.0))) == blocks
    with pytest.raises(UserError, match="jointly"):
        train(model, data, BRIEF, 1, 0)


def test_a_diverging_run_stops(data):
    with pytest.raises(Diverged):
        train(fresh(), data, replace(BRIEF, learning_rate=1e30), 1, 0)


def test_the_paper_recipe_has_the_published_lengths_and_rates():
    paper = RECIPES["paper"]
    epochs = [
        round(s.steps * s.triples / s.samples, 1)
        for s in (paper.joint, paper.phase1, paper.phase2, paper.phase3)
    ]
    assert epochs == [25, 8, 30, 12]
    rates = np.array([strengths.learning_rate for strengths in strengths_by_step(paper.joint)])
    assert rates.argmax() == 293
    assert rates[[0, 293, -1]] == pytest.approx([0, 2e-3, 1e-5], rel=1e-3)


def test_each_epoch_is_the_same_samples_in_a_new_order(data):
    triples = np.concatenate(
        [b.chosen[b.rows] for b in batches_of(data, Schedule(samples=20, triples=8), 5)]
    ).tolist()
    assert triples[:20] != triples[20:]
    assert sorted(triples[:20]) == sorted(triples[20:])


@pytest.mark.parametrize(("hold_out", "digits"), [(True, 30), (False, 40)])
def test_a_pool_goes_through_every_digit_that_it_may_see(data, hold_out, digits):
    pools = batches_of(data, replace(BRIEF, hold_out=hold_out, pool_replays=0), digits // 10)
    assert sorted(np.concatenate([pool.inputs[pool.symbols < 10, 0, 0] for pool in pools])) == list(
        range(digits)
    )


@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.integers(0, 10**6), st.integers(1, 9), st.integers(0, 47))
def test_a_pool_is_labelled_truly_and_replays_what_is_hard(data, step, pool_digits, hard):
    batch = Batches(data, replace(BRIEF, pool_digits=pool_digits), (0,))(step, np.eye(48)[hard])
    a, b = batch.inputs[batch.rows[:, ::2], 0, 0].T % 10
    assert np.array_equal(batch.results, task.result(a, batch.symbols[batch.rows[:, 1]] - 10, b))
    assert np.array_equal(batch.targets, data.targets[batch.results[:2] + 9])
    assert batch.chosen[-2:].tolist() == [hard, hard]


def test_distortion_moves_ink_a_little_and_none_at_strength_0(data):
    rng, images = np.random.default_rng(0), data.clean_glyphs
    assert np.array_equal(distort_images(images, 0, rng), images)
    warped = distort_images(images, 1, rng)
    assert not np.array_equal(warped, images)
    assert warped.sum(axis=(1, 2)) == pytest.approx(images.sum(axis=(1, 2)), rel=0.3)


def test_a_noisy_sample_differs_from_the_clean_one_only_in_its_glyphs(data):
    clean, noisy = (held_out_sample(data, 50, noisy=noisy) for noisy in (False, True))
    assert np.array_equal(clean.images[clean.rows[:, ::2]], noisy.images[noisy.rows[:, ::2]])
    assert clean.images[clean.rows[:, ::2], 0, 0].min() >= 40
    assert np.array_equal(clean.images[clean.rows[:, 1]], data.clean_glyphs[clean.expressions[:, 1]])
    assert not np.array_equal(clean.images[clean.rows[:, 1]], noisy.images[noisy.rows[:, 1]])


def test_soap_evens_out_correlated_gradients_and_adam_does_not():
    rng = np.random.default_rng(0)
    mixing = np.linalg.qr(rng.normal(size=(8, 8)))[0] * np.logspace(0, -2, 8)
    gradients = np.float32(mixing @ rng.normal(size=(2000, 8, 4)))

    def anisotropy(direction):
        """The updates' largest variance along any direction, over their smallest."""

        def step(state, gradient):
            return direction.update(gradient, state)[::-1]

        updates = np.asarray(jax.lax.scan(step, direction.init(gradients[0]), gradients)[1])[500:]
        return np.linalg.cond(np.einsum("tio,tjo->ij", updates, updates))

    assert anisotropy(scale_by_soap()) < 2
    assert anisotropy(optax.scale_by_adam()) > 1000


def as_on_a_gpu(monkeypatch):
    monkeypatch.setattr(jax, "default_backend", lambda: "gpu")


@pytest.mark.parametrize("stage", ["joint", 2])
def test_the_loop_that_a_gpu_runs_follows_the_papers_recipe_as_the_cpu_does(data, monkeypatch, stage):
    schedule = Schedule(steps=12, triples=8, painted=4, samples=20, checks=2, validation_triples=8)
    expected, wanted = train(fresh(), data, schedule, stage, 0)
    as_on_a_gpu(monkeypatch)
    jax.clear_caches()  # or the step would keep the CPU's convolutions
    monitor = Recorder()
    precisions = set()
    device_loop = loop._device_loop

    def watched(*arguments):
        advance = device_loop(*arguments)

        def watched_advance(*state):
            precisions.add(jax.config.jax_default_matmul_precision)
            return advance(*state)

        return watched_advance

    monkeypatch.setattr(loop, "_device_loop", watched)
    model, history = train(fresh(), data, schedule, stage, 0, monitor)
    jax.clear_caches()
    assert precisions == {"float32"}
    assert len(monitor.states) == 2
    assert history.keys() == wanted.keys()
    np.testing.assert_allclose(history["loss"], wanted["loss"], rtol=1e-4)
    for name, weights in named(expected).items():
        np.testing.assert_allclose(named(model)[name], weights, atol=1e-3, err_msg=name)


def test_on_a_gpu_a_pooled_run_resumes_to_the_same_bits_and_stops_on_divergence(data, monkeypatch):
    as_on_a_gpu(monkeypatch)
    schedule, whole = replace(BRIEF, distortion=1.0, optimiser="soap"), Recorder()
    model, history = train(fresh(), data, schedule, 1, 0, whole)
    assert history["loss"][-1] < history["loss"][0]
    assert bits(train(fresh(), data, schedule, 1, 0, Recorder(whole.states[0]))[0]) == bits(model)
    with pytest.raises(Diverged):
        train(jax.tree.map(lambda x: x * np.nan, fresh()), data, schedule, 1, 0)


@pytest.mark.parametrize("problem", [Problem(), Problem(modulus=7), Problem(digits=2)])
def test_a_gpus_pools_are_labelled_and_distributed_as_the_cpus_are(data, problem):
    host = Batches(data, replace(BRIEF, triples=20_000, painted=5, unseen=0.3), (0,), problem)
    difficulty = np.eye(len(host.inputs), dtype=np.float32)[17]
    on_device = jax.device_get(eqx.filter_jit(DeviceBatches(host))(np.array(3), difficulty))
    expected = host(3, difficulty)
    # The same turns, and the one hard image again.
    assert on_device.chosen.tolist() == expected.chosen.tolist()
    expressions = [problem.read(batch.symbols[batch.rows]) for batch in (on_device, expected)]
    assert host.allowed[*expressions[0].T].all()
    assert np.array_equal(on_device.results, problem.result(expressions[0]))
    assert np.array_equal(on_device.slots, task.slot_labels(on_device.results, problem.slots))
    assert np.array_equal(on_device.modular, task.modular_labels(on_device.results))
    assert np.array_equal(on_device.targets, host.targets[on_device.results[:5] - problem.lowest])
    for place in range(on_device.rows.shape[1]):
        shares = [
            np.bincount(batch.rows[:, place], minlength=len(batch.chosen)) / 20_000
            for batch in (on_device, expected)
        ]
        np.testing.assert_allclose(*shares, atol=0.015)


def test_a_gpu_warps_an_image_as_the_cpu_does(data):
    draws = np.random.default_rng(0).uniform(-1, 1, (30, 2, 3))
    expected = distort_images(data.train_images, 1.0, np.random.default_rng(0))
    np.testing.assert_allclose(
        np.int32(warp_images(data.train_images, warp_sources(1.0, draws))), expected, atol=1
    )
