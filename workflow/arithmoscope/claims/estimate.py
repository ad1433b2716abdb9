"""A measured number, with its 95% interval over independently trained networks."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from arithmoscope.claims.intervals import (
    UNBOUNDED,
    Interval,
    Range,
    least_reach,
    mean_interval,
    prediction_interval,
)

FEWEST_FOR_INTERVAL = 3
FEWEST_TO_RESAMPLE = 10  # a percentile interval from fewer is far too narrow
MOST_LOST_DRAWS = 0.01  # more could be much of a 2.5% tail


@dataclass(frozen=True)
class Estimate:
    """A measured number and its interval.

    `value` is None if nothing could be measured, and `low` and `high` are if there is no interval.
    """

    value: float | None
    low: float | None = None
    high: float | None = None
    networks: int = 0
    undefined: int = 0  # networks left out because the measure has no value on them
    certain: str = ""  # if given, why it needs no interval
    lost_draws: float = 0  # the share of resamples that have no value, if that is too many for an interval
    values: tuple[float, ...] = field(default=(), compare=False, repr=False)  # each network's, for a mean
    predicted: Interval | None = field(default=None, compare=False)  # where one more network's would fall
    # For a share of a few things: the mean's range, less what so few networks could never exclude.
    provable: Interval | None = field(default=None, compare=False)

    @property
    def unrepresentative(self) -> bool:
        """Whether the measure is undefined on more than a third of the networks."""
        return 3 * self.undefined > self.networks + self.undefined

    @property
    def has_no_spread(self) -> bool:
        """Whether a mean lacks an interval only because its networks agree exactly."""
        is_open = self.low is None and not self.certain
        return is_open and bool(self.values) and self.networks >= FEWEST_FOR_INTERVAL

    def __format__(self, spec: str) -> str:
        if self.value is None:
            return "–"
        mean = format(self.value, spec)
        return mean if self.low is None else f"{mean} [{self.low:{spec}}, {self.high:{spec}}]"


def over_networks(values: ArrayLike, within: Range = UNBOUNDED) -> Estimate:
    """The mean of one number per network. Its interval is Student's t, unless `within` bounds the measure."""
    numbers = np.atleast_1d(np.asarray(values, dtype=float))
    if numbers.ndim != 1:
        raise ValueError(f"Expected one number per network, and got an array of shape {numbers.shape}.")
    defined = numbers[np.isfinite(numbers)]
    count = len(defined)
    mean = float(np.clip(defined.mean(), within.low, within.high)) if count else None
    interval = mean_interval(defined, within) if count >= FEWEST_FOR_INTERVAL else None
    low, high = interval or (None, None)
    estimate = Estimate(mean, low, high, count, len(numbers) - count, values=tuple(numbers.tolist()))
    if interval is None:
        return estimate
    reach = least_reach(count, within)
    provable = (within.low + reach, within.high - reach) if reach else None
    # Counts that happen to agree show no spread, but one network is never surer than the mean of many.
    ends = (*interval, *prediction_interval(defined, within))
    return replace(estimate, predicted=(min(ends), max(ends)), provable=provable)


def by_construction(values: ArrayLike) -> Estimate:
    """A number that the architecture fixes. It has no interval, since other seeds would give the same."""
    mean = over_networks(values)
    why = "other seeds would give the same" if mean.networks >= FEWEST_FOR_INTERVAL else ""
    return replace(mean, low=None, high=None, predicted=None, certain=why)


def from_draws(value: float, draws: ArrayLike, networks: int) -> Estimate:
    """A statistic of whole populations, with the percentile interval of its values over resampled networks.

    `networks` is the size of the smallest population.
    """
    if not np.isfinite(value):
        return Estimate(None, undefined=networks)
    if networks < FEWEST_TO_RESAMPLE:
        return Estimate(float(value), networks=networks)
    drawn = np.asarray(draws, dtype=float)
    finite = drawn[np.isfinite(drawn)]
    lost = (drawn.size - finite.size) / drawn.size if drawn.size else 1
    if lost > MOST_LOST_DRAWS:
        return Estimate(float(value), networks=networks, lost_draws=lost)
    low, high = np.percentile(finite, [2.5, 97.5])
    if low == high:  # the networks agree exactly, which says nothing of the spread
        return Estimate(float(value), networks=networks)
    return Estimate(float(value), float(low), float(high), networks)


def resampled(statistic: Callable[..., float], *populations: ArrayLike, draws: int = 2000) -> Estimate:
    """Estimate `statistic(*populations)`, resampling the networks (the first axis) of each population."""
    arrays = [np.asarray(population) for population in populations]
    smallest = min(len(array) for array in arrays)
    if smallest == 0:
        return Estimate(None)
    rng = np.random.default_rng(0)
    resamples = [
        statistic(*(array[rng.integers(len(array), size=len(array))] for array in arrays))
        for _ in range(draws if smallest >= FEWEST_TO_RESAMPLE else 0)
    ]
    return from_draws(statistic(*arrays), resamples, smallest)


def exactly(value: float) -> Estimate:
    """A mathematical fact, which needs no networks and no interval."""
    return Estimate(float(value), certain="this is mathematics")
