"""Persistent homology of a cloud, and the rule that turns its bars into Betti numbers and a shape.

Lengths are in units of the cloud's root-mean-square radius. The constants are fixed on planted shapes.
"""

from typing import NamedTuple

import numpy as np
from jaxtyping import Float
from pyRipser import doRipsFiltrationDM
from scipy.spatial.distance import pdist

from arithmoscope.measures.pca import principal_components

Bars = Float[np.ndarray, "bar 2"]

SHAPES: dict[tuple[int, ...], str] = {(1, 0, 0): "disc", (1, 1, 0): "circle", (1, 2, 1): "torus"}

# Chance gaps in a sample of a few thousand points leave bars up to 0.14 long, however many landmarks it has.
FINEST_RESOLUTION = 0.16
# A torus's loops die at 1.2, so at a coarser resolution than this even a torus would look like a disc.
COARSEST_RESOLUTION = 0.5
# In resolutions, the length beyond which a bar counts, by degree. Landmarks of one piece lie within 2.
LONG = (2.5, 1.25, 1.25)
# Voids are followed as far as a torus's own lives if there are two loops, and otherwise at most to 4
# resolutions: beyond lies most of the work.
VOID_HORIZON = (4.0, 1.2)
# More landmarks than reach this covering radius add time and, being finer than the resolution, nothing else.
ENOUGH_COVER = 0.1
# A ring of clumps can close by a short cut, a little before the clump that it passes joins it.
RING_SLACK = 1.25


class Persistence(NamedTuple):
    """Bars of degrees 0, 1 and 2 as (birth, death), longest first, and the scale that they are judged by."""

    bars: tuple[Bars, ...]
    resolution: float

    @property
    def betti(self) -> tuple[int, ...]:
        """How many bars of each degree are long against the resolution."""
        pieces, loops, voids = (
            lengths[lengths > long * self.resolution]
            for lengths, long in zip(map(np.diff, self.bars), LONG, strict=True)
        )
        if len(voids) and len(loops) > 2:
            # On a closed surface, gaps between the landmarks of a regular grid make loops that just pass.
            loops = loops[loops > loops[1] / 2]
        return len(pieces), len(loops), len(voids)

    @property
    def shape(self) -> str:
        """`disc`, `circle` or `torus` (Manifolds, Section 3.2); `other` for the rest, and the unresolved."""
        if self.resolution > COARSEST_RESOLUTION:
            return "other"
        return "circle" if self._is_ring_of_clumps else SHAPES.get(self.betti, "other")

    @property
    def _is_ring_of_clumps(self) -> bool:
        """Whether every piece lies on one loop, so that the last joins it at about the time that it closes.

        Nothing finer than half the gap between the clumps is resolved, so shorter loops do not count.
        """
        pieces, loops, voids = self.betti
        if pieces < 2 or not loops or voids:
            return False
        gap = self.bars[0][1, 1]
        born = self.bars[1][0, 0]
        return bool(gap <= RING_SLACK * born and (np.diff(self.bars[1]) > LONG[1] * gap / 2).sum() == 1)


def normalise_cloud(cloud: Float[np.ndarray, "*point feature"], components: int = 12) -> np.ndarray:
    """The cloud's leading principal components, at root-mean-square radius 1."""
    scores = principal_components(cloud, components).scores
    return scores / (np.sqrt(np.square(scores).sum(axis=1).mean()) or 1)


def farthest_points(points: Float[np.ndarray, "point feature"], count: int) -> tuple[np.ndarray, float]:
    """At most `count` landmarks, each the farthest from those before, and the radius at which they cover."""
    squares = np.square(points).sum(axis=1)
    nearest = np.full(len(points), np.inf)
    chosen: list[int] = []
    while len(chosen) < count and nearest.max() > ENOUGH_COVER**2:
        newest = int(nearest.argmax())
        chosen.append(newest)
        np.minimum(nearest, squares - 2 * (points @ points[newest]) + squares[newest], out=nearest)
    return points[chosen], float(np.sqrt(max(nearest.max(), 0)))


def persistence(
    cloud: Float[np.ndarray, "*point feature"],
    *,
    landmarks: int = 250,
    components: int = 12,
    period: int | None = None,
) -> Persistence:
    """Vietoris–Rips persistence to degree 2 (Manifolds, Appendix A.3).

    A cloud over a grid of angles in steps of 2π/`period` resolves nothing finer than half a step. Degrees 0
    and 1 are complete; a void that outlives the horizon is given the horizon as its death.
    """
    points = normalise_cloud(cloud, components)
    if not points.any():  # a single point: one piece, and nothing resolved
        return Persistence((np.array([[0, np.inf]]), np.empty((0, 2)), np.empty((0, 2))), 1.0)
    chosen, cover = farthest_points(points, landmarks)
    resolution = max(cover, FINEST_RESOLUTION, np.pi / period if period else 0)
    distances = pdist(chosen)
    pieces, loops = rips_bars(distances, 1)
    maybe_torus = (np.diff(loops) > LONG[1] * resolution).sum() >= 2
    horizon = VOID_HORIZON[1] if maybe_torus else min(VOID_HORIZON[0] * resolution, VOID_HORIZON[1])
    voids = rips_bars(distances, 2, horizon)[2].clip(max=horizon)
    return Persistence(tuple(_longest_first(bars) for bars in (pieces, loops, voids)), resolution)


def rips_bars(distances: Float[np.ndarray, " pair"], degree: int, horizon: float = np.inf) -> list[Bars]:
    """Ripser's bars of each degree up to this one, from distances in the order of `pdist`.

    This calls its compiled part, because the Python wrapper loads scikit-learn: a third of `inspect`'s time.
    """
    filtration = doRipsFiltrationDM(distances.astype(np.float32), degree, horizon, 2, False)
    return [np.reshape(bars, (-1, 2)) for bars in filtration["births_and_deaths_by_dim"]]


def bottleneck(first: Bars, second: Bars) -> float:
    """The bottleneck distance between two diagrams of one degree. Bars that never die are left out."""
    import persim  # it loads matplotlib and scipy.stats, which take longer than a network's Betti numbers

    return float(persim.bottleneck(*(bars[np.isfinite(bars[:, 1])] for bars in (first, second))))


def _longest_first(bars: Bars) -> Bars:
    return bars[np.argsort(bars[:, 0] - bars[:, 1], kind="stable")]
