"""AdamW behind Optax's interface, against the last release's own Adam and against `optax.adamw`."""

import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any
from unittest import mock

import jax
import numpy as np
import optax

from arithmoscope.modular.training import transformations
from benchmarks.harness import Row
from benchmarks.trees import released_tree

FULL_BATCH = {"batch_size": None, "l2_penalty": 0.0, "weight_decay": 1.0, "beta_2": 0.98}
# The model's settings, the training's, and the epochs of a turn.
WORK: dict[str, tuple[dict[str, Any], dict[str, Any], int]] = {
    "epoch of MLP-Add": ({"kind": "mlp_add"}, {}, 8),
    "epoch of Attention 1.0": ({"kind": "attention"}, {}, 6),
    "25 zhong steps": ({"kind": "attention", "hidden_width": 512}, FULL_BATCH | {"train_fraction": 0.3}, 75),
}
TURNS = 7


class Stopwatch:
    """A monitor that notes the time and the loss at each word from the loop."""

    def __init__(self) -> None:
        self.times: list[float] = []
        self.loss = np.nan

    def restore(self, state: object) -> object:
        return state

    def update(self, *_: object, loss: float, **__: object) -> None:
        self.times.append(time.process_time())
        self.loss = loss


def train_once(package: str, work: str) -> tuple[float, float]:
    """Give the seconds between two words of a package's loop that have no check, and the last loss."""
    architectures, models, trainings, loop = (
        import_module(f"{package}.modular.{name}")
        for name in ("models.architectures", "settings.model", "settings.training", "training.loop")
    )
    model, training, epochs = WORK[work]
    as_released = {"initialisation": "lecun"} if package == "arithmoscope" else {}
    network = architectures.build(models.ModelSettings(**model, **as_released), jax.random.key(0))
    watch = Stopwatch()
    loop.train(
        network, trainings.TrainingSettings(**training, max_epochs=epochs, check_every=epochs), 0, watch
    )
    return statistics.median(np.diff(watch.times[:-1])), watch.loss


@contextmanager
def release_imported_as(name: str) -> Iterator[None]:
    """Make the last release importable under another name, so that the two can take turns in one process."""
    with released_tree() as tree:
        package = (tree.folder / "workflow" / "arithmoscope").rename(tree.folder / name)
        for file in package.rglob("*.py"):
            file.write_text(file.read_text().replace("from arithmoscope", f"from {name}"))
        with mock.patch.object(sys, "path", [*sys.path, str(tree.folder)]):
            yield


def with_optaxs_adam(work: str) -> tuple[float, float]:
    with mock.patch.object(transformations, "scale_by_fused_adam", optax.scale_by_adam):
        jax.clear_caches()
        result = train_once("arithmoscope", work)
    jax.clear_caches()
    return result


def row(work: str, baseline: list[tuple[float, float]], ours: list[tuple[float, float]]) -> Row:
    np.testing.assert_allclose(ours[0][1], baseline[0][1], rtol=0.01)
    turns = [(slow, fast) for (slow, _), (fast, _) in zip(baseline, ours, strict=True)]
    return Row(work, turns, 1, "From the same weights, both end at the same loss.")


def rows() -> Iterator[Row]:
    with release_imported_as("released"):
        for work in WORK:
            turns = [(train_once("released", work), train_once("arithmoscope", work)) for _ in range(TURNS)]
            yield row(f"{work}, against the release", *map(list, zip(*turns, strict=True)))
    for work in WORK:
        turns = [(with_optaxs_adam(work), train_once("arithmoscope", work)) for _ in range(3)]
        yield row(f"{work}, against optax.adamw", *map(list, zip(*turns, strict=True)))
