import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ripser import ripser

import arithmoscope
from arithmoscope.instruments.verdict import layer_verdict
from arithmoscope.measures.cluster_geometry import ClusterGeometry
from arithmoscope.measures.forms import ClusterWaves
from arithmoscope.measures.homology import persistence
from arithmoscope.measures.neighbour_homology import neighbour_betti, neighbour_graph
from arithmoscope.measures.planted import clock_neurons, simple_neurons
from arithmoscope.measures.planted_clusters import FORM_OF, planted_cluster
from arithmoscope.measures.sinusoids import clock_basis, disc_basis, torus_basis
from arithmoscope.modular.settings.analysis import HomologySettings, PlantedSettings
from arithmoscope.report.tables import as_markdown
from arithmoscope.studies.manifolds.analyses.planted_forms import summarise
from arithmoscope.studies.manifolds.tables.form_confusion import tabulate

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
# The published matrix is ARITHMOSCOPE_DRAWS=100.
DRAWS = int(os.environ.get("ARITHMOSCOPE_DRAWS", "8"))
N, F = 23, 5
EVEN = 2 * np.pi * np.arange(40) / 40


def planted(kind, neurons=60, seed=0, **options):
    return planted_cluster(kind, np.random.default_rng(seed), N, F, neurons, **options).points


def test_the_confusion_matrix_meets_its_bounds():
    rows = tabulate(summarise(PlantedSettings(draws=DRAWS), HomologySettings()))
    print(as_markdown(rows))
    assert rows[-1]["wrong"] <= 0.01 * DRAWS * len(FORM_OF)
    named = [row for row in rows[:-1] if row["should be"] != "none"]
    assert sum(row["right of those"] for row in named) >= 0.95 * sum(
        row["with 20 neurons or more"] for row in named
    )


@pytest.mark.parametrize("kind", ["torus", "disc", "random table"])
def test_the_fewest_neurons_at_the_least_modulus_are_seldom_misnamed(kind):
    rng = np.random.default_rng(0)
    clusters = (planted_cluster(kind, rng, 11, 3, 4 + draw % 3, 0.3, draw % 2) for draw in range(900))
    forms = [ClusterWaves.of(cluster.points, 3).form for cluster in clusters]
    assert np.mean([form not in (FORM_OF[kind], "none") for form in forms]) <= 0.01


@pytest.mark.parametrize("kind", FORM_OF)
def test_a_shape_is_never_one_that_the_planted_cluster_lacks(kind):
    truly = {"disc": "disc", "disc with an offset": "disc", "torus": "torus", "disc and clock": "circle"}
    truly |= dict.fromkeys(["clock", "circle in a", "circle in a − b"], "circle")
    assert ClusterGeometry(planted(kind, noise=0.01), F, landmarks=150).shape == truly.get(kind, "other")


def test_a_torus_needs_four_independent_neurons():
    left, right = np.pi / 2 * np.array([[0, 1, 0, 1], [0, 1, 2, 3]])
    assert ClusterWaves.of(simple_neurons(N, F, left, right), F).form == "torus"
    assert ClusterWaves.of(simple_neurons(N, F, left[:3], right[:3]).repeat(20, axis=-1), F).form == "none"


@pytest.mark.parametrize(("jitter", "form"), [(0.2, "disc"), (0.85, "mixed"), (3, "torus")])
def test_phase_locking_tells_a_disc_from_a_torus(jitter, form):
    rng = np.random.default_rng(0)
    left = rng.uniform(0, 2 * np.pi, 200)
    assert ClusterWaves.of(simple_neurons(N, F, left, left + jitter * rng.normal(size=200)), F).form == form


def test_a_disc_with_a_loop_is_a_disc_and_no_circle():
    geometry = ClusterGeometry(simple_neurons(N, F, EVEN, EVEN) + 0.5 * clock_neurons(N, F, 2 * EVEN), F)
    assert (geometry.persistence.shape, geometry.form, geometry.shape) == ("circle", "disc", "other")


def test_homology_that_finds_a_torus_overrules_a_disc():
    points = simple_neurons(N, F, EVEN, EVEN)
    geometry = ClusterGeometry(points, F)
    vars(geometry)["persistence"] = persistence(torus_basis(N, F), period=N)
    assert (geometry.waves.form, geometry.form, geometry.shape) == ("disc", "mixed", "other")


def test_a_ring_of_clumps_is_a_circle_and_a_ring_beside_a_clump_is_not():
    n, phases = 23, 2 * np.pi * np.arange(100) / 100
    geometry = ClusterGeometry(clock_neurons(n, 1, phases) + 0.28 * clock_neurons(n, 11, 7 * phases), 1)
    assert (geometry.persistence.betti[0], geometry.shape, geometry.form) == (n, "circle", "clock")
    ring = clock_basis(n, 1).reshape(-1, 2)
    apart = persistence(np.vstack([ring, np.full((300, 2), 2.0)]))
    assert (apart.betti, apart.shape) == ((2, 1, 0), "other")


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.sampled_from([*FORM_OF]), st.integers(0, 1000), st.floats(1e-6, 1e6), st.floats(-5, 5))
def test_a_form_ignores_scale_offset_and_the_order_of_neurons_and_operands(kind, seed, scale, offset):
    points = planted(kind, 30, seed, noise=0.1)
    changed = scale * (points.swapaxes(0, 1)[..., ::-1] + offset)
    assert ClusterWaves.of(changed, F).form == ClusterWaves.of(points, F).form


@pytest.mark.parametrize("points", [np.ones((N, N, 6)), simple_neurons(12, 6, EVEN, EVEN)])
def test_a_point_and_a_wave_of_period_two_have_no_form(points):
    assert ClusterGeometry(points, 6).form == "none"


@pytest.mark.parametrize(
    ("clusters", "live", "form", "words"),
    [
        ({}, 0, "none", "No harmonic"),
        ({"none": [5, 5]}, 10, "none", "None of the 2 clusters"),
        ({"disc": [1], "none": [9]}, 10, "none", "only 10%"),
        ({"disc": [1]}, 10, "none", "only 10%"),
        ({"clock": [97], "disc": [1, 1, 1]}, 100, "clock", "1 is a Clock with 97%"),
        ({"disc": [3, 3], "torus": [4]}, 10, "mixed", "and 1 is a torus with 40%"),
        ({"torus": [7], "none": [3]}, 10, "torus", "70%"),
    ],
)
def test_a_verdict_weighs_clusters_by_their_power(clusters, live, form, words):
    verdict = layer_verdict(clusters, live)
    assert (verdict.form, words in verdict.because) == (form, True)


def test_inspect_gives_forms_and_a_verdict():
    stray = 0.1 * planted_cluster("line", np.random.default_rng(0), N, 8, 6).points
    inspected = arithmoscope.inspect(np.dstack([planted("clock"), stray]))
    described = arithmoscope.as_json(inspected)
    clock, line = described["layers"][0]["clusters"]
    assert [(cluster["form"], cluster["shape"]) for cluster in (clock, line)] == [
        ("clock", "circle"),
        ("none", "other"),
    ]
    assert clock["explained"] == pytest.approx({"disc": 0, "torus": 0, "clock": 1}, abs=1e-5)
    assert described["verdict"]["form"] == "clock"
    assert "1 Clock at frequency 5; 1 cluster without a form at frequency 8" in arithmoscope.summary(
        inspected
    )


@pytest.mark.parametrize(
    ("basis", "betti"), [(disc_basis, (1, 0, 0)), (clock_basis, (1, 1, 0)), (torus_basis, (1, 2, 1))]
)
def test_nearest_neighbours_give_the_analytic_manifolds_their_betti_numbers(basis, betti):
    points = basis(N, F)
    assert neighbour_betti(points + 0.02 * np.random.default_rng(0).normal(size=points.shape), 40) == betti


@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.integers(0, 1000), st.integers(2, 9))
def test_collapsing_the_graph_keeps_the_bars_that_never_die(seed, neighbours):
    points = np.random.default_rng(seed).normal(size=(120, 4))
    graph = neighbour_graph(points, neighbours)
    graph.data = np.linalg.norm(points[graph.row] - points[graph.col], axis=1)
    diagrams = ripser(graph, maxdim=2, distance_matrix=True)["dgms"]
    assert neighbour_betti(points, neighbours) == tuple(np.isinf(bars[:, 1]).sum() for bars in diagrams)
