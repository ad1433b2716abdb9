"""The instruments and criteria of the three experiments on small networks, where the answer is known."""

import numpy as np
import pytest
import xarray as xr
from written_arms import judged, networks

from arithmoscope import Recording, Task
from arithmoscope.claims.readings import plain
from arithmoscope.measures.planted_clusters import planted_cluster
from arithmoscope.modular.settings.analysis import ClusterSettings, HomologySettings
from arithmoscope.studies.experiments.analyses.form_shares import first_layer_forms
from arithmoscope.studies.experiments.analyses.warning_signs import signs_of
from arithmoscope.studies.experiments.answers import beyond_addition, early_warning, true_clock

N, SEEDS = 23, range(6)
FORMS = ["disc", "torus", "clock", "mixed"]


def layer(*kinds):
    rng = np.random.default_rng(0)
    return np.concatenate(
        [planted_cluster(kind, rng, N, 2 + f, 40).points for f, kind in enumerate(kinds)], -1
    )


def forms_of(pre, task=f"a+b mod {N}"):
    recording = Recording(Task.parse(task), (pre,), (np.maximum(pre, 0),), None)
    return first_layer_forms(recording, ClusterSettings(), HomologySettings(landmarks=100))


@pytest.mark.parametrize(
    ("kinds", "shares", "in_the_answer"),
    [
        (("disc", "clock"), [2 / 3, 0, 1 / 3, 0], 1 / 3),
        (("torus", "line"), [0, 0.5, 0, 0], 0),
        (("circle in a − b", "lump"), [0, 0, 0, 0], 0),
        (("line in a + b",), [0, 0, 0, 0], 1),
    ],
)
def test_each_form_gets_its_share_of_the_whole_layer(kinds, shares, in_the_answer):
    found = forms_of(layer(*kinds))
    assert found.form_share.sel(form=FORMS).values == pytest.approx(shares, abs=0.06)
    assert float(found.answer_share) == pytest.approx(in_the_answer, abs=0.06)


def test_a_clock_of_subtraction_is_a_circle_in_a_minus_b():
    assert forms_of(layer("circle in a − b"), f"a-b mod {N}").form_share.sel(form="clock") > 0.99
    assert forms_of(layer("clock"), f"a-b mod {N}").form_share.sum() == 0


def signs(pre, post, readout):
    task = Task.parse(f"a+b mod {N}").with_split(0.5, 0)
    return signs_of(Recording(task, (pre,), (post,), post @ readout, readout=readout), ClusterSettings(), 100)


def test_the_signs_are_there_in_a_planted_circuit_and_not_in_noise():
    a, b, phases = *np.ogrid[:N, :N], np.linspace(0, 2 * np.pi, 40, endpoint=False)

    def wave(of, shift=phases):
        return np.cos(4 * np.pi * of[..., None] / N + shift)

    readout, rng = 20 * wave(np.arange(N), 2 * phases).T, np.random.default_rng(0)
    circuit = signs(wave(a) + wave(b), wave(a + b, 2 * phases), readout)
    assert circuit.restricted_loss < 0.01
    assert circuit.phase_locking > 0.99
    assert circuit.homology > 1.4  # a circle's loop dies at √3 radii
    noise = signs(layer("torus"), rng.normal(size=(N, N, 40)), rng.normal(size=(40, N)) / 10)
    assert float(noise.restricted_loss) == pytest.approx(np.log(N), abs=0.1)
    assert noise.phase_locking < 0.4
    assert noise.homology < 0.4


@pytest.mark.parametrize(
    ("clock_share", "rate", "verdict"),
    [([0.6, 0.1, 0, 0, 0, 0], 100 / 3, "holds"), ([0.09] * 6, 0, "inconclusive")],
)
def test_clocks_are_counted_by_network_and_their_absence_is_never_shown(clock_share, rate, verdict):
    shares = np.zeros((12, 3, 4))
    shares[:6, -1, 2] = clock_share
    by_step = (("network", "step"), np.full((12, 3), 100.0))
    dataset = networks(
        {"ab_rate_100_width_48": SEEDS, "ab_rate_0_width_48": SEEDS},
        form_share=(("network", "step", "form"), shares),
        accuracy=by_step,
        answer_share=(by_step[0], shares[..., 2]),
    ).assign_coords(step=[0, 10, 20], form=FORMS)
    (row,) = judged(true_clock.occurs, dataset).values()
    assert (row.measured, row.verdict, row.control_passes) == (pytest.approx(rate), verdict, rate == 0)


@pytest.mark.parametrize(
    ("form", "accuracy", "verdicts"),
    [(0, 99, ("holds", "differs")), (1, 99, ("differs", "holds")), (0, 60, ("inconclusive",) * 2)],
)
def test_the_law_predicts_by_architecture_and_needs_the_task_learned(form, accuracy, verdicts):
    shares = (("network", "form"), np.tile(np.eye(4)[form], (12, 1)))
    dataset = networks(
        {"dihedral_mlp_add": SEEDS, "dihedral_mlp_concat": SEEDS},
        form_share=shares,
        untrained_form_share=(shares[0], 0 * shares[1]),
        accuracy=("network", np.full(12, accuracy)),
    ).assign_coords(form=FORMS)
    rows = judged(beyond_addition.law, dataset)
    assert tuple(rows[f"E8.law.dihedral.{name}"].verdict for name in ("mlp_add", "mlp_concat")) == verdicts


def runs_with(groks, twin, twin_accuracy=0):
    """Every sign rises like this, over steps 0 to 50. The accuracy jumps at 40."""
    rising = xr.DataArray(np.repeat([groks, twin, twin], 6, axis=0), dims=("network", "step"))
    accuracy = np.repeat([[0, 0, 0, 0, 100, 100], [twin_accuracy] * 6, [0] * 6], 6, axis=0)
    return networks(
        {f"mlp_{kind}": SEEDS for kind in ("groks", *early_warning.TWINS)},
        accuracy=(rising.dims, accuracy),
        restricted_loss=10 - rising,
        phase_locking=rising,
        homology=0 * rising,
    ).assign_coords(step=np.arange(0, 60, 10))


@pytest.mark.parametrize(
    ("groks", "twin", "over_untrained", "over_twins", "false_alarms"),
    [
        ([0, 1, 5, 6, 7, 8], [0, 1, 1, 1, 1, 1], 20, 20, 0),
        ([0, 5, 5, 6, 7, 8], [0, 5, 5, 5, 5, 7], 30, -10, 100),  # memorising moves it as far
        ([0, 5, 0, 0, 7, 8], [0, 1, 1, 1, 1, 1], 0, 0, 0),  # a blip is no alarm
    ],
)
def test_a_lead_is_measured_against_the_untrained_value_and_against_the_twins(
    groks, twin, over_untrained, over_twins, false_alarms
):
    dataset = runs_with(groks, twin)
    rows = {
        name: row.measured
        for claim in (early_warning.moves, early_warning.warns, early_warning.specific, early_warning.first)
        for name, row in judged(claim, dataset).items()
    }
    for sign in ("restricted_loss", "phase_locking"):
        found = [rows[f"E9.{claim}.mlp.{sign}"] for claim in ("moves", "warns", "specific")]
        assert found == [over_untrained, over_twins, false_alarms]
    assert rows["E9.moves.mlp.homology"] == rows["E9.warns.mlp.homology"] == -10  # it never moves
    assert (rows["E9.first.mlp.phase_locking"], rows["E9.first.mlp.homology"]) == (0, over_twins + 10)


def test_a_twin_that_generalises_is_no_control():
    rows = judged(early_warning.warns, runs_with([0, 1, 5, 6, 7, 8], [0] * 6, twin_accuracy=80))
    assert {(plain(row.verdict), row.measured) for row in rows.values()} == {("inconclusive", None)}
