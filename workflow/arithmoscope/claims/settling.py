"""How many networks would settle an inconclusive row, if its mean and their spread stayed as they are."""

import math

import numpy as np
from scipy.special import stdtrit

from arithmoscope.claims.criterion import Criterion
from arithmoscope.claims.estimate import Estimate

MOST = 10_000


def networks_to_settle(estimate: Estimate, criterion: Criterion) -> int | None:
    """The count at which the interval, shrinking as Student's does, no longer reaches an edge.

    None if no count up to `MOST` would do, or there is no interval to shrink.
    """
    value, low, high = estimate.value, estimate.low, estimate.high
    if value is None or low is None or high is None or estimate.unrepresentative:
        return None
    edges = [edge for edge in (criterion.low, criterion.high) if math.isfinite(edge) and low <= edge <= high]
    if not edges or value in edges:
        return None
    share = min((edge - value) / ((high if edge > value else low) - value) for edge in edges)
    counts = np.arange(estimate.networks, max(MOST, estimate.networks) + 1)
    widths = stdtrit(counts - 1, 0.975) / np.sqrt(counts)
    enough = counts[widths < share * widths[0]]
    return int(enough[0]) if enough.size else None
