"""What a number must satisfy for a claim to hold, and the verdict that follows."""

import math
from dataclasses import dataclass

from arithmoscope.claims.estimate import Estimate

NOT_RUN = "not run"
PROVISIONAL = "provisional: "
AS_WELL = 0.1  # a control does as well only if it falls short by less than this share of the trained number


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

    def can_settle(self, estimate: Estimate) -> bool:
        """Tell whether the estimate rests on enough networks to have reached either verdict."""
        if estimate.low is None:
            return bool(estimate.certain)
        edges = [edge for edge in (self.low, self.high) if math.isfinite(edge)]
        low, high = estimate.provable or (-math.inf, math.inf)
        return all(low < edge < high for edge in edges)

    def is_matched(self, estimate: Estimate, control: float) -> bool:
        """Tell whether a control does as well as the trained networks.

        It does if it passes their mean, or else lies inside their interval and within a tenth of that mean.
        """
        if estimate.value is None:
            return False
        middle = (self.low + self.high) / 2  # which is the best value, if the range has two ends
        if math.isfinite(middle) and abs(control - middle) <= abs(estimate.value - middle):
            return True
        slack = AS_WELL * abs(estimate.value)
        least = max(estimate.value - slack, -math.inf if estimate.low is None else estimate.low)
        most = min(estimate.value + slack, math.inf if estimate.high is None else estimate.high)
        return (math.isinf(self.low) or control >= least) and (math.isinf(self.high) or control <= most)


@dataclass(frozen=True)
class PapersNumber(Criterion):
    """A number that the paper prints of one network. It holds if one more of ours could have given it.

    The range is that of the values which would count as the paper's, given how it was rounded and sampled.
    """

    value: float = 0

    def __str__(self) -> str:
        side = " or more" if math.isinf(self.high) else " or less" if math.isinf(self.low) else ""
        return f"{self.value:.4g}{side}, for some networks"

    def verdict(self, estimate: Estimate) -> str:
        if estimate.predicted is None or estimate.unrepresentative:
            return super().verdict(estimate)
        low, high = estimate.predicted
        return "holds" if low <= self.high and high >= self.low else "differs"

    def can_settle(self, estimate: Estimate) -> bool:
        return estimate.predicted is not None

    def is_bettered(self, estimate: Estimate) -> bool:
        """Tell whether our whole range lies past the number, on the side that bears the paper out."""
        if estimate.predicted is None:
            return False
        low, high = estimate.predicted
        return (math.isinf(self.high) and low > self.value) or (math.isinf(self.low) and high < self.value)


def paper_has(value: float, slack: float = 0) -> PapersNumber:
    return PapersNumber(value - slack, value + slack, value=value)


def paper_reaches(value: float, slack: float = 0) -> PapersNumber:
    """The paper's number, where a higher one of ours would bear it out too."""
    return PapersNumber(low=value - slack, value=value)


def paper_stays_under(value: float, slack: float = 0) -> PapersNumber:
    """The paper's number, where a lower one of ours would bear it out too."""
    return PapersNumber(high=value + slack, value=value)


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
