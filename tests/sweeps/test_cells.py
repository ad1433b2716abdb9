"""What a sweep's settings mean, without training anything."""

import pytest
import xarray as xr
from checkout import planned_jobs
from hypothesis import given, settings
from hypothesis import strategies as st

from arithmoscope.cli.pipeline import plan_for
from arithmoscope.config.load import load_settings
from arithmoscope.config.studies import Studies
from arithmoscope.errors import UserError
from arithmoscope.pipeline.blocks import block_size, form_blocks
from arithmoscope.studies.gather import gather_datasets


def members(**sweep):
    return Studies(load_settings({"scale": "smoke", "sweeps": {"s": sweep}}))["sweep_s"].members


def checkpoints(**sweep):
    return {training.name for member in members(**sweep) for training in member.trainings}


@pytest.mark.parametrize("recipe", ["nanda", "pooled"])
@settings(max_examples=10, deadline=None, derandomize=True)
@given(values=st.lists(st.floats(0, 3), min_size=2, max_size=4, unique=True))
def test_a_cell_is_known_by_its_values(recipe, values):
    few = checkpoints(recipe=recipe, seeds=1, vary={"weight_decay": values[1:]})
    assert few < checkpoints(recipe=recipe, seeds=2, vary={"weight_decay": [f"{v:.17e}" for v in values]})
    assert checkpoints(recipe=recipe, seeds=1, set={"weight_decay": values[1]}) <= few


def test_a_default_that_is_written_out_is_the_same_cell():
    plain = checkpoints(recipe="nanda", task="a*b mod 31")
    assert (
        checkpoints(recipe="nanda", task="a * b", set={"modulus": 31, "steps": "4e4", "weight_decay": 1})
        == plain
    )
    assert len(members(recipe="nanda", seeds=1, vary={"weight_decay": [0.3, "3e-1", 1]})) == 2


def test_each_setting_reaches_the_network():
    (member,) = members(
        recipe="zhong", seeds=1, set={"steps": 7, "hidden_width": 9}, vary={"embedding_width": [12]}
    )
    model, training = (member.trainings[0].settings[name] for name in ("model", "training"))
    assert (model.hidden_width, model.embedding_width, training.max_epochs) == (9, 12, 7)


def test_painters_share_the_phases_that_they_have_in_common():
    swept = members(
        recipe="pooled", seeds=1, set={"steps": 5, "phase3": {"steps": 2}}, vary={"trunk_width": [8, 16]}
    )
    assert [len({member.trainings[phase].name for member in swept}) for phase in range(3)] == [1, 2, 2]
    assert [stage.settings["schedule"].steps for stage in swept[0].trainings] == [5, 5, 2]
    encoders = members(recipe="pooled", seeds=1, vary={"embedding": [8, 16]})
    assert [member.trainings[0].settings["model"].embedding for member in encoders] == [8, 16]


@pytest.mark.parametrize(
    ("sweep", "said"),
    [
        ({"vary": {"weight_decy": [1]}}, "did you mean weight_decay"),
        ({"vary": {"lr": [1]}}, "did you mean learning_rate"),
        ({"weight_decay": 1}, "under `set` or `vary`"),
        ({"vary": {"attention_rate": [0, 1]}}, "does nothing in an MLP"),
        ({"vary": {"steps": [1, 10]}}, "steps 1 and 10 are one cell"),
        ({"varry": {}}, "did you mean.*vary"),
        ({"recipe": "nada"}, "did you mean nanda"),
        ({"recipe": "pooled", "vary": {"phase2.step": [1]}}, "did you mean phase2.steps"),
        ({"recipe": "pooled", "task": "a*b"}, "task: unknown setting of the painter"),
        ({"recipe": "pooled", "set": {"variant": "v1"}}, "Set training: joint"),
        ({"recipe": "pooled", "set": {"training": "joint", "phase1.steps": 1}}, "has no phases"),
        ({"vary": {"recipe": ["nanda", "pooled"]}}, "both modular networks and painters"),
        ({"vary": {"train_fraction": [0.5, 70]}}, "train_fraction: should be less than 1, and it is 70"),
        ({"vary": {"seed": [0, 1]}}, "seeds: 5"),
        ({"vary": {"steps": []}}, "needs a list"),
        ({"set": {"steps": [1, 2]}}, "under `vary`"),
        ({"set": {"steps": 1}, "vary": {"steps": [2]}}, "steps is given twice"),
        ({"set": {"momentum": 0.9}}, "unless the optimiser is sgd or muon"),
        ({"set": {"optimiser": "moun"}}, "did you mean muon"),
        ({"set": {"loss": "mse"}}, "squared_error"),
        ({"set": {"options": {"gain": 2}}}, "unless the architecture is your own"),
        ({"cases": {"x": {"steps": 1}}, "vary": {"steps": [2]}}, "steps is given twice"),
        ({"minutes": 3}, "for your own loop"),
        ({"seeds": 2000, "vary": {"steps": [*range(1, 9)]}}, "16,000 networks"),
    ],
)
def test_a_mistake_is_named_before_anything_trains(sweep, said):
    with pytest.raises(UserError, match=said):
        members(**sweep)


def test_on_a_gpu_a_cells_seeds_train_as_one_block(tmp_path):
    sweep = {"recipe": "nanda", "seeds": 5, "vary": {"weight_decay": [0.3, 1]}}
    config = {"results": str(tmp_path), "sweeps": {"s": sweep}}
    blocks = form_blocks([plan_for(config).studies["sweep_s"]], block_size(load_settings({"gpu": True})))
    assert [len(block.trainings) for block in blocks] == [5, 5]
    assert not any("cell_" in name for name in planned_jobs(config))


@pytest.mark.parametrize("other", [{"modulus": [23, 31]}, {"recipe": ["zhong", "nanda"]}])
def test_a_task_has_one_label_whatever_it_is_crossed_with(other):
    swept = members(seeds=1, vary={"task": ["a+b", "a * b"], **other})
    assert sorted(member.labels["task"] for member in swept) == ["a*b", "a*b", "a+b", "a+b"]


def test_two_tables_of_one_name_are_two_cells(tmp_path):
    files = [tmp_path / folder / "table.csv" for folder in "xy"]
    for file, text in zip(files, ("1,0,2\n0,2,1\n2,1,0", "1,1,0\n0,2,1\n2,1,0"), strict=True):
        file.parent.mkdir()
        file.write_text(text)
    assert len(checkpoints(seeds=1, vary={"task": [*map(str, files)]})) == 2


def test_a_stopping_rule_that_stops_nothing_is_refused():
    with pytest.raises(UserError, match="stop_purity does nothing"):
        members(recipe="nanda", vary={"stop_purity": [0.8, 0.9]})


def test_a_measure_may_not_take_the_name_of_a_label():
    with pytest.raises(UserError, match="named depth"):
        gather_datasets([xr.Dataset({"depth": 0.5})], [{"network": "a", "depth": 1}])


def test_equal_specifications_are_one_network_whichever_study_asks():
    (cell,) = members(recipe="modular", seeds=1, task="C11", set={"architecture": "mlp_concat"})
    assert cell.trainings[0].same_as.name == "mlp_concat_depth1/seed_0"
    (painter,) = members(recipe="painting", seeds=1)
    assert [stage.original.name for stage in painter.trainings] == [
        f"phased/seed_0_phase_{n}" for n in (1, 2, 3)
    ]
    swept = members(
        recipe="zhong", seeds=1, vary={"architecture": ["mlp_add", "attention_1"], "heads": [2, 4]}
    )
    assert (len(swept), len({member.name for member in swept})) == (4, 3)  # an MLP has no heads


@pytest.mark.parametrize(
    "change", [{"beta_2": 0.99}, {"weight_decay": 0.1}, {"task": "a*a+b"}, {"biases": False}]
)
def test_a_setting_that_reaches_the_weights_makes_another_network(change):
    (cell,) = members(recipe="modular", seeds=1, set=change)
    assert cell.trainings[0].same_as is None


def test_a_case_overrides_what_is_set_and_is_crossed_with_what_is_varied():
    cases = {"plain": None, "slow": {"learning_rate": 1e-4}}
    swept = members(seeds=1, first_seed=7, set={"learning_rate": 0.5}, cases=cases, vary={"depth": [1, 2]})
    rates = [
        (member.labels["case"], member.trainings[0].settings["training"].learning_rate) for member in swept
    ]
    assert rates == [("plain", 0.5), ("plain", 0.5), ("slow", 1e-4), ("slow", 1e-4)]
    assert {member.labels["seed"] for member in swept} == {7}


def test_a_setting_of_one_optimiser_does_not_multiply_the_others_networks():
    assert (
        len(checkpoints(seeds=1, vary={"optimiser": ["adamw", "grokfast"], "grokfast_lambda": [1, 2]})) == 3
    )
