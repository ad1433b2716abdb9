"""The MMD permutation test of Table 1, against re-indexing the kernel matrix for each permutation."""

import numpy as np
from scipy.spatial.distance import pdist, squareform

from arithmoscope.measures.mmd import Discrepancy, point_test
from benchmarks.harness import Row, seconds

MODULUS, POINTS, PERMUTATIONS = 59, 2000, 5000
TIMED_PERMUTATIONS = 50  # the baseline's 5,000 would take minutes, and each costs the same


def by_reindexing(x: np.ndarray, y: np.ndarray, permutations: int, rng: np.random.Generator) -> Discrepancy:
    """The kernel matrix is formed once, and its three blocks are gathered again for each permutation."""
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
    found: list[Discrepancy] = []
    timed = seconds(lambda: found.append(by_reindexing(x, y, TIMED_PERMUTATIONS, np.random.default_rng(1))))
    set_up = seconds(lambda: by_reindexing(x, y, 0, np.random.default_rng(1)))
    # One seed gives both sides the same permutations, so even the p-values must agree.
    np.testing.assert_allclose(point_test(x, y, TIMED_PERMUTATIONS, np.random.default_rng(1)), found[0], 1e-6)
    return [
        Row(
            f"MMD test, {POINTS:,} + {POINTS:,} points, {PERMUTATIONS:,} permutations",
            baseline_s=set_up + (timed - set_up) * PERMUTATIONS / TIMED_PERMUTATIONS,
            ours_s=seconds(lambda: point_test(x, y, PERMUTATIONS, np.random.default_rng(1))),
            target=50,
            note=f"The baseline is timed on {TIMED_PERMUTATIONS} permutations and scaled up.",
        )
    ]
