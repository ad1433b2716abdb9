"""A measured number, with its 95% interval over independently trained networks."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

FEWEST_FOR_INTERVAL = 3
FEWEST_TO_RESAMPLE = 10  # a percentile interval from fewer is far too narrow
MOST_LOST_DRAWS = 0.01  # more could be much of a 2.5% tail


@dataclass(frozen=True)
class Estimate:
    """`value` is None if nothing could be measured, and `low` and `high` are if there is no interval."""

    value: float | None
    low: float | None = None
    high: float | None = None
    networks: int = 0
    undefined: int = 0  # networks left out because the measure has no value on them
    certain: bool = False
    lost_draws: float = 0  # the share of resamples that have no value, if that is too many for an interval

    @property
    def unrepresentative(self) -> bool:
        """Whether the measure is undefined on more than a third of the networks."""
        return 3 * self.undefined > self.networks + self.undefined

    def __format__(self, spec: str) -> str:
        if self.value is None:
            return "–"
        mean = format(self.value, spec)
        return mean if self.low is None else f"{mean} [{self.low:{spec}}, {self.high:{spec}}]"


def over_networks(values: ArrayLike) -> Estimate:
    """The mean of one number per network, with Student's t interval."""
    every = np.atleast_1d(np.asarray(values, dtype=float))
    if every.ndim != 1:
        raise ValueError(f"Expected one number per network, and got an array of shape {every.shape}.")
    defined = every[np.isfinite(every)]
    count, undefined = len(defined), len(every) - len(defined)
    if count < FEWEST_FOR_INTERVAL:
        return Estimate(float(defined.mean()) if count else None, networks=count, undefined=undefined)
    mean = float(defined.mean())
    half = float(stdtrit(count - 1, 0.975) * defined.std(ddof=1) / np.sqrt(count))
    return Estimate(mean, mean - half, mean + half, count, undefined)


def from_draws(value: float, draws: ArrayLike, networks: int) -> Estimate:
    """A statistic of whole populations, with the percentile interval of its values over resampled networks.

    `networks` is the size of the smallest population.
    """
    if not np.isfinite(value):
        return Estimate(None, undefined=networks)
    if networks < FEWEST_TO_RESAMPLE:
        return Estimate(float(value), networks=networks)
    every = np.asarray(draws, dtype=float)
    finite = every[np.isfinite(every)]
    lost = (every.size - finite.size) / every.size if every.size else 1
    if lost > MOST_LOST_DRAWS:
        return Estimate(float(value), networks=networks, lost_draws=lost)
    low, high = np.percentile(finite, [2.5, 97.5])
    return Estimate(float(value), float(low), float(high), networks)


def resampled(statistic: Callable[..., float], *populations: ArrayLike, draws: int = 2000) -> Estimate:
    """`statistic(*populations)`, resampling the networks (the first axis) of each population."""
    arrays = [np.asarray(population) for population in populations]
    smallest = min(len(array) for array in arrays)
    if smallest == 0:
        return Estimate(None)
    rng = np.random.default_rng(0)
    again = [
        statistic(*(array[rng.integers(len(array), size=len(array))] for array in arrays))
        for _ in range(draws if smallest >= FEWEST_TO_RESAMPLE else 0)
    ]
    return from_draws(statistic(*arrays), again, smallest)


def exactly(value: float) -> Estimate:
    """A mathematical fact, which needs no networks and no interval."""
    return Estimate(float(value), certain=True)
