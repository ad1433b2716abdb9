"""The experiments' criteria, on datasets written to have an answer, and what their plans share."""

from dataclasses import replace

import numpy as np
import pytest
from checkout import planned_jobs
from written_arms import judged, networks

from arithmoscope.claims.readings import plain
from arithmoscope.config.load import load_settings
from arithmoscope.config.studies import Studies
from arithmoscope.errors import UserError
from arithmoscope.studies.experiments.answers import contrast, pizza_to_clock
from arithmoscope.studies.experiments.catalogue import EXPERIMENTS
from arithmoscope.studies.settings.manifolds import SHARED_OPTIMISER, ModularSettings
from arithmoscope.studies.sweeps.modular_cells import describe_recipe
from arithmoscope.studies.sweeps.modular_settings import paper_settings


def test_arms_are_paired_by_seed_and_a_seed_that_one_lacks_is_left_out():
    cosines = [0.2, 0.9, 0.5, 0.99, 0.11, 0.8, 0.39]
    dataset = networks({"plain": [0, 1, 3, 2], "contrast": [0, 1, 3]}, cosine=("network", cosines))
    row = judged(contrast.cosine, dataset)["E2.cosine"]
    assert (row.verdict, row.networks, row.measured) == ("holds", 3, pytest.approx(-0.1))


@pytest.mark.parametrize(("disc_at", "verdict"), [(10, "holds"), (40, "differs"), (99, "differs")])
def test_the_disc_is_timed_against_generalisation(disc_at, verdict):
    epochs = np.arange(0, 50, 10)
    ratio = np.where(epochs >= disc_at, 0.49, 0.2)[None, :, None] * np.ones((3, 1, 2))
    dataset = networks(
        {"sweep_0.5": range(3)},
        tracked_accuracy=(("network", "epoch"), np.tile(np.where(epochs >= 20, 100, 90), (3, 1))),
        tracked_variance_ratio=(("network", "epoch", "component"), ratio),
    ).assign_coords(epoch=epochs, component=[1, 2])
    row = judged(pizza_to_clock.timing, dataset)["E6.timing.50_percent"]
    assert (plain(row.verdict), row.measured) == (verdict, min(disc_at, 41) - 20)


@pytest.mark.parametrize(
    ("means", "verdict"), [([1, 0.3, 0.9, 0.2], "holds"), ([1, 0.9, 0.3, 0.2], "differs")]
)
def test_the_cross_tells_the_rates_effect_from_the_optimisers(means, verdict):
    metric = (("network", "statistic"), np.repeat(means, 3)[:, None])
    arms = dict.fromkeys(["crossed_0", "crossed_1", "sweep_0", "sweep_1"], range(3))
    dataset = networks(arms, **dict.fromkeys(pizza_to_clock.METRICS, metric)).assign_coords(statistic=["avg"])
    assert {plain(row.verdict) for row in judged(pizza_to_clock.cause, dataset).values()} == {verdict}


def test_only_the_papers_own_recipe_is_called_paper():
    studies = Studies(load_settings({"scale": "standard", "experiments": {"paper_recipe_steps": 2}}))
    labels = {member.name: member.labels["recipe"] for study in studies.values() for member in study.members}
    expected = {
        "mlp_add_depth2": "paper, 1,000 epochs",
        "mlp_add_depth1_stopped": "stopped on purity",
        "attention_1_depth1": "paper, 5,000 epochs",
        "mlp_concat_one_hot": "paper, 3,500 epochs",
        "composite_mlp_add": "modulus 60, 400 epochs",
        "subtract_mlp_add": "table_per_operand, task a-b mod 59, 400 epochs",
        "sweep_0_5": "attention_rate 0.5, 400 epochs",
        "phased_paper": "changed: steps 2",
    }
    assert {group: labels[f"{group}/seed_0"] for group in expected} == expected
    studies = Studies(load_settings({"scale": "paper"}))
    assert {member.labels["recipe"] for member in studies["painting"].members} == {"paper"}
    assert studies["trunks"].members[-1].labels["recipe"] == "paper"  # two layers, which the paper has too
    assert "changed: trunk relu" in {member.labels["recipe"] for member in studies["trunks"].members}


@pytest.mark.parametrize(
    ("architecture", "depth", "changes", "recipe"),
    [
        ("mlp_add", 1, {}, "paper, 3,500 epochs"),
        ("mlp_add", 1, {"max_epochs": 1000}, "1,000 epochs"),
        ("mlp_add", 2, {"max_epochs": 1000}, "paper, 1,000 epochs"),
        ("mlp_add", 2, {"max_epochs": 999}, "999 epochs"),
        ("attention_0", 1, {"max_epochs": 5000}, "5,000 epochs"),
        ("attention_0", 1, SHARED_OPTIMISER, "paper's one optimiser, 6,000 epochs"),
        ("attention_1", 1, SHARED_OPTIMISER, "paper's one optimiser, 5,000 epochs"),
        ("attention_1", 1, SHARED_OPTIMISER | {"max_epochs": 400}, "one optimiser, 400 epochs"),
        ("attention_1", 1, SHARED_OPTIMISER | {"early_stop": True}, "one optimiser, stopped on purity"),
        ("mlp_add", 1, {"learning_rate": 1e-4}, "learning_rate 0.0001, 3,500 epochs"),
    ],
)
def test_the_authors_recipes_have_their_optimisers_and_their_length(architecture, depth, changes, recipe):
    model, training = paper_settings(ModularSettings(), architecture)
    training = replace(training, **{"early_stop": False} | changes)
    assert describe_recipe(architecture, replace(model, depth=depth), training) == recipe


def checkpoints(config, target):
    names = (name for name in planned_jobs(config, target) if name.startswith("checkpoints/"))
    return {name.split("/", 2)[2].split(".")[0] for name in names}


@pytest.mark.parametrize("config", [{}, {"gpu": True}, {"painting": {"phased_depth": 2}}])
def test_experiments_are_outside_the_default_run_and_train_nothing_twice(config, tmp_path):
    plan = {"scale": "standard", "results": str(tmp_path), **config}
    default = checkpoints(plan, "all")
    assert checkpoints(plan, "causes") <= default
    assert {name for name in checkpoints(plan, "trunks") if "phase_1" in name} <= default
    assert not any(word in name for name in default for word in ("trunk_", "sweep", "paper"))
    assert len(checkpoints(plan, "experiments")) == len(
        set().union(*(checkpoints(plan, name) for name in EXPERIMENTS))
    )


@pytest.mark.parametrize(
    ("experiments", "message"),
    [
        ({"exclude": ["trunk_relu/seed_9"]}, "no experiment has a network named trunk_relu/seed_9"),
        ({"composite_modulus": 59}, "59 has none"),
        ({"attention_rates": [1.5]}, "between 0 and 1"),
    ],
)
def test_bad_settings_are_refused_by_name(experiments, message):
    with pytest.raises(UserError, match=message):
        Studies(load_settings({"experiments": experiments}))
