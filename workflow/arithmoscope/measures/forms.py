"""The closed form that a frequency cluster has, if any: a disc, a torus or a Clock (Manifolds, Section 4).

The torus's basis contains the disc's, so a fit cannot tell them apart. The neurons' phases can: on a disc
each neuron's phase in b follows its phase in a, and the four waves span two dimensions, not four.
The constants are fixed on planted clusters (docs/modular.md).
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

import numpy as np
from jaxtyping import Complex, Float

from arithmoscope.measures.purity import TERMS, term_means

Form = Literal["disc", "torus", "clock", "mixed", "none"]
FORMS: tuple[Form, ...] = ("disc", "torus", "clock", "mixed", "none")

TERMS_OF_FORM = {"disc": ("a", "b"), "torus": ("a", "b"), "clock": ("a+b",)}

LEAST_FIT = 0.5  # of the variance, at the key frequency
LEAST_TUNING = 2 / 3  # of the power at any frequency. A square wave has 0.81, and a random table under 0.5.
DOMINANT, PRESENT = 0.75, 0.15  # of the power at the key frequency, in one kind of term
THINNEST = 0.05  # a direction counts if it has this share of the strongest one's variance
LOCKED, PARTLY_LOCKED, FREE = 0.85, 0.75, 0.5  # the bounds on `coherence` between a disc and a torus
BY_CHANCE = 0.01
FAINTEST = 0.25  # the least amplitude of one operand's waves beside the other's, in a disc or a torus


@dataclass(frozen=True, eq=False)
class ClusterWaves:
    """A cluster's neurons as waves of its key frequency.

    `amplitudes[t]` is each neuron's complex amplitude in `TERMS[t]`, scaled so that its square is a variance.
    `at_any_frequency` is the power of those four terms at all frequencies, less what white noise would give.
    """

    amplitudes: Complex[np.ndarray, "term neuron"]
    variance: float
    at_any_frequency: float

    @classmethod
    def of(cls, points: Float[np.ndarray, "a b neuron"], frequency: int) -> Self:
        """Fit the waves of this frequency to a cluster's points."""
        n = len(points)
        centred = np.subtract(points, points[0, 0], dtype=float)
        centred -= centred.mean(axis=(0, 1))
        means = term_means(centred)
        variance = float(np.square(centred).sum()) / n**2
        amplitudes = np.sqrt(2) * np.fft.fft(means, axis=1)[:, frequency] / n
        if 2 * frequency % n == 0:  # such a wave is its own conjugate, and the same in a + b as in a − b
            amplitudes *= np.array([1, 1, 1, 0])[:, None] / np.sqrt(2)
        in_terms = float(np.square(means).sum()) / n
        cells = len(TERMS) * (n - 1)
        noise = max(variance - in_terms, 0) * cells / max(n**2 - 1 - cells, 1)
        return cls(amplitudes, variance, in_terms - noise)

    @cached_property
    def power(self) -> Float[np.ndarray, " term"]:
        """The variance in each term at the key frequency, summed over the neurons."""
        return np.square(abs(self.amplitudes)).sum(axis=1)

    @property
    def fits(self) -> bool:
        """Whether the key frequency describes the cluster, and is not merely the largest of many."""
        return bool(self.power.sum() > max(LEAST_FIT * self.variance, LEAST_TUNING * self.at_any_frequency))

    @cached_property
    def locking(self) -> Float[np.ndarray, " 2"]:
        """How constant φa − φb is across the neurons, and φa + φb, from 0 to 1. Either is 1 on a disc.

        Neurons weigh by their power. Neither a constant offset nor unequal amplitudes lower it.
        """
        in_a, in_b = self.amplitudes[:2]
        return abs(self._overlaps) / (abs(in_a * in_b).sum() or 1)

    @cached_property
    def coherence(self) -> float:
        """How nearly the waves in b are one multiple of those in a, from 0 to 1. It is 1 on a disc.

        It is under the locking where neurons differ in which operand they answer to more strongly.
        """
        return float(abs(self._overlaps).max() / (np.sqrt(self.power[0] * self.power[1]) or 1))

    @property
    def amplitude_ratio(self) -> float:
        """The amplitude of the waves in b over that of the waves in a."""
        return float(np.sqrt(self.power[1] / self.power[0])) if self.power[0] else np.nan

    def fitted(self, form: str, by_power: bool = True) -> Complex[np.ndarray, "term neuron"]:
        """The amplitudes of the nearest cluster that has this form exactly.

        A disc's waves in b may be turned, scaled or mirrored from those in a, alike for all its neurons.
        Unless it is fitted `by_power`, faint neurons have as much say in that as strong ones.
        """
        amplitudes = self.amplitudes * np.isin(TERMS, TERMS_OF_FORM[form])[:, None]
        if form == "disc":
            sizes = np.linalg.norm(amplitudes, axis=0)
            weights = 1 if by_power else 1 / np.where(sizes > 0, sizes, 1)
            of_a, of_b = weights * amplitudes[:2]
            mirror = np.conj if abs(of_a @ of_b) > abs(of_a @ of_b.conj()) else np.asarray
            both = np.stack([amplitudes[0], mirror(amplitudes[1])])
            shared = np.linalg.eigh((weights * both) @ (weights * both).conj().T).eigenvectors[:, -1]
            in_a, in_b = np.outer(shared, shared.conj() @ both)
            amplitudes[:2] = in_a, mirror(in_b)
        return amplitudes

    def explained(self, form: str) -> float:
        """The share of the cluster's variance that the fit of a form explains."""
        return float(np.square(abs(self.fitted(form))).sum() / (self.variance or 1))

    @cached_property
    def _overlaps(self) -> Complex[np.ndarray, " 2"]:
        in_a, in_b = self.amplitudes[:2]
        return np.array([in_a @ in_b.conj(), in_a @ in_b])

    def rank(self, *terms: str) -> int:
        """How many dimensions the neurons span in these terms, each of which has a cosine and a sine."""
        amplitudes = self.amplitudes[[TERMS.index(term) for term in terms]]
        weights = np.vstack([amplitudes.real, amplitudes.imag])
        variances = np.linalg.eigvalsh(weights @ weights.T)
        return int((variances > THINNEST * variances.max()).sum())

    def share(self, *terms: str) -> float:
        """These terms' share of the power at the key frequency."""
        return float(self.power[[TERMS.index(term) for term in terms]].sum() / (self.power.sum() or 1))

    @cached_property
    def first_order_form(self) -> Form:
        """What the waves in a and in b make by themselves, however much of the cluster they are."""
        coherence = self.coherence
        if min(self.rank("a"), self.rank("b")) < 2 or not FAINTEST <= self.amplitude_ratio <= 1 / FAINTEST:
            return "none"
        real = self._chance_of(coherence) <= BY_CHANCE
        if coherence >= LOCKED:
            return "disc" if real else "none"
        if real and coherence > FREE:
            return "mixed"
        return "torus" if self.rank("a", "b") == 4 and coherence < PARTLY_LOCKED else "none"

    @property
    def form(self) -> Form:
        """The cluster's form, by the fit, the rank and the phases."""
        first_order, second_order = self.share("a", "b"), self.share("a+b")
        clock = self.rank("a+b") == 2
        if not self.fits or first_order + second_order < DOMINANT:
            return "none"
        if first_order >= DOMINANT:
            return self.first_order_form
        if second_order >= DOMINANT:
            return "clock" if clock else "none"
        return "mixed" if clock and min(first_order, second_order) >= PRESENT else "none"

    def allows(self, shape: str) -> bool:
        """Whether the waves leave room for a shape that homology has found.

        Anything without a hole has a disc's Betti numbers, so a disc needs the fit's support. A loop or a
        void is evidence in itself, and needs only that the waves do not say otherwise.
        """
        if shape == "circle":
            least_shares = {"a": DOMINANT, "b": DOMINANT, "a+b": 1 - DOMINANT, "a-b": 1 - DOMINANT}
            return any(
                self.share(term) >= least and self.rank(term) == 2 for term, least in least_shares.items()
            )
        if self.share("a", "b") < 1 - DOMINANT:
            return False
        if shape == "torus":
            return self.rank("a", "b") == 4 and self.first_order_form != "disc"
        return shape == "disc" and self.fits and self.first_order_form == "disc"

    def _chance_of(self, locking: float) -> float:
        """How often as many neurons with free phases are locked so tightly: roughly, and on the high side."""
        weights = abs(self.amplitudes[0] * self.amplitudes[1])
        neurons = weights.sum() ** 2 / (np.square(weights).sum() or 1)
        return float(2 * max(1 - locking**2, 0) ** (max(neurons - 1, 0) / 2))
