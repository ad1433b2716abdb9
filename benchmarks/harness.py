"""A benchmark's row, and how two ways of doing the same work are timed against each other."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """One piece of work, done both ways. `flops` counts a training step's matrix products, done our way."""

    work: str
    baseline_s: float
    ours_s: float
    target: float
    note: str = ""
    flops: float | None = None

    @property
    def ratio(self) -> float:
        return self.baseline_s / self.ours_s


def seconds(work: Callable[[], object]) -> float:
    """The CPU time that `work` takes. Benchmarks run on one core, so other programs barely move it."""
    start = time.process_time()
    work()
    return time.process_time() - start


def side_by_side(
    baseline: Callable[[], object], ours: Callable[[], object], repeats: int = 3
) -> tuple[float, float]:
    """Median seconds of each, taken in turns. Both must be warm, and must block until they are done."""
    pairs = [(seconds(baseline), seconds(ours)) for _ in range(repeats)]
    return statistics.median(pair[0] for pair in pairs), statistics.median(pair[1] for pair in pairs)
