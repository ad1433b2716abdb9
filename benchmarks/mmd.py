"""The MMD permutation test of Table 1, against re-indexing the kernel matrix for each permutation."""

from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import pdist, squareform

from arithmoscope.measures.mmd import Discrepancy, point_test
from benchmarks.harness import Row, seconds

MODULUS, POINTS, PERMUTATIONS = 59, 2000, 5000
TIMED_PERMUTATIONS = 50  # the baseline's 5,000 would take minutes, and each costs the same


def by_reindexing(x: np.ndarray, y: np.ndarray, permutations: int, rng: np.random.Generator) -> Discrepancy:
    """The permutation test as it is usually written.

    The kernel matrix is formed once, and its three blocks are gathered again for each permutation.
    """
    distances = pdist(np.vstack([x, y]))
    kernel = squareform(np.exp(-np.square(distances / np.median(distances[distances > 0]))))  # zero diagonal
    m, n = len(x), len(y)

    def squared(order: np.ndarray) -> float:
        first, second = np.sort(order[:m]), np.sort(order[m:])  # in order, the gathering is kind to the cache
        from_first = kernel[first]
        return (
            from_first.take(first, axis=1).sum() / (m * (m - 1))
            + kernel[second].take(second, axis=1).sum() / (n * (n - 1))
            - 2 * from_first.take(second, axis=1).mean()
        )

    observed = squared(np.arange(m + n))
    as_large = sum(squared(rng.permutation(m + n)) >= observed for _ in range(permutations))
    return Discrepancy(observed, (1 + as_large) / (1 + permutations))


def rows() -> list[Row]:
    # Two uniform PADs fill the most cells, which is the worst case for a histogram.
    x, y = np.random.default_rng(0).integers(MODULUS, size=(2, POINTS, 2))
    # One seed gives both sides the same permutations, so even the p-values must agree.
    ours, theirs = (
        test(x, y, TIMED_PERMUTATIONS, np.random.default_rng(1)) for test in (point_test, by_reindexing)
    )
    np.testing.assert_allclose(ours, theirs, 1e-6)

    def timed(test: Callable[..., Discrepancy], permutations: int) -> float:
        return seconds(lambda: test(x, y, permutations, np.random.default_rng(1)))

    def turn() -> tuple[float, float]:
        set_up_s = timed(by_reindexing, 0)
        few_s = timed(by_reindexing, TIMED_PERMUTATIONS)
        baseline_s = set_up_s + (few_s - set_up_s) * PERMUTATIONS / TIMED_PERMUTATIONS
        return baseline_s, timed(point_test, PERMUTATIONS)

    work = f"MMD test, {POINTS:,} + {POINTS:,} points, {PERMUTATIONS:,} permutations"
    note = f"The baseline is timed on {TIMED_PERMUTATIONS} permutations and scaled up."
    return [Row(work, [turn() for _ in range(3)], 50, note)]
