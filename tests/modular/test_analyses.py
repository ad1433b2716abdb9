import json
from pathlib import Path

import numpy as np
import pytest
from planted_networks import DEAD, FREQUENCY, MODULUS, NEURONS, analysed, as_the_paper_says

from arithmoscope.adapters.sources import record
from arithmoscope.instruments.fits import cluster_fits
from arithmoscope.instruments.shapes import cluster_shapes
from arithmoscope.instruments.stages import find_stages, stages_of
from arithmoscope.measures.planted import simple_neurons
from arithmoscope.modular.settings.analysis import ClusterSettings, HomologySettings
from arithmoscope.studies.manifolds.analyses.discrepancies import on_one_kernel
from arithmoscope.studies.manifolds.analyses.geometry import embedding_shares

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
PUBLISHED = Path(__file__).parents[3] / "shared" / "data" / "clock-and-pizza"


@pytest.mark.parametrize(("modulus", "frequency"), [(MODULUS, FREQUENCY), (24, 2)])
def test_aligned_simple_neurons_are_measured_as_such(modulus, frequency):
    geometry = analysed("geometry", "mlp_add", modulus=modulus, frequency=frequency)
    layer = geometry.sel(stage="layer 1")
    assert layer.neurons.dropna("frequency").to_series().to_dict() == {frequency: NEURONS}
    assert (layer.dead_neurons, layer.stray_neurons) == (DEAD, 0)
    explained = layer.explained.sel(frequency=frequency)
    assert explained.drop_sel(basis="aligned_disc").values == pytest.approx([1, 1, 0, 0], abs=1e-5)
    assert explained.sel(basis="aligned_disc") == pytest.approx(1, abs=1e-5)
    assert [layer.simple_r2, geometry.embedding_share] == pytest.approx([1, 1])
    assert max(geometry.untrained_simple_r2, geometry.untrained_embedding_share) < 0.6
    assert geometry.torus_distance.values == pytest.approx([0, 0])
    assert geometry.shuffled_distance.values == pytest.approx([1, 1], abs=0.02)
    assert geometry.diagonal_ratio > 4
    # Neuron k peaks at 2πk/NEURONS, to within that spacing and a cell.
    peaks, phase = np.arange(NEURONS) / NEURONS * modulus, geometry.phase.values[:, :NEURONS, 0]
    assert np.abs((phase - peaks + modulus / 2) % modulus - modulus / 2).max() < 1.3
    assert np.array_equal(geometry.raw_phase[0] * frequency % modulus, geometry.phase[0], equal_nan=True)


def test_independent_phases_are_not_aligned():
    geometry = analysed("geometry", "mlp_concat")
    assert geometry.torus_distance.values == pytest.approx([1, 1], abs=0.15)
    assert float(geometry.diagonal_ratio) == pytest.approx(1, abs=0.15)


def test_a_second_layer_that_reads_a_clock_is_all_second_order_and_a_circle():
    assert analysed("geometry", "mlp_add", 0, 2).second_order_share.values[:2] == pytest.approx(
        [0, 1], abs=1e-5
    )
    shapes = analysed("topology", "mlp_add", 0, 2).manifold.sel(frequency=FREQUENCY)
    assert shapes.to_series().to_dict() == {"layer 1": "disc", "layer 2": "circle", "logits": "circle"}


def test_the_torus_to_circle_map_fits_the_clock_and_not_the_torus():
    example = analysed("examples", "mlp_concat", 0, 2)
    assert example.circle_r2.values == pytest.approx([0, 1, 1], abs=1e-3)
    assert np.linalg.norm(example.embedding, axis=1) == pytest.approx(1, abs=1e-5)
    radius = np.linalg.norm(example.scores.sel(stage="layer 2")[0])
    assert np.linalg.svd(example.circle_image.sel(stage="layer 2"))[1] == pytest.approx(radius, rel=1e-4)


def test_summed_activations_are_remapped_onto_the_diagonal():
    summed = analysed("examples", "mlp_add").summed_activation.values
    assert summed[0] == pytest.approx(np.abs(np.cos(np.pi * np.arange(MODULUS) / MODULUS)), abs=0.01)


def test_a_network_without_activity_has_no_clusters():
    geometry = analysed("geometry", "dead")
    assert geometry.neurons.count() == geometry.phase.count() == geometry.simple_r2.count() == 0
    assert (analysed("topology", "dead").manifold == "").all()
    assert analysed("examples", "dead").key_frequency == 0


def test_bare_activations_need_no_model():
    phases = 2 * np.pi * np.arange(16) / 16
    layer = np.dstack([simple_neurons(15, 2, phases, phases), simple_neurons(15, 4, phases, 3 * phases)])
    stages = find_stages([layer], ClusterSettings())
    assert cluster_shapes(stages, HomologySettings()).manifold.values[0, [1, 3]].tolist() == ["disc", "torus"]
    assert cluster_fits(stages).variance_ratio.values[0, [1, 3], 0] == pytest.approx([0.5, 0.25])


def test_bottleneck_distances_part_tori_from_discs():
    distances = as_the_paper_says()["bottlenecks"].distance.sel(stage="layer 1", degree=1)
    mixed = (distances["first"] == "mlp_concat") != (distances["second"] == "mlp_concat")
    assert distances[mixed.values].min() > 0.3 > distances[~mixed.values].max()


def test_mmd_tests_part_aligned_phases_from_uniform_and_not_halves():
    pads = as_the_paper_says()["discrepancies"].sel(quantity="pad_maximum")
    mlps = pads.isel(pair=((pads["first"] == "mlp_add") & (pads["second"] == "mlp_concat")).values)
    halves = pads.isel(pair=(pads["first"] == pads["second"]).values)
    assert mlps.squared.min() > 0.03 > 0.01 > halves.squared.max()
    assert (mlps.p_value.sel(unit="points") == 1 / 20).all()


@pytest.mark.skipif(not PUBLISHED.is_dir(), reason="Zhong et al.'s checkpoints are not beside the repository")
@pytest.mark.parametrize("run", ["p99zdpze5l", "l8k1hzciux"])
def test_the_published_checkpoints_have_their_reference_clusters(run):
    expected = json.loads((PUBLISHED / "expected.json").read_text())[run]["first_layer_clusters"]
    stages = stages_of(record(PUBLISHED / f"model_{run}.pt", gradients=False), ClusterSettings())
    layer = cluster_fits(stages).sel(stage="layer 1").dropna("frequency", subset=["neurons"])
    assert layer.frequency.values.tolist() == sorted(map(int, expected))
    for frequency, cluster in expected.items():
        measured = layer.sel(frequency=int(frequency))
        assert measured.neurons == cluster["neurons"]
        assert measured.variance_ratio.values[:4] == pytest.approx(cluster["variance_ratio"], abs=2e-4)


def test_a_circle_at_twice_a_key_frequency_counts_only_with_the_doubles():
    def circles(*frequencies):
        angles = 2 * np.pi * np.outer(range(23), frequencies) / 23
        return np.hstack([np.cos(angles), np.sin(angles)])

    assert embedding_shares(circles(8, 7), [8]) == pytest.approx((0.5, 1))  # 16 is −7, modulo 23
    assert embedding_shares(circles(8, 3), [8]) == pytest.approx((0.5, 0.5))


def test_on_one_kernel_the_mmds_follow_the_distances():
    places = {"mlp_add": 0, "attention_0": 1, "attention_1": 1, "mlp_concat": 4}
    squared = on_one_kernel({name: [np.full((5, 1), at)] * 2 for name, at in places.items()}, 100)
    gaps = np.array([1, 1, 4, 0, 3, 3])  # whose median, zero aside, is 3
    assert squared == pytest.approx(2 - 2 * np.exp(-((gaps / 3) ** 2)))
