"""The instruments, on a painter whose circuits are written by hand."""

import equinox as eqx
import jax
import numpy as np
import pytest
import scipy.stats
import xarray as xr
from planted_painter import FUSED, SIZES, planted_painter, random_painter

from arithmoscope.errors import UserError
from arithmoscope.painting.data import task
from arithmoscope.painting.data.glyphs import result_images
from arithmoscope.painting.data.problem import PAPERS
from arithmoscope.painting.interpret.evaluation import Outcome
from arithmoscope.painting.interpret.footprints import footprints, jacobian, slot_energy
from arithmoscope.painting.interpret.grids import EXPRESSIONS, OPERATOR, RESULT, matching_rows
from arithmoscope.painting.interpret.interventions import zero_operator_slot, zero_random_rows, zero_rows
from arithmoscope.painting.interpret.ocr import Reader
from arithmoscope.painting.interpret.specificity import Knockouts, specificity
from arithmoscope.painting.interpret.tagging import UNTAGGED, Library, tag_units
from arithmoscope.painting.models import inference
from arithmoscope.painting.models.checkpoint import initial_painter
from arithmoscope.painting.settings import analysis
from arithmoscope.studies.painting.analyses import flips, geometry, knowledge, proposition
from arithmoscope.studies.painting.analyses.errors import error_shares
from arithmoscope.studies.painting.analyses.footprints import specialists
from arithmoscope.studies.painting.analyses.knockouts import knock_out
from arithmoscope.studies.painting.analyses.stages import stage_record

SYMBOLS = np.arange(14).repeat(15)
LIBRARY = Library(np.zeros((len(SYMBOLS), 28, 28), np.uint8), SYMBOLS, np.eye(14)[SYMBOLS])


def knock_out_times(model, tags, draws=39):
    knockouts = Knockouts(model, FUSED, EXPRESSIONS, planted_painter()[1])
    return knock_out(model, np.where(tags == task.TIMES, tags, UNTAGGED), knockouts, knockouts, draws, 0)


def test_a_planted_circuit_is_tagged_is_specific_and_beats_its_null():
    model = planted_painter()[0]
    tags = tag_units(model, LIBRARY, analysis.TagSettings())
    assert sorted(tags.units(task.TIMES)) == [*np.flatnonzero(OPERATOR == task.TIMES)]
    knockouts = knock_out_times(model, tags.operator)
    assert (knockouts["baseline"] == 100).all()
    tagged = knockouts.sel(target="times", intervention=["ROW", "SLOT"])
    assert (tagged["specificity"] > 75).all()
    assert (tagged["change"].drop_sel(operator="times") == 0).all()
    assert (tagged["small_specificity"] > tagged["threshold"]).all()
    assert (tagged["p_value"] == 1 / 40).all()
    assert knockouts["p_value"].sel(target="times", intervention="RANDOM") > 0.05
    assert knockouts["p_value"].sel(target="plus").isnull().all()


def test_random_trunks_have_no_circuit():
    """One trunk can beat a null by chance, so this takes the mean, as the claims do."""
    models = [random_painter(seed) for seed in range(1, 5)]
    by_seed = [knock_out_times(m, tag_units(m, LIBRARY, analysis.TagSettings()).operator, 19) for m in models]
    knockouts = xr.concat(by_seed, "network", data_vars="all").sel(target="times")
    assert (knockouts["tagged"] > 0).all()
    assert knockouts["null_specificity"].std() > 0
    assert (knockouts["specificity"] < 17).all()
    assert ((knockouts["specificity"] - knockouts["threshold"]).mean("network") < 0).all()


def test_a_slot_that_matches_a_digit_or_nothing_is_untagged():
    weight = np.tile(FUSED[:, :14], 3) * (np.arange(390) % 2)[:, None]
    model = eqx.tree_at(lambda m: m.trunk.layers[0].weight, planted_painter()[0], weight)
    assert (tag_units(model, LIBRARY, analysis.TagSettings()).operator == UNTAGGED).all()


@pytest.mark.parametrize(
    ("edit", "columns"),
    [
        (lambda model: zero_rows(model, [3, 5]), range(42)),
        (lambda model: zero_operator_slot(model, [3, 5]), range(14, 28)),
        (lambda model: zero_random_rows(model, 2, seed=0), range(42)),
    ],
)
def test_an_intervention_is_idempotent_and_zeroes_only_its_part_of_w(edit, columns):
    model = jax.tree.map(lambda leaf: np.asarray(leaf) + 0.5, initial_painter(SIZES, 0))
    once = edit(model)
    assert eqx.tree_equal(edit(once), once)
    before, after = (np.asarray(m.trunk.layers[0].weight) for m in (model, once))
    rows, changed = np.nonzero(before != after)
    assert (len(set(rows)), [*changed]) == (2, [*columns] * 2)
    assert not after[rows, changed].any()
    assert eqx.tree_equal(eqx.tree_at(lambda m: m.trunk.layers[0].weight, once, before), model)


@pytest.mark.parametrize("units", [[390], [-1], [0.5], [True]])
def test_units_that_do_not_exist_are_refused(units):
    with pytest.raises(UserError, match="from 0 to 389"):
        zero_rows(planted_painter()[0], units)


@pytest.mark.parametrize("edit", [zero_rows, zero_operator_slot])
def test_the_fast_knock_out_is_a_forward_pass_of_the_edited_model(edit):
    model, targets = planted_painter()
    units = np.arange(0, 390, 3)
    answers = inference.read(model, inference.trunk_vectors(edit(model, units), FUSED), targets)
    expected = [100 * (answers == RESULT)[op == OPERATOR].mean() - 100 for op in range(4)]
    assert Knockouts(model, FUSED, EXPRESSIONS, targets).change(edit, [units])[0] == pytest.approx(expected)


def test_reading_windows_gives_the_answers_of_reading_the_whole_painting():
    rng = np.random.default_rng(0)
    model = jax.tree.map(
        lambda leaf: np.float32(leaf + rng.normal(0, 0.05, leaf.shape)), initial_painter(SIZES, 0)
    )
    t = rng.normal(0, 20, (250, 390)).astype(np.float32)
    answers = inference.read(model, t, result_images())
    assert len(set(answers)) > 5
    assert np.array_equal(Reader(model.decoder, result_images())(t), answers)


def test_specificity_gives_the_papers_score_from_its_table():
    assert specificity(np.array([-14.4, -13.8, -43.7, -1.6]), task.TIMES) == pytest.approx(33.8, abs=0.05)


def test_a_unit_wired_to_the_tens_paints_the_tens():
    wiring = np.zeros((390, 7, 21, 4), np.float32)
    wiring[0, :, 10], wiring[1, :, 17] = 1, 1
    model = eqx.tree_at(lambda m: m.decoder.linear.weight, planted_painter()[0], wiring.reshape(390, -1))
    for images in (footprints(model, np.eye(390)[:3]), jacobian(model, np.zeros(390, np.float32))[:3]):
        assert slot_energy(images) == pytest.approx(np.array([[0, 1, 0], [0, 0, 1], [0, 0, 0]]))


def test_a_fading_haze_hides_a_specialist_unless_only_added_ink_counts():
    images = np.full((2, 1, 28, 84), -0.2)
    images[0, 0, 10:14, 38:42] = images[1, 0, 10:14] = 1
    counted = specialists(images, 0.7)
    assert not counted["specialists"].values.any()
    assert counted["ink_specialists"].values.tolist() == [[0, 100, 0], [0, 0, 0]]


def test_a_value_line_is_found_in_the_plane_or_only_beyond_it():
    rng = np.random.default_rng(0)
    noise = rng.normal(size=(1, 390, 64))
    within = scipy.stats.zscore(
        np.where(np.arange(4)[:, None] == OPERATOR, RESULT, np.nan), 1, nan_policy="omit"
    )
    line = 5 * np.nansum(within, axis=0)[:, None] * np.eye(64)[0]
    louder = 20 * rng.normal(size=(390, 2)) @ np.eye(64)[1:3]
    seen, hidden, absent = (geometry.measure(noise + t, 19, rng) for t in (line, line + louder, louder))
    assert seen["value_line"].min() > 0.8
    assert hidden["value_line"].max() < 0.4
    assert hidden["wider_value_line"].min() > 0.8
    assert absent["wider_value_line"].max() < 0.6


def test_a_planted_shift_leaves_no_residual_and_noise_leaves_nearly_all():
    rng = np.random.default_rng(0)
    assert np.ptp(EXPRESSIONS[matching_rows(task.PLUS, task.DIVIDE)][..., ::2], axis=0).max() == 0
    operands = rng.normal(size=(2, 10, 10, 64))[:, EXPRESSIONS[:, 0], EXPRESSIONS[:, 2]]
    noise = rng.normal(size=operands.shape)
    shifted = geometry.measure(operands + rng.normal(size=(4, 64))[OPERATOR] + 0.01 * noise, 19, rng)
    residual = 1 - shifted["direction_share"].sel(direction=1)
    assert residual.sel(svd="uncentred").max() < 0.001
    assert residual.sel(svd="centred").min() > 0.9  # the shift is a constant offset
    assert geometry.measure(noise, 19, rng)["direction_share"].max() < 0.1


def test_steering_flips_a_planted_direction_and_not_a_reader_that_collapses():
    def calculator(t):
        a, b = np.rint(t[..., :2].T / 1000).clip(0, 9).astype(int)
        return np.choose(t[..., 2:].argmax(axis=-1).T, [a + b, a - b, a * b, a // np.maximum(b, 1)]).T

    t = np.tile(np.hstack([1000 * EXPRESSIONS[:, ::2], 30 * np.eye(4)[OPERATOR]]), (2, 1, 1))
    settings, rng = analysis.SteeringSettings(), np.random.default_rng(0)
    steered = flips.sweep(calculator, t, settings, rng)
    assert (steered["rate"].sel(version="controlled") == 100).all()
    assert steered["random_rate"].sel(version="controlled").mean() < 75
    assert (steered["kept"].sel(version="as_published") == 100).all()  # λ = 6 falls short at this scale
    collapsed = flips.sweep(lambda t: np.zeros(t.shape[:-1], int), t, settings, rng)
    assert (collapsed["rate"] <= collapsed["constant_rate"] + 1e-9).all()
    assert (collapsed["rate"].sel(version="as_published")[collapsed["target"] == "divide"] == 50).all()


def test_units_know_what_was_planted_in_them():
    rng = np.random.default_rng(0)
    planted_labels = np.column_stack([OPERATOR] * 10 + [EXPRESSIONS[:, 2]] * 20)
    y = planted_labels + 0.01 * rng.normal(size=(2, 390, 30))
    for tagged, beats in ((np.arange(30) < 10, True), (np.arange(30) % 3 == 0, False)):
        tags = np.where(tagged, task.TIMES, UNTAGGED)
        known = knowledge.known_labels(y, tags, analysis.ShuffleSettings(bias=10), rng).sel(
            version="controlled"
        )
        assert (known["overlap"] > known["overlap_threshold"]) == beats
    assert known["best"].sel(source="units").sum("unit").values.tolist() == [10, 0, 20, 0, 0, 0, 0]
    assert abs(known["u"].sel(source="noise").mean()) < 0.003


def test_proposition_1_is_checked_on_the_layers_own_function():
    layer = jax.tree.map(lambda leaf: leaf + 0.5, initial_painter(SIZES, 0).trunk.layers[0])
    unit = proposition.Unit(
        *(np.asarray(p[0]) for p in (layer.weight, layer.bias, layer.alpha)), layer.epsilon
    )
    assert np.allclose(unit(FUSED), layer(FUSED)[:, 0], rtol=1e-4)
    holds = proposition.summarise(analysis.PropositionSettings(units=20))["holds"]
    assert (holds.sel(version="controlled") == 100).all()
    assert (holds.sel(version="as_published") < 100).all()


def test_errors_are_sorted_by_kind():
    expressions = np.array(
        [[3, task.TIMES, 5], [3, task.TIMES, 5], [2, task.MINUS, 4], [1, task.PLUS, 1]] * 2
    )
    results, symbols = task.result(*expressions.T), PAPERS.symbols(expressions)
    symbols[3, 0] = 2
    errors = error_shares(Outcome(expressions, results, np.r_[5, 14, 2, 3, results[4:]], symbols, None, None))
    assert errors["error_share"].to_series().round().to_dict() == {
        "off_by_one": 50,
        "wrong_sign": 25,
        "tens_blank": 50,
        "misread_digit": 25,
        "misread_operator": 0,
        "right_as_read": 25,
        "off_by_one_when_well_read": 33,
    }


def test_one_changed_bit_in_a_phase_is_seen():
    start = initial_painter(SIZES, 0)
    nudged = eqx.tree_at(
        lambda m: m.trunk.layers[0].raw_epsilon, start, replace_fn=lambda x: np.nextafter(x, x + 1)
    )
    stages = {"phase_1": start, "phase_2": nudged, "phase_3": nudged}
    moved = stage_record(start, stages, {stage: {"step": np.ones(1)} for stage in stages})["moved"]
    assert moved.sel(stage="phase_2", part="trunk") == moved.sum() == 1
