"""Networks per minute on a GPU: a block of seeds under `vmap`, against one seed at a time.

Run `PYTHONPATH=workflow python -m benchmarks seed_block`. It needs only JAX, Equinox, Optax and NumPy.
"""

import time
from collections.abc import Callable
from dataclasses import replace

import jax
import numpy as np

from arithmoscope.modular.models.architectures import build
from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.modular.settings.training import TrainingSettings
from arithmoscope.modular.training.loop import train, train_block
from benchmarks.harness import Row

SEEDS, EPOCHS = 64, 500
EPOCH_BUDGET_S = 300e-6  # for each network: 2,812 of them for 3,500 epochs then take under an hour


def elapsed(work: Callable[[], object]) -> float:
    """The wall time that `work` takes, as it is not the CPU's."""
    start = time.perf_counter()
    jax.block_until_ready(work())
    return time.perf_counter() - start


def block_rows(seeds: int, epochs: int) -> list[Row]:
    """Seconds for each MLP-Add network, with its checks, after compilation."""
    models = [build(ModelSettings(), jax.random.key(seed)) for seed in range(seeds)]
    settings = TrainingSettings(max_epochs=epochs, early_stop=False)
    brief = replace(settings, max_epochs=2)
    _, alone = train(models[-1], brief, seeds - 1)
    _, together = train_block(models, brief, range(seeds))[-1]
    np.testing.assert_allclose(together["train_loss"], alone["train_loss"], rtol=1e-3)

    train(models[0], settings, 0)  # the length of training is among what is compiled
    train_block(models, settings, range(seeds))
    lone_s = elapsed(lambda: train(models[0], settings, 0))
    block_s = elapsed(lambda: train_block(models, settings, range(seeds))) / seeds
    note = (
        f"{60 / block_s:.0f} networks a minute against {60 / lone_s:.0f}; "
        f"{seeds} seeds, {epochs} epochs, {jax.devices()[0].device_kind}"
    )
    return [
        Row("a modular network, in a block of seeds", [(lone_s, block_s)], 20, note),
        Row("an epoch of one network in a block, against 300 µs", [(EPOCH_BUDGET_S, block_s / epochs)], 1),
    ]


def rows() -> list[Row]:
    """The rows of a block of seeds, or none on a CPU, which a single network already keeps busy."""
    return [] if jax.default_backend() == "cpu" else block_rows(SEEDS, EPOCHS)
