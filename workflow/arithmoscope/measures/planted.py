"""Clouds and neurons whose shape is known by construction: the controls of the geometric instruments."""

from typing import Literal

import numpy as np
from jaxtyping import Float

Planted = Literal["disc", "circle", "annulus", "torus", "blob"]

SHAPE_OF: dict[Planted, str] = {
    "disc": "disc",
    "circle": "circle",
    "annulus": "circle",
    "torus": "torus",
    "blob": "other",
}


def planted_cloud(
    kind: Planted,
    rng: np.random.Generator,
    *,
    points: int = 59**2,
    dimensions: int = 100,
    noise: float = 0.05,
    hole: float = 0.4,
) -> Float[np.ndarray, "point dimension"]:
    """A uniform sample of a shape, at root-mean-square radius 1, rotated at random into `dimensions`.

    `noise` is the standard deviation added to every one of those coordinates, and `hole` an annulus's inner
    radius over its outer. A blob is a Gaussian of the same radius in all the dimensions.
    """
    angles = rng.uniform(0, 2 * np.pi, (2, points))
    circles = np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    if kind == "blob":
        shape = rng.normal(size=(points, dimensions))
    elif kind == "torus":
        shape = np.hstack(list(circles))
    else:
        inner = {"disc": 0.0, "annulus": hole, "circle": 1.0}[kind]
        shape = circles[0] * np.sqrt(rng.uniform(inner**2, 1, (points, 1)))
    shape /= np.sqrt(np.square(shape).sum(axis=1).mean())
    rotation, _ = np.linalg.qr(rng.normal(size=(dimensions, shape.shape[1])))
    return shape @ rotation.T + noise * rng.normal(size=(points, dimensions))


def simple_neurons(
    modulus: int, frequency: int, left: Float[np.ndarray, " neuron"], right: Float[np.ndarray, " neuron"]
) -> Float[np.ndarray, "a b neuron"]:
    """Pre-activations of exact simple neurons with the given phases, in radians (Manifolds, Eq. 4)."""
    angle = 2 * np.pi * frequency * np.arange(modulus)[:, None] / modulus
    return np.cos(angle + left)[:, None] + np.cos(angle + right)[None, :]


def clock_neurons(
    modulus: int, frequency: int, phases: Float[np.ndarray, " neuron"]
) -> Float[np.ndarray, "a b neuron"]:
    """Pre-activations of neurons that read a Clock, the angle of a + b (Manifolds, Eq. 2)."""
    sums = np.add.outer(np.arange(modulus), np.arange(modulus))
    return np.cos(2 * np.pi * frequency * sums[..., None] / modulus + phases)
