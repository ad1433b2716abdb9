import numpy as np
import pytest

from arithmoscope.measures.clusters import frequency_clusters, share_of_power
from arithmoscope.measures.pca import pooled_r_squared, principal_components, radial_spread
from arithmoscope.measures.planted import clock_neurons, planted_cloud, simple_neurons
from arithmoscope.measures.sinusoids import BASES, fit_neurons, wave

EVEN = 2 * np.pi * np.arange(24) / 24
MODULI = pytest.mark.parametrize(("n", "f"), [(23, 7), (24, 9)])


def shares(grid, f):
    return [pooled_r_squared(grid, basis(len(grid), f)) for basis in BASES.values()]


@MODULI
def test_each_basis_explains_its_own_manifold(n, f):
    assert shares(simple_neurons(n, f, EVEN, EVEN), f) == pytest.approx([1, 1, 0, 0])
    assert shares(simple_neurons(n, f, EVEN, 5 * EVEN), f) == pytest.approx([0.5, 1, 0, 0])
    assert shares(clock_neurons(n, f, EVEN), f) == pytest.approx([0, 0, 1, 1])
    assert shares(simple_neurons(n, f + 1, EVEN, EVEN), f) == pytest.approx([0, 0, 0, 0])


def test_half_an_even_modulus_has_no_sine():
    assert shares(simple_neurons(12, 6, EVEN, EVEN), 6) == pytest.approx([1, 1, 0, 0])


@MODULI
def test_theorem_4_1_gives_rank_two_or_four(n, f):
    disc, torus = (principal_components(simple_neurons(n, f, EVEN, k * EVEN), 5) for k in (1, 5))
    assert disc.variance_ratio == pytest.approx([0.5, 0.5, 0, 0, 0])
    assert torus.variance_ratio == pytest.approx([0.25, 0.25, 0.25, 0.25, 0])


def test_components_beyond_the_rank_are_zero():
    assert principal_components(np.arange(6.0)[:, None], 3).variance_ratio.tolist() == [1, 0, 0]
    assert not principal_components(np.full((7, 3), 0.1), 2).variance_ratio.any()


@MODULI
def test_simple_neurons_fit_and_others_do_not(n, f):
    simple = 3 * simple_neurons(n, f, EVEN[:1], EVEN[5:6]) + 2
    second_order = simple + 3 * wave(n, f, -f)[..., :1]
    one_input = wave(n, f, 0)[..., :1]
    noise = np.random.default_rng(0).normal(size=(n, n, 1))
    fit = fit_neurons(np.dstack([simple, second_order, one_input, noise, 0 * noise]), f)
    assert fit.simple == pytest.approx([1, 2 / 3, 0.5, 0, 0], abs=0.03)
    assert fit.with_second_order == pytest.approx([1, 1, 0.5, 0, 0], abs=0.03)


def test_clusters_leave_out_dead_neurons_and_strays():
    layer = np.dstack(
        [
            simple_neurons(23, 4, EVEN[:3], EVEN[:3]),
            clock_neurons(23, 23 - 4, EVEN[:3]),
            simple_neurons(23, 9, EVEN[:4], EVEN[:4]),
            1e-4 * simple_neurons(23, 2, EVEN, EVEN),
        ]
    )
    clusters = frequency_clusters(layer)
    assert {f: group.tolist() for f, group in clusters.members.items()} == {4: [0, 1, 2, 3, 4, 5]}
    assert {f: len(group) for f, group in clusters.strays.items()} == {9: 4}
    assert not frequency_clusters(np.ones((5, 5, 9))).members


def test_a_circle_of_embeddings_has_its_power_at_one_frequency():
    table = np.hstack([wave(24, 5, 0)[:, 0], 2 * wave(24, 7, 0)[:, 0]]) + 9
    assert [share_of_power(table, key) for key in ([5], [5, 7], [3], [])] == pytest.approx([0.2, 1, 0, 0])


def test_radial_spread_is_zero_on_a_circle_and_known_on_a_disc():
    disc = planted_cloud("disc", np.random.default_rng(0), dimensions=2, noise=0)
    assert radial_spread(wave(23, 1, 1).reshape(-1, 2)) == pytest.approx(0)
    assert radial_spread(disc) == pytest.approx(8**-0.5, abs=0.01)
