"""The 95% interval of a mean over networks, by what kind of number each network gives (docs/readings.md)."""

import math
from dataclasses import dataclass

import numpy as np
from jaxtyping import Float
from scipy.special import betaincinv, expit, logit, stdtrit

Values = Float[np.ndarray, " network"]
Interval = tuple[float, float]

TAILS = np.array([0.025, 0.975])
ROUNDING = 1e-6  # single precision leaves differences this large between numbers that are the same
DRAWS = 20_000


@dataclass(frozen=True)
class Range:
    """The values that a measure can take.

    Attributes:
        items: For a share or a count, how many things each network's number counts, if they are many.
        few: Whether it counts only a few things, such as clusters, which may stand or fall together.
    """

    low: float = -math.inf
    high: float = math.inf
    items: int | None = None
    few: bool = False


UNBOUNDED = Range()
POSITIVE = Range(0)
CORRELATION = Range(-1, 1)
SHARE = Range(0, 1)
PERCENT = Range(0, 100)
SHARE_OF_FEW = Range(0, 1, few=True)
PERCENT_OF_FEW = Range(0, 100, few=True)


def percent_of(items: int) -> Range:
    """The range of a percentage that counts so many things for each network."""
    return Range(0, 100, items)


def mean_interval(values: Values, within: Range) -> Interval | None:
    """The 95% interval of the values' mean.

    It is None if the networks agree exactly on a measure that is not a count, which hides its spread.
    """
    width = within.high - within.low
    if not (within.items or within.few) and np.ptp(values) <= ROUNDING * abs(values).max():
        return None
    if math.isinf(width):
        low, high = (values.mean() + _student(values)).clip(within.low, within.high)
    else:
        shares = ((values - within.low) / width).clip(0, 1)
        low, high = within.low + width * _share_interval(shares, within)
    return float(low), float(high)


def prediction_interval(values: Values, within: Range) -> Interval:
    """The range in which one more network's number falls 95% of the time, by Student's t."""
    low, high = (values.mean() + _student(values) * np.sqrt(len(values) + 1)).clip(within.low, within.high)
    return float(low), float(high)


def least_reach(networks: int, within: Range) -> float:
    """How far an interval reaches from the mean if all the networks lie at one end of the range."""
    return (within.high - within.low) * (1 - TAILS[0] ** (1 / networks)) if within.few else 0


def _share_interval(shares: Values, within: Range) -> np.ndarray:
    """The hull of Student's interval and one on the logit scale, since shares near an end are skewed."""
    if within.few:
        return _distribution_free(shares)
    ends = [shares.mean() + _student(shares)]
    if items := within.items:
        ends.append(_clopper_pearson(shares.sum() * items, len(shares) * items))
        # Keep half an item from each end, where the logit is infinite.
        shares = (shares * items + 0.5) / (items + 1)
    elif min(shares.min(), 1 - shares.max()) <= 0:
        return _distribution_free(shares)
    ends.append(expit(logit(shares.mean()) + _student(logit(shares))))
    return np.array([np.min(ends), np.max(ends)]).clip(0, 1)


def _student(values: Values) -> np.ndarray:
    """Student's t interval, less the mean."""
    return stdtrit(len(values) - 1, TAILS) * values.std(ddof=1) / np.sqrt(len(values))


def _clopper_pearson(hits: float, trials: int) -> np.ndarray:
    low = betaincinv(hits, trials - hits + 1, TAILS[0]) if hits > 0 else 0
    high = betaincinv(hits + 1, trials - hits, TAILS[1]) if hits < trials else 1
    return np.array([low, high])


def _distribution_free(shares: Values) -> np.ndarray:
    """Gaffke's interval: the mean under random weights, with one more network at the worst end.

    Where every network has 0 or 1, it is Clopper and Pearson's.
    """
    draws = DRAWS // math.ceil(len(shares) / 100)
    weights = np.random.default_rng(0).dirichlet(np.ones(len(shares) + 1), draws)
    seen = weights[:, 1:] @ np.sort(shares)
    unseen = weights[:, 0]
    return np.array([np.quantile(seen, TAILS[0]), np.quantile(seen + unseen, TAILS[1])]).clip(0, 1)
