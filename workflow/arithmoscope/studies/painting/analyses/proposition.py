"""Proposition 1, checked on random units that meet its conditions: α > 0, b ≥ 0, ε > 0 and W ≠ 0.

Rounding would hide a peak of width √ε, so Eq. 1 is evaluated here in double precision, without the layer's
expansion of the squared distance.
"""

from typing import NamedTuple

import numpy as np
import xarray as xr
from scipy.optimize import minimize_scalar

from arithmoscope.measures.spectra import unit_length
from arithmoscope.painting.settings.analysis import PropositionSettings
from arithmoscope.store.labelled import labelled

DIMENSIONS = 16
LENGTHS = (1, 10, 100)
SMALLEST_EPSILON, LARGEST_EPSILON = 1e-5, 1e-1
WORDING = (
    ("at fixed ‖x‖, y rises with x·W", "at fixed ‖x‖, y rises with x·W where x·W + b > 0"),
    ("the peak along W is at ‖W‖ + O(ε/‖W‖³)", "the peak along W is at ‖W‖ + ε‖W‖/(‖W‖² + b)"),
    ("W is a local maximum", "that peak, next to W, is a local maximum"),
)


class Unit(NamedTuple):
    """One Yat unit."""

    weight: np.ndarray
    bias: float
    alpha: float
    epsilon: float

    def __call__(self, x: np.ndarray) -> np.ndarray:
        """The unit's response to `x` (Eq. 1)."""
        distances = np.square(x - self.weight).sum(axis=-1)
        return self.alpha * (x @ self.weight + self.bias) ** 2 / (distances + self.epsilon)

    @property
    def length(self) -> float:
        return float(np.linalg.norm(self.weight))

    def overshoot(self) -> float:
        """r* − ‖W‖, found by a search along the ray that assumes neither formula."""
        peak = minimize_scalar(
            lambda r: -self(self.weight * (1 + r / self.length)),
            bounds=(-self.length, 10 * self.length),
            options={"xatol": 1e-12},
        )
        return float(peak.x)


def summarise(proposition_settings: PropositionSettings) -> xr.Dataset:
    rng = np.random.default_rng(0)
    units = [_random_unit(rng) for _ in range(proposition_settings.units)]
    holds = [[_rises(unit, rng), _peak_on_ray(unit), _local_maximum(unit, rng)] for unit in units]
    return xr.Dataset(
        {
            "wording": labelled("statement version", WORDING, "what is checked"),
            "holds": labelled(
                "statement version", 100 * np.mean(holds, axis=0), "units on which it holds (%)"
            ),
            "units": labelled("", len(units), "random units"),
        },
        {"statement": ["i", "ii", "iii"], "version": ["as_published", "controlled"]},
    )


def _random_unit(rng: np.random.Generator) -> Unit:
    weight = unit_length(rng.normal(size=DIMENSIONS)) * rng.uniform(0.5, 2)
    epsilon = np.exp(rng.uniform(np.log(SMALLEST_EPSILON), np.log(LARGEST_EPSILON)))
    return Unit(weight, rng.uniform(0, 1), rng.uniform(0.5, 2), epsilon)


def _rises(unit: Unit, rng: np.random.Generator) -> tuple[bool, bool]:
    """(i) At fixed ‖x‖, y rises with x·W: everywhere, or only where x·W + b > 0."""
    along = unit_length(unit.weight)
    across = rng.normal(size=DIMENSIONS)
    across = unit_length(across - (across @ along) * along)
    angles = np.linspace(np.pi, 0, 200)[:, None]
    x = unit.length * np.exp(rng.uniform(-2, 4)) * (np.cos(angles) * along + np.sin(angles) * across)
    rising = np.diff(unit(x)) > 0
    return bool(rising.all()), bool(rising[x[:-1] @ unit.weight + unit.bias > 0].all())


def _peak_on_ray(unit: Unit) -> tuple[bool, bool]:
    """(ii) The peak overshoots ‖W‖ by O(ε/‖W‖³), or by exactly ε‖W‖/(‖W‖² + b).

    An order of magnitude cannot fail on one unit. It fails if the overshoot, in units of ε/‖W‖³, keeps
    growing with ‖W‖: here, if it more than doubles at each tenfold lengthening of the row.
    """
    longer = [unit._replace(weight=unit.weight * times) for times in LENGTHS]
    relative = np.array([scaled.overshoot() * scaled.length**3 / scaled.epsilon for scaled in longer])
    exact = unit.epsilon * unit.length / (unit.length**2 + unit.bias)
    is_bounded = np.any(relative[1:] <= 2 * relative[:-1])
    is_exact = np.isclose(unit.overshoot(), exact, rtol=1e-3, atol=0)
    return bool(is_bounded), bool(is_exact)


def _local_maximum(unit: Unit, rng: np.random.Generator) -> tuple[bool, bool]:
    """(iii) No point close by is higher than W, or than the peak on the ray."""
    along = unit_length(unit.weight)
    overshoot = unit.overshoot()
    steps = overshoot / 10 * np.vstack([along, -along, unit_length(rng.normal(size=(50, DIMENSIONS)))])

    def is_highest(x: np.ndarray) -> bool:
        return bool(np.all(unit(x + steps) <= unit(x)))

    return is_highest(unit.weight), is_highest(unit.weight + overshoot * along)
