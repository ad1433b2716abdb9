import json
from dataclasses import asdict

import numpy as np
import pytest
from planted_networks import KINDS, as_the_paper_says, scoreboard, study
from scipy import stats

from arithmoscope.claims.lines import read_claims
from arithmoscope.claims.margin import smallest_margin
from arithmoscope.claims.scoreboard import rows
from arithmoscope.studies.manifolds.claims import manifolds, neurons, older_metrics, phases, shapes

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture(scope="module")
def board():
    return scoreboard(as_the_paper_says())


def verdicts(board, *ids):
    """The verdicts, less "provisional", of the rows that were run and whose id starts with one of these."""
    groups = [[row for name, row in board.items() if f"{name}.".startswith(f"{id}.")] for id in ids]
    assert all(groups)
    return {row.verdict.removeprefix("provisional: ") for group in groups for row in group} - {"not run"}


def lines(board):
    return {line["id"]: line for line in read_claims(map(asdict, board.values()))}


def readings(board, *ids):
    read = lines(board)
    return {id: read[id]["reading"] for id in ids}


def is_lead_over_control(row):
    return "than for the control" in row.test


def test_every_claim_has_a_row(board):
    assert {name.split(".")[0] for name in board} == {f"M{number}" for number in range(1, 21)}


def test_claims_hold_of_networks_built_to_the_papers_description():
    datasets = as_the_paper_says(6)  # the fewest that can settle a share of a few clusters
    # The planted stand-in for an untrained network has two dimensions, where a real one has many.
    ratio = datasets["geometry"].untrained_variance_ratio
    geometry = datasets["geometry"].assign(untrained_variance_ratio=ratio / (4 + ratio.seed))
    board = scoreboard(datasets | {"geometry": geometry})
    true = ["M1", "M2", "M3", "M4", "M5", "M9", "M11", "M15", "M16", "M17", "M19"]
    true += [f"M6.{kind}.centre_of_mass.controlled" for kind in KINDS]
    true += ["M6.mlp_add", "M6.mlp_concat.maximum"]
    true += [f"M10.{kind}.later_layers" for kind in KINDS]
    true += ["M8.maximum.closest", "M12.gradient_symmetricity", "M12.distance_irrelevance.highest"]
    assert {id: verdicts(board, id) for id in true} == {id: {"holds"} for id in true}
    settled = ["M1", "M2", "M3", "M4", "M5", "M6", "M9", "M11", "M12", "M16"]
    assert readings(board, *settled) == dict.fromkeys(settled, "replicates")
    # An MMD needs ten networks, and there is one of each deeper or one-hot kind.
    left = ["M7", "M8", "M14", "M17", "M18", "M19"]
    assert readings(board, *left) == dict.fromkeys(left, "too few networks")
    assert all(line["because"] and line["measure"] for line in lines(board).values())


def test_claims_differ_when_the_architectures_are_swapped():
    kinds = {"mlp_add": "mlp_concat", "attention_0": "attention_1", "attention_1": "mlp_concat"}
    members = [
        (architecture, kinds.get(architecture, "mlp_add"), seed, 1, "main")
        for architecture in KINDS
        for seed in range(6)
    ]
    false = ["M2.mlp_add", "M3", "M4.mlp_add.disc", "M4.mlp_concat.not_disc", "M11", "M15.attention_1"]
    false += [
        f"{id}.{architecture}" for id in ("M5", "M6", "M9") for architecture in ("mlp_add", "mlp_concat")
    ]
    false += ["M7.maximum.closest", "M8.maximum.closest", "M12.gradient_symmetricity.highest"]
    board = scoreboard(study(*members))
    stated = {id: row for id, row in board.items() if not is_lead_over_control(row) and ".own" not in id}
    assert {id: verdicts(stated, id) for id in false} == {id: {"differs"} for id in false}
    assert "replicates" not in readings(board, "M2", "M3", "M5", "M6", "M9", "M11", "M12", "M15").values()
    assert set(readings(board, "M17", "M18", "M19").values()) == {"not run"}
    assert "holds" not in verdicts(board, "M14")
    assert "Zhong" not in board["M2.mlp_add"].control  # none is configured


def test_claims_about_neurons_differ_on_random_embeddings():
    board = scoreboard(
        study(("mlp_add", "untrained", 0, 1, "main"), ("mlp_add", "untrained", 0, 1, "one_hot"))
    )
    assert verdicts(board, "M1", "M4.mlp_add.disc", "M19") == {"differs"}


def test_fewer_discs_is_judged_on_later_layers(board):
    datasets = dict(as_the_paper_says())
    topology = datasets["topology"] = datasets["topology"].copy(deep=True)
    topology.manifold.loc["attention_0_main_2/seed_0", "layer 2", 5] = "disc"
    assert (board["M18.depth_2"].measured, scoreboard(datasets)["M18.depth_2"].measured) == (0, 1)


def test_the_papers_homology_and_ours_have_a_row_each():
    datasets = dict(as_the_paper_says())
    topology = datasets["topology"] = datasets["topology"].copy(deep=True)
    topology.neighbour_manifold.loc["mlp_concat_main_2/seed_0", "layer 2", 5] = "other"
    board, id = scoreboard(datasets), "M10.mlp_concat.later_layers.depth_2"
    assert [(row.measured, row.primary) for row in (board[id], board[f"{id}.as_published"])] == [
        (1, False),
        (0, True),
    ]


def test_as_published_rows_use_raw_coordinates_and_no_correction():
    datasets = dict(as_the_paper_says())
    before, geometry = scoreboard(datasets), datasets["geometry"].copy(deep=True)
    for distance in (geometry.torus_distance, geometry.raw_distance.sel(estimator="centre_of_mass")):
        distance.values[:] = 2 * distance.values + 1  # which changes their differences too
    mmds = datasets["discrepancies"].copy(deep=True)
    ours = [
        name for name in mmds.quantity.values if "centre" in name or name.startswith(("pad", "distance_max"))
    ]
    mmds.overall.loc[{"quantity": ours}] *= 2
    after = scoreboard(datasets | {"geometry": geometry, "discrepancies": mmds})
    run = [id for id, row in before.items() if id[:3] in ("M6.", "M7.", "M8.") and row.measured is not None]
    assert [id for id in run if before[id].measured == after[id].measured] == [
        id for id in run if "as_published" in id
    ]


def test_every_claim_is_judged_again_on_the_stopped_networks():
    members = [(kind, kind, seed, 1, "main") for kind in KINDS for seed in range(3)]
    stopped = [(kind, "untrained", seed, 1, "stopped") for kind in KINDS for seed in range(3)]
    board = scoreboard(study(*members, *stopped))
    one_layer = {f"M{number}" for number in range(1, 21)} - {"M17", "M18", "M19"}
    assert {id.split(".")[0] for id in board if id.endswith(".stopped")} == one_layer
    assert board["M1.attention_1"].verdict.endswith("holds")
    assert board["M1.attention_1.stopped"].verdict == "differs"
    assert (
        board["M7.maximum.closest.as_published"].measured
        != board["M7.maximum.closest.as_published.stopped"].measured
    )
    assert board["M1.attention_1.effect.stopped"].counts_as == "other recipe"
    assert readings(board, "M1") == {"M1": "replicates"}


def test_the_attention_pair_with_one_optimiser_gives_conditions_of_its_own():
    members = [(kind, kind, seed, 1, "main") for kind in KINDS for seed in range(2)]
    unlike = {"attention_0": "attention_0", "attention_1": "mlp_concat"}
    members += [(*pair, seed, 1, "one_optimiser") for pair in unlike.items() for seed in range(2)]
    board = scoreboard(study(*members))
    shared = {id: row for id, row in board.items() if id.endswith(".one_optimiser") and row.primary}
    assert {id.split(".")[0] for id in shared} == {"M7", "M8", "M14"}
    for id, row in shared.items():
        assert row.condition == board[id.removesuffix(".one_optimiser")].condition + ", with one optimiser"
        assert (row.recipe, row.counts_as) == ("paper; paper's one optimiser", "too few networks")
    closest = "M8.maximum.closest.as_published"
    assert board[f"{closest}.one_optimiser"].measured < 0 < board[closest].measured


def test_a_contrast_between_architectures_needs_the_authors_recipe_on_every_side():
    geometry = as_the_paper_says()["geometry"]
    short = geometry.recipe.where(geometry.architecture != "attention_1", "400 epochs")
    for claim in (phases.diagonal_activation, phases.aligned_phases):
        board = judged(claim, geometry.assign_coords(recipe=short))
        concat = [row for row in board.values() if row.primary and "mlp_concat" in row.id]
        assert {row.counts_as for row in concat} == {"other recipe"}


@pytest.mark.parametrize(
    ("learned", "constant", "wide", "nearer"),
    [((0.3, 0.9), 0.95, "holds", "holds"), ((0.9, 0.95), 0.5, "differs", "differs")],
)
def test_attention_between_the_mlps(learned, constant, wide, nearer):
    names = [f"{kind}_main_1/seed_0" for kind in KINDS]
    behaviour = as_the_paper_says()["behaviour"].sel(network=np.repeat(names, 20)).copy(deep=True)
    values = np.concatenate([[1] * 20, [constant] * 20, np.linspace(*learned, 20), [0] * 20])
    for metric in ("gradient_symmetricity", "distance_irrelevance"):
        behaviour[metric].loc[{"statistic": "avg"}] = values
    board = judged(older_metrics.between_the_mlps, behaviour)
    assert [row.verdict for row in board.values()] == [wide, "holds", nearer, nearer]


def test_no_interval_has_zero_width_or_leaves_its_range(board):
    with_intervals = [row for row in board.values() if row.low is not None]
    shares = [
        row
        for row in with_intervals
        if row.test.startswith(("share of", "median R²"))
        and "less" not in row.test
        and not is_lead_over_control(row)
    ]
    assert len(shares) > 15
    assert all(row.low < row.high for row in with_intervals)
    assert all(0 <= row.low <= row.measured <= row.high <= 1 for row in shares)


def test_a_failed_planted_control_withholds_the_verdict():
    datasets = dict(as_the_paper_says())
    planted = datasets["planted"]
    datasets["planted"] = planted.assign(
        found=planted.found.where(False, "disc"),
        by_neighbours=planted.found.where(False, "disc"),
        clock_share=0 * planted.clock_share,
    )
    board = scoreboard(datasets)
    assert verdicts(board, "M9.mlp_concat", "M4.mlp_add.no_clock") == {"inconclusive"}
    assert board["M9.mlp_add"].control_passes


def test_rows_name_their_recipe_controls_and_capped_runs(board):
    assert (board["M1.mlp_add"].recipe, board["M1.mlp_add.all_epochs"].recipe) == ("paper", "paper, longer")
    assert "1 of 4 networks ended at the cap" in board["M1.mlp_add"].note
    assert board["M1.mlp_add"].control_passes is False
    # The planted network that stands for the untrained one treats a and b alike.
    assert board["M6.attention_0.maximum"].matched == "untrained network"
    assert board["M6.mlp_concat.maximum"].control_passes is None  # its controls should hold
    assert "Zhong's Attention 0.0" in board["M2.mlp_add"].control
    assert board["M7.maximum.closest.controlled"].control_passes is False  # the split halves are judged
    assert board["M19.mlp_concat"].verdict == "not run"


def test_networks_without_clusters_settle_nothing():
    board = scoreboard(study(*((kind, "dead", 0, 1, "main") for kind in KINDS)))
    assert verdicts(board, *(f"M{number}" for number in range(1, 16))) == {"inconclusive"}


def test_one_network_of_each_architecture_is_too_few_for_an_mmd_between_networks():
    board = scoreboard(study(*((kind, kind, 0, 1, "main") for kind in KINDS)))
    for id in ("M7.maximum.closest.controlled", "M14.distance_irrelevance.closest"):
        assert (board[id].verdict, "needs two" in board[id].note) == ("not run", True)
    assert set(readings(board, "M7", "M13", "M14", "M20").values()) == {"too few networks"}
    assert board["M7.maximum.closest.as_published"].verdict.startswith("provisional")


def judged(claim, *datasets):
    return {row.id: row for row in rows(claim, [*claim.judge(*datasets)], "modular")}


@pytest.mark.parametrize(
    ("seeds", "shift", "counts_as"),
    [(2, 0.5, "too few networks"), (3, 0.99, "holds"), (19, 2, "too few networks"), (20, 2, "differs")],
)
def test_an_overlap_holds_outright_and_a_gap_needs_the_papers_networks(monkeypatch, seeds, shift, counts_as):
    monkeypatch.setattr(older_metrics, "PAPERS_COUNT", 20)
    pair = [f"attention_{rate}_main_1/seed_0" for rate in (0, 1)]
    behaviour = as_the_paper_says()["behaviour"].sel(network=np.repeat(pair, seeds)).copy(deep=True)
    values = np.linspace(0, 1, seeds)
    behaviour.distance_irrelevance.loc[{"statistic": "avg"}] = np.concatenate([values, values + shift])
    row = judged(older_metrics.overlapping_ranges, behaviour)["M13.distance_irrelevance"]
    assert (row.counts_as, "refutes nothing" in row.note) == (counts_as, seeds == 19)


def test_rows_that_cannot_fail_say_so(board):
    certain = ("M4.mlp_add.no_clock", "M4.mlp_concat.no_clock", "M4.attention_0.no_clock", "M15.")
    certain += ("M12.gradient_symmetricity.highest", "M6.mlp_add.")
    certain += tuple(f"M17.{kind}." for kind in ("mlp_add", "mlp_concat", "attention_0"))
    assert {id for id, row in board.items() if "cannot fail" in row.note} == {
        id
        for id in board
        if id.startswith(certain) and not id.startswith("M15.attention_1.own")
        if not (id.startswith("M17") and id.endswith("controlled"))
    }
    assert not any(row.primary for row in board.values() if row.cannot_fail)
    assert board["M15.attention_1.own.effect"].primary


def test_each_depth_has_its_own_row(board):
    for id in ("M9.mlp_add", "M10.mlp_add.later_layers", "M10.mlp_add.logits", "M17.mlp_add", "M18"):
        assert (board[f"{id}.depth_2"].networks, board[f"{id}.depth_3"].verdict) == (1, "not run")


def test_clusters_of_short_period_are_left_out_and_counted():
    datasets = as_the_paper_says()
    relabelled = {}
    for name in ("geometry", "topology"):
        # Modulo 55, frequency 5 has period 11, and frequency 11 has period 5.
        doubled = datasets[name].assign(modulus=0 * datasets[name].modulus + 55).sel(frequency=[5, 5])
        relabelled[name] = doubled.assign_coords(frequency=[5, 11]).copy(deep=True)
    relabelled["geometry"].variance_ratio.loc[{"frequency": 11}] = 1
    relabelled["topology"].manifold.loc[{"frequency": 11}] = "other"
    board = judged(manifolds.torus, relabelled["geometry"])
    for claim in (shapes.first_layer, shapes.later_stages):
        board |= judged(claim, relabelled["topology"], datasets["planted"])
    for id in ("M3", "M9.mlp_add", "M10.mlp_concat.later_layers.depth_2"):
        assert board[id].measured == pytest.approx(float(id != "M3"), abs=0.05)
        assert "period under 11" in board[id].note
    assert "4 of 8 clusters" in board["M9.mlp_add"].note


def test_failed_networks_are_named_in_their_own_rows():
    failures = json.dumps({"mlp_add_main_1/seed_9": "Diverged."})
    board = judged(manifolds.disc, as_the_paper_says()["geometry"].assign_attrs(failures=failures))
    assert [id for id, row in board.items() if "excluded: mlp_add_main_1/seed_9" in row.note] == [
        "M2.mlp_add",
        *(f"M2.{kind}.effect" for kind in ("mlp_add", "attention_0", "attention_1")),
    ]


def test_a_group_that_failed_altogether_is_named_too():
    geometry = as_the_paper_says()["geometry"].assign_attrs(
        failures=json.dumps({"one_hot/seed_0": "Diverged."})
    )
    assert "one_hot/seed_0" in judged(neurons.one_hot_neurons, geometry)["M19.mlp_concat"].note


def test_the_smallest_margin_has_welchs_interval():
    x, y = np.random.default_rng(0).normal(size=(2, 6)) * [[1], [3]]
    margin = smallest_margin([(x + 100, y), (x, y[:4])])
    assert (margin.low, margin.high) == pytest.approx(
        stats.ttest_ind(x, y[:4], equal_var=False).confidence_interval()
    )
    assert smallest_margin([([2, 2, 2], [1, 1, 1])]).low is None
    assert smallest_margin([([2, np.nan], [1, 0])]).low is None
