"""Every analysis, then tables, claims and figures, on three seeds of tiny painters with no tagged units."""

import json
import re
import sys
from dataclasses import asdict, replace
from functools import cache, partial
from importlib import import_module
from inspect import signature
from types import SimpleNamespace

import numpy as np
import pytest
from legibility import COLUMN, printed
from matplotlib.text import Text
from small_painter import small_data

from arithmoscope.claims.claim import Claim
from arithmoscope.claims.lines import read_claims
from arithmoscope.claims.readings import INELIGIBLE, plain
from arithmoscope.claims.scoreboard import rows
from arithmoscope.painting.interpret.evaluation import evaluate, held_out_sample
from arithmoscope.painting.models.checkpoint import initial_painter
from arithmoscope.painting.settings import analysis
from arithmoscope.painting.settings.analysis import FormulaSettings
from arithmoscope.painting.settings.model import PainterSettings
from arithmoscope.report.sheet import Sheet
from arithmoscope.report.tables import as_markdown
from arithmoscope.studies.gather import gather_datasets
from arithmoscope.studies.judge import judge_claims
from arithmoscope.studies.painting.analyses.formulas import formulas
from arithmoscope.studies.painting.catalogue import CATALOGUE

SIZES = PainterSettings(depth=2, encoder_channels=1, embedding=4, trunk_width=6, decoder_channels=2)
SETTINGS = analysis.AnalysisSettings(
    performance=analysis.PerformanceSettings(100),
    grid=analysis.GridSettings(2),
    tag=analysis.TagSettings(digits=2, clean_glyphs=1, neighbours=20, purity=1),  # no symbol can be so pure
    knockout=analysis.KnockoutSettings(100, 100, 19, 19),
    steering=analysis.SteeringSettings(steps=1, multiples=1),
    shuffle=analysis.ShuffleSettings(19, 2),
    formula=analysis.FormulaSettings(evaluations=1000),
    proposition=analysis.PropositionSettings(10),
)
ABLATIONS = {
    "v3": 90,
    "v1": 80,
    "v2": 77,
    "v3_mse": 50,
    "v3_no_slots": 60,
    "v3_mse_slots": 85,
    "v3_one_layer": 88,
}


def module(folder, name):
    return import_module(f"arithmoscope.studies.painting.{folder}.{name}")


def call(function, given):
    return function(*(given[name] for name in signature(function).parameters))


@cache
def datasets():
    model = initial_painter(SIZES, 0)
    curves = {"step": np.arange(1, 3), "accuracy": np.ones(2)}
    stages = dict.fromkeys(("phase_1", "phase_2", "phase_3"), model)
    given = {f"{name}_settings": section for name, section in vars(SETTINGS).items()}
    given |= {"model": model, "untrained": model, "stages": stages, "data": small_data(), "seed": 0}
    given["history"] = dict.fromkeys(stages, curves)
    groups = [("joint", "v3"), ("phased", "v3"), *(("ablation", name) for name in ABLATIONS)]
    labels = [
        {
            "network": f"ablation_{name}/{seed}" if population == "ablation" else f"{population}/{seed}",
            "population": population,
            "architecture": name,
        }
        | {"depth": 2, "seed": seed, "recipe": "pooled", "steps": 2}
        for population, name in groups
        for seed in range(3)
    ]
    gathered = {"proposition": call(module("analyses", "proposition").summarise, given)}
    for entry in CATALOGUE.analyses:
        given[entry.dataset_name] = call(module("analyses", entry.name).analyse, given)
        networks = [label for label in labels if entry.on(label)]
        gathered[entry.dataset_name] = gather_datasets([given[entry.dataset_name]] * len(networks), networks)
    return gathered


def board(*only, **changed):
    claims = [
        c for name in CATALOGUE.claims for c in vars(module("claims", name)).values() if isinstance(c, Claim)
    ]
    return {
        row.id: row
        for c in claims
        if not only or c.id in only
        for row in rows(c, [*call(c.judge, datasets() | changed)], "painting")
    }


def by_the_papers_recipe(dataset):
    return dataset.assign_coords(recipe=("network", ["paper"] * dataset.sizes["network"])).copy(deep=True)


def lines(judged):
    return {line["id"]: line for line in read_claims(map(asdict, judged.values()))}


def test_every_claim_has_a_row_and_its_evidence():
    judged = board()
    assert {name.split(".")[0] for name in judged} == {f"P{number}" for number in range(1, 30)}
    assert {row.evidence for row in judged.values()} <= {*CATALOGUE.figures, *CATALOGUE.tables}
    assert all("attainable" in judged[name].note for name in ("P1.all", "P2.symbols"))
    assert plain(judged["P1.all"].verdict) == "differs"
    no_circuit = ("P13.as_published", "P13.controlled", "P14.share", "P15.as_published", "P15.controlled")
    assert {(judged[name].measured, plain(judged[name].verdict)) for name in no_circuit} == {(0, "differs")}
    assert judged["P14.collateral"].verdict == judged["P25.minus"].verdict == "inconclusive"
    assert "No unit is tagged × in 3" in judged["P13.controlled"].note
    assert [id for id, line in lines(judged).items() if line["reading"] != "not run"] == ["P23"]


def test_every_claim_has_a_line_where_only_the_phased_painters_are_many():
    seeds = {"phased": 3, "joint": 1, "ablation_v3": 1, "ablation_v3_no_slots": 1, "ablation_v3_one_layer": 2}
    kept = [f"{group}/{seed}" for group, count in seeds.items() for seed in range(count)]
    changed = {
        name: by_the_papers_recipe(dataset.isel(network=dataset["network"].isin(kept).values))
        for name, dataset in datasets().items()
        if "network" in dataset.dims
    }
    read = lines(board(**changed))
    left = {id: line["reading"] for id, line in read.items() if line["reading"] in INELIGIBLE}
    too_few = [f"P{number}" for number in (1, 2, 3, 6, 7, 8, 9, 10, 27)]
    assert left == dict.fromkeys(too_few, "too few networks") | dict.fromkeys(("P5", "P24"), "not run")
    assert all(line["because"] for line in read.values())
    assert all(".one_layer." in read[id]["row"] for id in ("P7", "P8", "P10"))


@pytest.mark.parametrize(
    ("leads", "reading"),
    [([1, 2, 3], "replicates"), ([-10, 0, 10], "unsettled"), ([19, 20, 21], "differs")],
)
def test_no_circuit_must_be_shown_by_equivalence_and_not_by_a_missed_null(leads, reading):
    knockouts = by_the_papers_recipe(datasets()["knockouts"])
    knockouts["tagged"][:], knockouts["null_specificity"][:], knockouts["threshold"][:] = 1, 5, 100
    knockouts["small_specificity"][:] = 5 + np.reshape(leads, (3, 1, 1))
    judged = board("P25", knockouts=knockouts)
    assert judged["P25.minus"].verdict == "holds"
    assert judged["P25.minus.equivalence"].measured == np.mean(leads)
    assert lines(judged)["P25"]["reading"] == reading


def test_the_operator_slots_line_shows_the_condition_that_differs():
    knockouts = by_the_papers_recipe(datasets()["knockouts"])
    knockouts["tagged"][:], knockouts["null_change"][:], knockouts["small_change"][:] = 1, -1, -40
    knockouts["change"][:] = -2
    knockouts["change"].loc[{"intervention": "ROW", "operator": "times"}] = -40
    knockouts["change"].loc[{"intervention": "SLOT"}] = -np.reshape([30, 31, 32], (3, 1, 1))
    line = lines(board("P14", knockouts=knockouts))["P14"]
    assert (line["reading"], line["paper"], line["measured"]) == ("partly", "3.6", 31)


def test_ablations_are_compared_and_a_moved_frozen_part_is_caught():
    performance = datasets()["performance"].copy(deep=True)
    accuracy = np.where(
        performance["population"] == "phased", 80, [*map(ABLATIONS.get, performance["architecture"].values)]
    )
    performance["accuracy"].loc[{"measure": "answer"}] = accuracy
    performance["moved"].loc[{"stage": "phase_3", "part": "encoder"}] = 1
    judged = board("P4", "P5", "P6", "P27", performance=performance)
    assert [
        (judged[name].measured, plain(judged[name].verdict)) for name in ("P5", "P6", "P27", "P4.frozen")
    ] == [
        (3, "holds"),
        (30, "differs"),  # from the paper's 34
        (8, "holds"),
        (1, "differs"),
    ]


def test_rows_say_what_the_pooled_recipe_changes():
    judged = board()
    joint = {"P1", "P2", "P3", "P5", "P6", "P9", "P24"}
    for name, row in judged.items():
        on_phased = name.split(".")[0] not in joint and not name.startswith(
            ("P23.i.", "P23.ii.", "P7.joint", "P8.joint", "P7.one_layer", "P8.one_layer", "P10.one_layer")
        )
        assert ("rescaled" in row.note) == on_phased
    assert "recipe pooled" in judged["P23.iii.controlled"].note
    assert all("2 steps. On the pooled recipe all inherit" in judged[id].note for id in ("P5", "P6", "P24"))
    assert "v3-MSE's OCR accuracy" in judged["P24"].control
    assert judged["P27"].note.count("had 2 steps") == 2
    assert "own tuning" in judged["P27"].note
    long = datasets()["prototypes"].assign_coords(short_embeddings=("network", [False] * 3))
    assert "rescaled" not in board("P12", prototypes=long)["P12"].note


def test_each_painters_geometry_has_its_own_rows_and_the_one_layer_painters_decide():
    joint = datasets()["joint_geometry"].copy(deep=True)
    joint["value_line"].loc[{"trunk": "trained"}] = 0.9
    judged = board("P7", "P7.joint", "P7.one_layer", joint_geometry=joint)
    assert [plain(judged[id].verdict) for id in ("P7.joint.plus", "P7.plus")] == ["holds", "differs"]
    deciding = [id for id, row in judged.items() if row.primary]
    assert deciding == [f"P7.one_layer.{op}.effect" for op in ("plus", "minus", "times", "divide")]
    assert "decides nothing" in judged["P7.joint.plus"].note


@pytest.mark.parametrize(("accuracy", "verdict"), [(63, "holds"), (92.6, "differs"), (55, "differs")])
def test_a_phase_must_end_near_the_papers_figure_on_either_side(accuracy, verdict):
    performance = datasets()["performance"].copy(deep=True)
    performance["accuracy"].loc[{"measure": "slots"}] = accuracy
    assert plain(board("P4", performance=performance)["P4.phase_2"].verdict) == verdict


def test_the_operators_plane_is_held_against_sets_of_four_digits():
    prototypes = datasets()["prototypes"].copy(deep=True)
    prototypes["glyph_variance"][:] = [[0.599, 0.35], [0.6, 0.35], [0.601, 0.35]]
    for digits, matches in ((0.93, False), (0.96, True)):
        prototypes["digit_variance"][:] = digits
        row = board("P28", prototypes=prototypes)["P28"]
        assert (row.measured, row.control_passes) == (pytest.approx(95), matches)


def test_the_shares_of_what_units_know_are_each_held_against_the_papers():
    knowledge = datasets()["knowledge"].copy(deep=True)
    knowledge["best"].loc[{"source": "units"}] = np.eye(7, dtype=bool)[[0, 0, 3, 3, 3, 1]]
    assert board("P29", knowledge=knowledge)["P29.as_published"].measured == pytest.approx(
        100 / 6 - 1200 / 256
    )


def test_phasing_is_not_compared_across_depths():
    performance = datasets()["performance"]
    depth = ("network", np.where(performance["architecture"] == "v3_one_layer", 1, 2))
    assert board("P27", performance=performance.assign_coords(depth=depth))["P27"].verdict == "not run"


def test_the_order_of_variants_does_not_depend_on_how_seeds_pair_up():
    performance = datasets()["performance"].copy(deep=True)
    planted = {"v3": [95, 90, 85], "v1": [83, 88, 93], "v2": [91, 86, 81], "v3_mse": [79, 84, 89]}
    for name, accuracy in planted.items():
        performance["accuracy"].loc[[f"ablation_{name}/{seed}" for seed in range(3)], "answer"] = accuracy
    assert board("P5", performance=performance)["P5"].measured == 2


def test_the_division_of_labour_is_judged_at_one_operating_point_and_needs_every_tag():
    atlas = datasets()["atlas"].copy(deep=True)
    atlas["energy"][:], atlas["tagged"][:] = 10, 1
    atlas["energy"].loc[{"point": "times"}] = 90
    assert board("P11", atlas=atlas)["P11.controlled"].measured == -40
    atlas["energy"][:] = 10
    atlas["energy"].loc[{"tag": "times", "point": "times"}] = 90
    assert plain(board("P11", atlas=atlas)["P11.controlled"].verdict) == "holds"
    atlas["energy"].loc[{"tag": "minus"}], atlas["tagged"].loc[{"tag": "minus"}] = np.nan, 0
    row = board("P11", atlas=atlas)["P11.controlled"]
    assert row.verdict == "inconclusive"
    assert "No unit is tagged − in 3" in row.note
    atlas["energy"].loc[{"tag": "times"}], atlas["tagged"].loc[{"tag": "times"}] = np.nan, 0
    assert "No unit is tagged × in 3" in board("P11", atlas=atlas)["P11.times.as_published"].note


def test_failed_painters_are_named_even_if_none_of_their_kind_is_left():
    performance = datasets()["performance"]
    failures = json.dumps({"ablation_v2/0": "Diverged.", "phased/3": "Excluded in the config."})
    performance = performance.isel(network=(performance["architecture"] != "v2").values)
    performance = performance.assign_attrs(failures=failures)
    judged = board("P1", "P4", "P5", performance=performance)
    assert "1 more failed or were excluded: ablation_v2/0." in judged["P5"].note
    assert "excluded: phased/3." in judged["P4.frozen"].note
    assert "excluded" not in judged["P1.all"].note
    table = module("tables", "table_1").tabulate(performance)
    missing = {row["model"]: row["failed or excluded"] for row in table if "failed or excluded" in row}
    assert missing == {"v2": "1: ablation_v2/0", "phased painter": "1: phased/3"}
    listed = module("tables", "painters").tabulate(performance)
    assert len(listed) == performance.sizes["network"] + 2
    assert listed[-2] == {"painter": "ablation_v2/0", "left out": "Diverged."}


def test_no_verdict_rests_on_the_best_recipe():
    best = {
        name: dataset.assign_coords(recipe=("network", ["best"] * dataset.sizes["network"]))
        for name, dataset in datasets().items()
        if "network" in dataset.dims
    }
    assert {row.verdict for name, row in board(**best).items() if not name.startswith("P23")} == {"not run"}


@pytest.mark.parametrize("name", CATALOGUE.tables)
def test_a_table_has_no_nan_and_says_where_no_units_are_tagged(name):
    text = as_markdown(call(module("tables", name).tabulate, datasets()))
    assert not re.search(r"\bnan\b", text)
    assert ("no tagged units" in text) == (name in ("table_2", "jacobian_energy", "formulas"))


def draw(name, sheet, **changed):
    call(module("figures", name).draw, datasets() | changed | {"sheet": sheet})


def drawn(name, **changed):
    draw(name, sheet := Sheet(), **changed)
    return sheet.figure


@pytest.mark.parametrize("name", CATALOGUE.figures)
def test_a_figure_can_be_read_in_a_column_and_keeps_its_numbers(name):
    sheet, clashes = printed(partial(draw, name), COLUMN)
    assert clashes == []
    assert not sheet.is_cramped
    assert next(sheet.rows())


@pytest.mark.parametrize("name", [CATALOGUE.figures[number - 1] for number in (5, 7, 8, 11)])
def test_a_figure_says_where_no_units_are_tagged(name):
    texts = " ".join(text.get_text() for text in drawn(name).findobj(Text))
    assert "no tagged units" in texts
    assert not re.search(r"\bnan\b", texts)


def test_figure_12_keeps_each_cell_under_its_own_units_though_it_sorts_them():
    prototypes = datasets()["prototypes"].copy(deep=True)
    prototypes["tag"][:] = [3, -1, 0, 2, 1, 0]
    draw("figure_12_gram_matrices", sheet := Sheet(), prototypes=prototypes)
    gram = prototypes["gram"].isel(network=0).sel(kernel="yat").values
    cells = [row for row in sheet.rows() if (row["panel"], row["kernel"]) == ("matrix", "yat")]
    assert len(cells) == gram.size
    assert all(cell["similarity"] == gram[cell["unit"], cell["other unit"]] for cell in cells)
    assert {cell["tag"] for cell in cells if cell["unit"] < 2} == {"divide", "none"}


def test_figure_4_says_which_slot_a_footprint_paints():
    atlas = datasets()["atlas"].copy(deep=True)
    atlas["footprint"][:] = np.repeat([0, 3, -1], 28)
    footprint = drawn("figure_04_decoder_atlas", atlas=atlas).axes[2]
    assert [text.get_text() for text in footprint.get_xticklabels()] == [
        "sign\n0%",
        "tens\n90%",
        "units\n10%",
    ]


def test_figure_10_counts_only_the_pushes_that_clearly_pass_both_controls():
    flips = datasets()["flips"].copy(deep=True)
    flips["rate"][:], flips["random_rate"][:], flips["constant_rate"][:] = 40, 10, 10
    flips["random_rate"][{"pair": 0}] = 39.8
    flips["constant_rate"][{"pair": 1, "version": 0}] = 50
    titles = [axes.get_title() for axes in drawn("figure_10_steering", flips=flips).axes[2:]]
    assert titles == ["10 of 12 pass both controls", "11 of 12 pass both controls"]


@pytest.mark.parametrize("variant", ["v2", "v3"])
def test_clean_and_noisy_accuracy_are_those_of_separate_runs(variant):
    model = initial_painter(replace(SIZES, variant=variant), 1)
    data = small_data()
    curves = {"step": np.ones(1)}
    performance = module("analyses", "performance").analyse(
        model, model, {"joint": model}, {"joint": curves}, data, SETTINGS.performance
    )
    clean, noisy = (evaluate(model, held_out_sample(data, 100, noisy=n), data.targets) for n in (False, True))
    for name, share in {**clean.accuracies(), "noisy_answer": noisy.correct.mean()}.items():
        if name in performance["measure"]:
            assert performance["accuracy"].sel(measure=name) == pytest.approx(100 * share)
    other = datasets()["performance"].isel(network=0, drop=True)
    painted = gather_datasets([performance, other], [{"network": "a"}, {"network": "b"}])["painted"]
    assert painted.sel(network="a").notnull().any() == (variant == "v3")


def test_without_pyoperon_its_claim_is_not_run_and_says_why(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyoperon", None)
    activity = np.random.default_rng(0).normal(size=(2, 390, 4))
    searched = formulas(activity, np.arange(4), np.arange(4), FormulaSettings(units=1), 0)
    knowledge = datasets()["knowledge"].assign(planted_r_squared=searched["planted_r_squared"])
    only = SimpleNamespace(claim=module("claims", "units").no_formula)
    (row,) = judge_claims([only], {"knowledge": knowledge}, "painting", True)
    assert (row.id, row.verdict, "needs pyoperon" in row.note) == ("P21", "not run", True)
