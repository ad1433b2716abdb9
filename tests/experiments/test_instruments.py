"""The experiments' instruments, on objects whose answer is known, and on ones with nothing to find."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from planted_painter import FUSED, planted_painter, random_painter

from arithmoscope import edits, wrap
from arithmoscope.instruments.layer_summary import layer_summary
from arithmoscope.instruments.stages import find_stages
from arithmoscope.measures.nulls import matched_subsets
from arithmoscope.measures.planted import clock_neurons, simple_neurons
from arithmoscope.modular.settings.analysis import ClusterSettings, HomologySettings
from arithmoscope.painting.data import task
from arithmoscope.painting.data.problem import PAPERS
from arithmoscope.painting.interpret.grids import EXPRESSIONS, OPERATOR, layer_outputs
from arithmoscope.painting.interpret.specificity import Knockouts
from arithmoscope.studies.experiments.analyses.circuits import knock_out, mean_activity, selectivity
from arithmoscope.studies.experiments.analyses.interventions import LastLayer
from arithmoscope.studies.experiments.analyses.recall import from_neighbours, moduli_known
from arithmoscope.tasks.task import Task

PHASES = 2 * np.pi * (np.arange(60) + 0.3) / 60
UNRELATED = 11 * PHASES  # a stride through the phases is uncorrelated with them exactly


def times_circuit(model):
    activity = mean_activity(layer_outputs(model, FUSED)[0], OPERATOR)
    shares = selectivity(activity)
    knockouts = Knockouts(model, FUSED, EXPRESSIONS, planted_painter()[1])
    chosen = {"activation": [*np.argsort(-shares, axis=1)[:, :90]]}
    return knock_out(model, chosen, activity, knockouts, knockouts, 19, 0).sel(
        tagging="activation", target="times"
    )


def test_activations_find_a_planted_circuit_and_none_in_a_random_trunk():
    circuit = times_circuit(planted_painter()[0])
    assert circuit["specificity"] > 60
    assert circuit["excess"] == 0  # no other unit is active on ×, so every subset of the null is the circuit
    assert (circuit["change"].drop_sel(operator="times") == 0).all()
    assert times_circuit(random_painter(1))["specificity"] < 17


def test_a_matched_null_has_no_silent_unit_and_is_as_active_as_the_chosen_ones():
    rng = np.random.default_rng(0)
    activity = np.where(np.arange(256) < 128, 0, rng.exponential(size=256))
    chosen = rng.choice(np.flatnonzero(activity > 1), 20, replace=False)
    subsets = np.array(matched_subsets(activity, chosen, 50, rng))
    assert {len(set(subset)) for subset in subsets} == {20}
    assert activity[subsets].min() > 0
    assert activity[subsets].mean() == pytest.approx(activity[chosen].mean(), rel=0.2)
    assert np.isin(subsets, chosen).mean() < 0.6


def test_selectivity_ignores_sign_and_scale_and_is_nothing_for_a_silent_unit():
    y = np.stack([-3.0 * (OPERATOR == task.TIMES), np.ones(390), np.zeros(390)], axis=1)
    assert selectivity(mean_activity(y, OPERATOR)).T.tolist() == [[0, 0, 1, 0], [0.25] * 4, [0] * 4]


def test_copying_a_neighbour_is_right_for_seen_sums_and_flat_quotients_and_never_for_an_unseen_sum():
    seen = np.ones((10, 4, 10), bool)
    asked = np.array([[3, task.PLUS, 4], [2, task.DIVIDE, 8], [1, task.PLUS, 1], [1, task.DIVIDE, 1]])
    seen[*asked[[0, 1, 3]].T] = False
    assert from_neighbours(PAPERS, seen, asked).tolist() == [0, 1, 1, 0]


@pytest.mark.parametrize(("modulus", "prefer"), [(11, 100), (5, 0)])
def test_planted_residue_units_are_found_and_noise_knows_nothing(modulus, prefer):
    rng = np.random.default_rng(0)
    sums = np.insert(rng.integers(100, size=(1500, 2)), 1, task.PLUS, axis=1)
    results = sums[:, 0] + sums[:, 2]
    y = np.cos(2 * np.pi * results[:, None] / modulus + PHASES) + 0.05 * rng.normal(size=(1500, 60))
    known = moduli_known([y], sums, results, np.ones(60, bool), 3, rng)
    assert (known["prefers_11"].sel(source="units") == prefer).all()
    assert known["best_u"].sel(source="units").idxmax() == modulus
    assert known["best_u"].sel(source="noise").max() < 0.02
    assert known["prefers_11"].sel(source="noise", version="controlled") < 60
    untagged = moduli_known([y], sums, results, np.zeros(60, bool), 1, rng)
    assert untagged["prefers_11"].sel(source="units").isnull().all()


def test_units_that_only_know_their_expression_prefer_no_modulus():
    rng = np.random.default_rng(0)
    drawn = rng.integers(len(EXPRESSIONS), size=2000)
    y = rng.normal(size=(len(EXPRESSIONS), 256))[drawn] + 0.05 * rng.normal(size=(2000, 256))
    expressions = EXPRESSIONS[drawn]
    known = moduli_known([y], expressions, PAPERS.result(expressions), np.ones(256, bool), 20, rng)
    assert (known["prefers_11"].sel(version="as_published") > 90).all()
    assert (known["prefers_11"].sel(version="controlled") < 45).all()


def summary_of(layer):
    return layer_summary(find_stages([layer], ClusterSettings()), HomologySettings())


@pytest.mark.parametrize(
    ("layer", "shape", "locking"),
    [
        (simple_neurons(10, 3, PHASES, PHASES), "disc", [1, 0]),
        (simple_neurons(10, 1, PHASES, UNRELATED), "torus", [0, 0]),
        (simple_neurons(13, 2, PHASES, 1 - PHASES), "disc", [0, 1]),  # as subtraction may have it
        (clock_neurons(10, 1, PHASES), "circle", None),
    ],
)
def test_planted_shapes_are_recognised_from_a_period_of_ten(layer, shape, locking):
    summary = summary_of(layer)
    assert summary["shape_share"].sel(manifold=shape) == 1
    assert summary["purity"] == pytest.approx(1)
    assert summary["second_order"] == pytest.approx(float(shape == "circle"), abs=1e-9)
    assert locking is None or summary["locking"].values == pytest.approx(locking, abs=1e-6)


def test_noise_has_no_shape_and_a_short_period_or_a_dead_layer_no_answer():
    rng = np.random.default_rng(0)
    noise = summary_of(rng.normal(size=(10, 1, 200)) + rng.normal(size=(1, 10, 200)))
    assert noise["purity"] < 0.5
    assert noise["shape_share"].sel(manifold=["disc", "torus"]).sum() == 0
    for layer in (simple_neurons(10, 2, PHASES, PHASES), np.zeros((10, 10, 8))):
        assert summary_of(layer)["shape_share"].isnull().all()


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.integers(1, 6), st.floats(0, 2 * np.pi), st.booleans())
def test_a_rotation_adds_its_angle_to_both_phases_of_a_disc_or_a_torus(frequency, angle, torus):
    right = UNRELATED if torus else PHASES
    steps = angle * 13 / (2 * np.pi * frequency)
    turn = edits.turn(Task.parse("a+b", 13), frequency, a=steps, b=steps)
    turned = turn(simple_neurons(13, frequency, PHASES, right))
    expected = simple_neurons(13, frequency, PHASES + angle, right + angle)
    np.testing.assert_allclose(turned, expected, atol=1e-4)


def last_layer(readout=None, n=23, frequencies=(3, 5, 8)):
    """Three discs whose neurons each vote for the sums that they fire on."""
    pre = np.concatenate([simple_neurons(n, f, PHASES, PHASES) for f in frequencies], axis=-1)
    votes = np.vstack([np.cos(2 * PHASES[:, None] + 2 * np.pi * f * np.arange(n) / n) for f in frequencies])
    readout = votes if readout is None else readout

    def network(tokens):
        return jax.nn.relu(jnp.asarray(pre)[tokens[..., 0], tokens[..., 1]]) @ readout

    return LastLayer(wrap(network, task=f"a+b mod {n}", tokens="a b"), ClusterSettings())


def test_planted_clusters_steer_as_predicted_and_a_random_readout_does_not():
    steering = last_layer().steering(5, np.random.default_rng(0))
    assert steering["steered"].sel(rotation="predicted") > 90
    assert steering["steered"].sel(rotation="random") < 25
    np.testing.assert_allclose(steering["turned"], np.tile(2 * steering["angle"], (3, 1)), atol=0.02)
    moved = steering.where(steering["predicted_shift"] > 0)
    assert moved["as_predicted"].mean() > 2 * moved["when_reversed"].mean()
    scrambled = last_layer(np.random.default_rng(1).normal(size=(180, 23)))
    assert scrambled.steering(5, np.random.default_rng(0))["steered"].max() < 25


def test_the_one_cluster_that_is_read_out_beats_its_null_and_the_idle_ones_do_not():
    votes = np.cos(2 * PHASES[:, None] + 2 * np.pi * 3 * np.arange(23) / 23)
    knock_outs = last_layer(np.vstack([votes, np.zeros((120, 23))])).knock_outs(19, np.random.default_rng(0))
    assert knock_outs["loss"].sel(frequency=3) == pytest.approx(np.log(23))
    assert (knock_outs["loss"] > knock_outs["threshold"]).values.tolist() == [True, False, False]
    assert knock_outs["loss"].sel(frequency=5) == pytest.approx(float(knock_outs["intact_loss"]))
