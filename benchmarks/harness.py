"""A benchmark's row, and how two ways of doing the same work are timed against each other."""

import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

Turns = Sequence[tuple[float, float]]  # the baseline's seconds and ours, each time that they took turns


@dataclass(frozen=True)
class Row:
    """One piece of work, done both ways. `flops` counts a training step's matrix products, done our way."""

    work: str
    turns: Turns
    target: float
    note: str = ""
    flops: float | None = None

    @property
    def baseline_s(self) -> float:
        return statistics.median(baseline for baseline, _ in self.turns)

    @property
    def ours_s(self) -> float:
        return statistics.median(ours for _, ours in self.turns)

    @property
    def ratios(self) -> list[float]:
        return sorted(baseline / ours for baseline, ours in self.turns)

    @property
    def ratio(self) -> float:
        return statistics.median(self.ratios)


def seconds(work: Callable[[], object]) -> float:
    """The CPU time that `work` takes. Benchmarks run on one core, so other programs barely move it."""
    start = time.process_time()
    work()
    return time.process_time() - start


def side_by_side(baseline: Callable[[], object], ours: Callable[[], object], repeats: int = 3) -> Turns:
    """Time the baseline and ours in turn. Both must be warm, and must block until they are done."""
    return [(seconds(baseline), seconds(ours)) for _ in range(repeats)]


def peak_flops(size: int = 2048) -> float:
    """The operations a second of a large float32 product, in the faster of NumPy and XLA."""
    import jax
    import numpy as np

    matrix = np.random.default_rng(0).random((size, size), np.float32)
    on_cpu = jax.device_put(matrix, jax.devices("cpu")[0])
    products = (lambda: matrix @ matrix, lambda: (on_cpu @ on_cpu).block_until_ready())
    return 2 * size**3 / min(seconds(product) for product in products for _ in range(3))
