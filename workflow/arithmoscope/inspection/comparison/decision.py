"""Whether two groups of networks differ by more than their seeds do (docs/compare.md)."""

from typing import NamedTuple

import numpy as np
from jaxtyping import Float
from scipy import stats

from arithmoscope.inspection.comparison.profile import MEASURES

Profiles = Float[np.ndarray, "network measure"]

ERROR_RATE = 0.05  # for all the measures together
MARGIN = 2  # of a measure's least spread: a smaller difference does not make another algorithm
FEWEST_FOR_DIFFERENT, FEWEST_FOR_SAME = 2, 3  # a single network may be an odd seed of its recipe
SAME, DIFFERENT, UNKNOWN = "the same", "different", "cannot tell"


class Decision(NamedTuple):
    """The answer, and the measures that differ or, failing that, those that are too uncertain."""

    answer: str
    measures: list[str]


def decide(first: Profiles, second: Profiles) -> Decision:
    differing, uncertain, shared = [], [], 0
    for column, (name, measure) in enumerate(MEASURES.items()):
        sides = [values[np.isfinite(values)] for values in (first[:, column], second[:, column])]
        if not all(map(len, sides)):
            continue
        shared += 1
        sides = [*map(measure.on_its_scale, sides)]
        gap = abs(sides[0].mean() - sides[1].mean())
        margin = MARGIN * measure.spread
        if gap > max(margin, _half_width(sides, measure.spread, ERROR_RATE / len(MEASURES) / 2)):
            differing.append(name)
        elif min(map(len, sides)) < FEWEST_FOR_SAME or gap + _half_width(sides, 0, ERROR_RATE) >= margin:
            uncertain.append(name)
    if differing:
        return Decision(DIFFERENT, differing)
    return Decision(SAME if shared > len(MEASURES) / 2 and not uncertain else UNKNOWN, uncertain)


def far_apart(first: Profiles, second: Profiles) -> list[str]:
    """Name the measures in which the groups' means differ by more than the margin."""
    return [
        name
        for column, (name, measure) in enumerate(MEASURES.items())
        if np.ptp([measure.on_its_scale(side[:, column]).mean() for side in (first, second)])
        > MARGIN * measure.spread
    ]


def _half_width(sides: list[np.ndarray], least_spread: float, tail: float) -> float:
    """Give the half-width of an interval for the difference of two means, from the spread between seeds."""
    size = np.sqrt(sum(1 / len(side) for side in sides))
    freedom = sum(len(side) - 1 for side in sides)
    if min(map(len, sides)) < FEWEST_FOR_DIFFERENT:
        return np.inf
    assumed = stats.norm.isf(tail) * least_spread
    pooled = np.sqrt(sum(np.square(side - side.mean()).sum() for side in sides) / freedom)
    return float(max(assumed, stats.t.isf(tail, freedom) * pooled) * size)
