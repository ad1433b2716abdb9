"""What a number must satisfy for a claim to hold, and the verdict that follows."""

import math
from dataclasses import dataclass

from arithmoscope.claims.estimate import Estimate

NOT_RUN = "not run"
PROVISIONAL = "provisional: "


@dataclass(frozen=True)
class Criterion:
    """A range of values. `strict` leaves out its ends."""

    low: float = -math.inf
    high: float = math.inf
    strict: bool = False

    def __contains__(self, value: float) -> bool:
        return self.low < value < self.high if self.strict else self.low <= value <= self.high

    def __str__(self) -> str:
        if math.isinf(self.high):
            return f"{'>' if self.strict else '≥'} {self.low:.4g}"
        if math.isinf(self.low):
            return f"{'<' if self.strict else '≤'} {self.high:.4g}"
        return f"from {self.low:.4g} to {self.high:.4g}"

    def verdict(self, estimate: Estimate) -> str:
        """Say whether the estimate holds, differs or is inconclusive, by its interval if it has one."""
        if estimate.unrepresentative or estimate.lost_draws:
            return "inconclusive"
        if estimate.value is None:
            return NOT_RUN
        if estimate.low is None or estimate.high is None:
            word = "holds" if estimate.value in self else "differs"
            return word if estimate.certain else PROVISIONAL + word
        ends_inside = [estimate.low in self, estimate.high in self]
        if all(ends_inside):
            return "holds"
        spans = estimate.low <= self.low and estimate.high >= self.high
        return "inconclusive" if any(ends_inside) or spans else "differs"


def above(value: float) -> Criterion:
    return Criterion(low=value, strict=True)


def at_least(value: float) -> Criterion:
    return Criterion(low=value)


def below(value: float) -> Criterion:
    return Criterion(high=value, strict=True)


def at_most(value: float) -> Criterion:
    return Criterion(high=value)


def between(low: float, high: float) -> Criterion:
    return Criterion(low, high)
