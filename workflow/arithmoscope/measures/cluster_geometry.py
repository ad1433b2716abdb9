"""A cluster's form and shape, from its waves and its persistent homology together."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from jaxtyping import Float

from arithmoscope.measures.forms import ClusterWaves, Form
from arithmoscope.measures.homology import Persistence, persistence
from arithmoscope.measures.remapping import period


@dataclass(frozen=True, eq=False)
class ClusterGeometry:
    """A cluster's points, with its waves and its homology.

    Homology takes nearly all the time, and is computed only once something needs it.
    """

    points: Float[np.ndarray, "a b feature"]
    frequency: int
    landmarks: int = 250
    components: int = 12

    @cached_property
    def waves(self) -> ClusterWaves:
        return ClusterWaves.of(self.points, self.frequency)

    @cached_property
    def persistence(self) -> Persistence:
        steps = period(len(self.points), self.frequency)
        return persistence(self.points, landmarks=self.landmarks, components=self.components, period=steps)

    @property
    def form(self) -> Form:
        """The form that the waves give, unless homology overrules it.

        It can do so in one way: a torus's two loops and void never arise by chance.

        One loop does. A disc's neurons are a function of the unordered pair {a, b}, and those pairs make a
        Möbius band, which any second harmonic unfolds.
        """
        form = self.waves.form
        return "mixed" if form in ("disc", "clock") and self.persistence.shape == "torus" else form

    @property
    def shape(self) -> str:
        """What homology finds, or `other` if the waves deny it."""
        by_homology = self.persistence.shape
        return by_homology if self.waves.allows(by_homology) else "other"
