"""The loop that a GPU runs, run on a CPU, against the CPU's own."""

from dataclasses import replace

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from arithmoscope.modular.models.checkpoint import initial_network
from arithmoscope.modular.models.network import flat_weights
from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.modular.settings.training import TrainingSettings
from arithmoscope.modular.training import device_loop, loop
from arithmoscope.monitor import Diverged, Monitor
from arithmoscope.tasks.splits import epoch_batches, random_split

TINY = ModelSettings("mlp_concat", modulus=7, embedding_width=8, hidden_width=16)
BRIEF = TrainingSettings(learning_rate=1e-2, batch_size=11, max_epochs=23, check_every=5, stop_purity=0)
SEEDS = [0, 1, 2]


class Visits(Monitor):
    def __init__(self):
        self.epochs = []

    def update(self, state, done, total, **metrics):
        super().update(state, done, total, **metrics)
        self.epochs.append(done)


def run(settings, model=TINY):
    monitor = Visits()
    return loop.run_block([initial_network(model, seed) for seed in SEEDS], settings, SEEDS, monitor), monitor


def as_on_a_gpu(monkeypatch):
    monkeypatch.setattr(jax, "default_backend", lambda: "gpu")


def with_the_cpus_shuffles(monkeypatch, settings):
    splits = [random_split(TINY.modulus, settings.train_fraction, seed).train for seed in SEEDS]
    epochs = range(settings.max_epochs + 1)
    table = [
        [epoch_batches(splits[seed], settings.batch_size, seed, epoch) for epoch in epochs] for seed in SEEDS
    ]
    monkeypatch.setattr(
        device_loop, "shuffled_batches", lambda _, __, seed, epoch: jnp.array(table)[seed, epoch]
    )


@pytest.mark.parametrize(
    "changes",
    [
        {"stop_accuracy": 0.3},
        {"stop_accuracy": 0.3, "early_stop": False, "keep_weights": True, "checkpoints": 2},
        {"batch_size": None, "weight_decay": 1.0},
    ],
)
def test_it_trains_checks_and_stops_as_the_cpu_does(monkeypatch, changes):
    settings = replace(BRIEF, **changes)
    expected, _ = run(settings)
    as_on_a_gpu(monkeypatch)
    if settings.batch_size:
        with_the_cpus_shuffles(monkeypatch, settings)
        assert len({result.stopped_at for result in expected}) > 1  # else the rule would go untested
    for actual, wanted in zip(run(settings)[0], expected, strict=True):
        assert actual.stopped_at == wanted.stopped_at
        assert actual.history.keys() == wanted.history.keys()
        for name, values in wanted.history.items():
            np.testing.assert_allclose(actual.history[name], values, atol=2e-3, err_msg=name)
        for side in ("network", "stopped"):
            np.testing.assert_allclose(
                *(flat_weights(getattr(result, side)) for result in (actual, wanted)), atol=2e-3
            )


def test_it_leaves_the_device_only_to_report_or_on_divergence(monkeypatch):
    as_on_a_gpu(monkeypatch)
    settings = replace(BRIEF, max_epochs=230, stop_purity=1)
    runs, visits = run(settings)
    assert visits.epochs == [100, 200, 230]
    assert all(result.history["train_accuracy"][-1] > 0.9 for result in runs)
    with pytest.raises(Diverged, match="by epoch 1 of"):
        run(replace(settings, learning_rate=1e30))


def test_its_shuffles_take_each_pair_once_and_differ_by_seed_and_epoch():
    pairs = jnp.arange(100, 150)
    orders = [device_loop.shuffled_batches(pairs, 12, *key) for key in ((0, 1), (0, 2), (1, 1))]
    assert all(
        order.shape == (4, 12) and len({*order.ravel().tolist()} & {*range(100, 150)}) == 48
        for order in orders
    )
    assert len({order.tobytes() for order in orders}) == 3


def test_a_gpu_multiplies_in_full_precision(monkeypatch):
    seen, run_epochs = [], loop.run_epochs

    def watched(*arguments):
        seen.append(jax.config.jax_default_matmul_precision)
        return run_epochs(*arguments)

    as_on_a_gpu(monkeypatch)
    monkeypatch.setattr(loop, "run_epochs", watched)
    run(replace(BRIEF, batch_size=None, weight_decay=1.0))
    assert {*seen} == {"float32"}
