import os

import numpy as np
import pytest
from ripser import ripser
from scipy.spatial.distance import pdist

from arithmoscope.measures.homology import bottleneck, farthest_points, persistence, rips_bars
from arithmoscope.measures.planted import SHAPE_OF, planted_cloud
from arithmoscope.measures.sinusoids import clock_basis, disc_basis, torus_basis

# The full validation is ARITHMOSCOPE_DRAWS=100, and takes about four minutes.
DRAWS = int(os.environ.get("ARITHMOSCOPE_DRAWS", "2"))
BETTI = {"disc": (1, 0, 0), "circle": (1, 1, 0), "annulus": (1, 1, 0), "torus": (1, 2, 1)}


@pytest.mark.parametrize("kind", SHAPE_OF)
def test_planted_shapes_are_recognised(kind):
    measured = [persistence(planted_cloud(kind, np.random.default_rng([7, draw]))) for draw in range(DRAWS)]
    if kind == "blob":
        right, needed = sum(cloud.shape == "other" and cloud.betti[1] == 0 for cloud in measured), DRAWS
    else:
        right = sum(cloud.betti == BETTI[kind] and cloud.shape == SHAPE_OF[kind] for cloud in measured)
        needed = 0.98 * DRAWS
    print(f"{kind}: {right} of {DRAWS}")
    assert right >= needed


@pytest.mark.parametrize(
    ("modulus", "frequency", "period"), [(59, 17, 59), (60, 4, 15), (13, 2, 13), (23, 1, 23), (41, 1, 41)]
)
def test_the_analytic_manifolds_have_their_shapes(modulus, frequency, period):
    shapes = [
        persistence(basis(modulus, frequency), period=period).shape
        for basis in (disc_basis, torus_basis, clock_basis)
    ]
    assert shapes == ["disc", "torus", "circle"]


@pytest.mark.parametrize("dimensions", [1, 2, 3, 5, 12])
def test_a_gaussian_blob_has_no_loop_in_any_dimension(dimensions):
    assert persistence(np.random.default_rng(0).normal(size=(3000, dimensions))).shape in ("disc", "other")


def test_clouds_of_no_listed_shape_are_other():
    rng = np.random.default_rng(0)
    sphere = rng.normal(size=(3000, 3))
    sphere /= np.linalg.norm(sphere, axis=1, keepdims=True)
    circle = planted_cloud("circle", rng, dimensions=2, noise=0)
    clouds = {(1, 0, 1): sphere, (2, 2, 0): np.vstack([circle, circle + 2.5]), (1, 0, 0): np.ones((9, 3))}
    for betti, cloud in clouds.items():
        measured = persistence(cloud)
        assert (measured.betti, measured.shape) == (betti, "other")


@pytest.mark.parametrize(("hole", "shape"), [(0.2, "circle"), (0.03, "disc")])
def test_a_hole_is_found_only_above_the_detection_limit(hole, shape):
    assert persistence(planted_cloud("annulus", np.random.default_rng(0), noise=0, hole=hole)).shape == shape


def test_landmarks_cover_at_the_radius_given():
    points = np.random.default_rng(0).normal(size=(500, 4))
    chosen, cover = farthest_points(points, 40)
    assert len(chosen) == 40
    assert np.linalg.norm(points[:, None] - chosen, axis=-1).min(axis=1).max() == pytest.approx(cover)


def test_bottleneck_moves_a_bar_or_shrinks_it_to_nothing():
    bar = np.array([[0.2, 1.0]])
    assert bottleneck(bar, np.array([[0.2, 1.1], [0, np.inf]])) == pytest.approx(0.1)
    assert bottleneck(bar, np.empty((0, 2))) == pytest.approx(0.4)


@pytest.mark.parametrize("horizon", [np.inf, 1.0])
def test_ripsers_compiled_part_gives_the_bars_of_its_wrapper(horizon):
    points = np.random.default_rng(0).normal(size=(80, 3))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    ours, theirs = rips_bars(pdist(points), 2, horizon), ripser(points, maxdim=2, thresh=horizon)["dgms"]
    assert len(theirs[1]) > 5
    for our_bars, their_bars in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(our_bars, their_bars, atol=1e-6)
