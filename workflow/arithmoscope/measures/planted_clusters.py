"""Clusters of neurons whose form is known by construction, and near misses that have none."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from jaxtyping import Float

from arithmoscope.measures.forms import Form

# Each kind, and the only name besides `none` that it may be given.
FORM_OF: dict[str, Form] = {
    "disc": "disc",
    "disc with an offset": "disc",
    "torus": "torus",
    "clock": "clock",
    "disc and clock": "mixed",
    "line": "none",
    "square": "none",
    "cylinder": "none",
    "circle in a": "none",
    "circle in a − b": "none",
    "line in a + b": "none",
    "random table": "none",
    "lump": "none",
}
NEURONS, MODULI, MOST_NOISE = (4, 500), (11, 113), 0.3


class PlantedCluster(NamedTuple):
    """A planted cluster's points, and how they were made.

    `noise` is the share of the variance that is white noise.
    """

    points: Float[np.ndarray, "a b neuron"]
    frequency: int
    noise: float
    square: bool


def random_cluster(kind: str, rng: np.random.Generator) -> PlantedCluster:
    """Plant a cluster of this kind with a random size, modulus, frequency and noise.

    Its size is drawn evenly on a log scale. Its frequency has a period of at least 11.
    """
    neurons, modulus = (round(np.exp(rng.uniform(*np.log(ends)))) for ends in (NEURONS, MODULI))
    frequencies = np.arange(1, modulus // 2 + 1)
    frequency = int(rng.choice(frequencies[modulus // np.gcd(modulus, frequencies) >= MODULI[0]]))
    noise = rng.uniform(0, MOST_NOISE)
    square = bool(rng.integers(2))
    return planted_cluster(kind, rng, modulus, frequency, neurons, noise, square)


def planted_cluster(
    kind: str,
    rng: np.random.Generator,
    modulus: int,
    frequency: int,
    neurons: int,
    noise: float = 0,
    square: bool = False,
) -> PlantedCluster:
    """Plant a cluster of a kind in `FORM_OF`. Its neurons have random phases, and gains from 0.5 to 1.5."""
    a, b = np.ogrid[:modulus, :modulus]
    free, other_free = rng.uniform(0, 2 * np.pi, (2, neurons))
    # Opposite phases span one dimension, where free ones span two.
    flat, other_flat = rng.uniform(0, 2 * np.pi, (2, 1)) + np.pi * rng.integers(2, size=(2, neurons))

    def wave(positions: np.ndarray, phases: np.ndarray) -> np.ndarray:
        values = np.cos(2 * np.pi * frequency * np.arange(modulus)[:, None] / modulus + phases)
        return (np.sign(values) if square else values)[positions % modulus]

    def table() -> np.ndarray:
        """Untrained neurons, each of which is here because this frequency happens to be its largest."""
        spectrum = np.fft.rfft(rng.normal(size=(neurons, modulus)))
        rows = np.arange(neurons)
        largest = abs(spectrum[:, 1:]).argmax(axis=1) + 1
        spectrum[rows, largest], spectrum[:, frequency] = (
            spectrum[:, frequency].copy(),
            spectrum[rows, largest],
        )
        values = np.fft.irfft(spectrum, modulus).T
        return values[a] + values[b]

    makers: dict[str, Callable[[], np.ndarray]] = {
        "disc": lambda: wave(a, free) + wave(b, free),
        "disc with an offset": lambda: wave(a, free) + wave(b, free + other_free[0]),
        "torus": lambda: wave(a, free) + wave(b, other_free),
        "clock": lambda: wave(a + b, free),
        "disc and clock": lambda: wave(a, free) + wave(b, free) + np.sqrt(2) * wave(a + b, other_free),
        "line": lambda: wave(a, flat) + wave(b, flat),
        "square": lambda: wave(a, flat) + wave(b, other_flat),
        "cylinder": lambda: wave(a, flat) + wave(b, free),
        "circle in a": lambda: wave(a + 0 * b, free),
        "circle in a − b": lambda: wave(a - b, free),
        "line in a + b": lambda: wave(a + b, flat),
        "random table": table,
        "lump": lambda: rng.normal(size=(modulus, modulus, neurons)),
    }
    points = (makers[kind]() * rng.uniform(0.5, 1.5, neurons)).astype(np.float32)
    spread = np.sqrt(points.var(axis=(0, 1)).mean() * noise / (1 - noise))
    points += spread * rng.standard_normal(points.shape, np.float32)
    return PlantedCluster(points, frequency, noise, square)
