"""`compare` on seeds of one recipe, and on a dense and a sparse solution.

With ARITHMOSCOPE_DRAWS seeds of each recipe, it prints the manual's table.
"""

import json
import os
from collections import Counter
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

import arithmoscope
from arithmoscope import UserError, as_json, compare
from arithmoscope.cli.main import app
from arithmoscope.inspection.comparison.decision import decide
from arithmoscope.inspection.comparison.profile import MEASURES, profile

SEEDS = int(os.environ.get("ARITHMOSCOPE_DRAWS", 4))
FIRST_SEED = int(os.environ.get("ARITHMOSCOPE_FIRST_SEED", 0))
MLP = {
    "recipe": "chughtai",
    "embedding_width": 32,
    "hidden_width": 256,
    "train_fraction": 0.8,
    "learning_rate": 1e-2,
}
RECIPES = {
    "sparse": MLP | {"steps": 1000},
    "dense": MLP | {"steps": 1000, "loss": "squared_error", "weight_decay": 1.0},
    "attention": MLP | {"recipe": "zhong", "hidden_width": 128, "learning_rate": 3e-3, "steps": 2000},
}
SPREADS = np.array([measure.spread for measure in MEASURES.values()])


@cache
def inspections(name):
    runs = (
        arithmoscope.train("a+b mod 31", seed=FIRST_SEED + seed, **RECIPES[name]) for seed in range(SEEDS)
    )
    return [arithmoscope.inspect(run.network, task=run.task, gradients=False) for run in runs]


def trials(first, second, sizes):
    """Count the answers for random groups of these sizes, which share no seed."""
    rng = np.random.default_rng(0)
    profiles = [
        np.array([profile(as_json(found)) for found in inspections(name)]) for name in (first, second)
    ]
    draws = (rng.permutation(SEEDS) for _ in range(200))
    return Counter(
        decide(profiles[0][order[: sizes[0]]], profiles[1][order[-sizes[1] :]]).answer for order in draws
    )


@pytest.mark.xdist_group("compare")
@pytest.mark.slow
def test_seeds_of_one_recipe_are_not_told_apart_and_a_dense_solution_is():
    alike = [*RECIPES] if SEEDS > 4 else ["sparse", "dense"]
    for sizes in (sizes for sizes in ((1, 3), (2, 2), (3, 3), (6, 6)) if sum(sizes) <= SEEDS):
        counts = {name: trials(name, name, sizes) for name in alike}
        counts["both"] = trials("sparse", "dense", sizes)
        print(sizes, {name: dict(answers) for name, answers in counts.items()})
        assert all(counts[name]["different"] <= 0.05 * 200 for name in alike)
        assert counts["both"]["the same"] == 0
    assert (
        compare({name: inspections(name)[:3] for name in ("sparse", "dense")}).same_algorithm == "different"
    )


@pytest.mark.xdist_group("compare")
def test_the_command_compares_what_inspect_wrote(tmp_path):
    from arithmoscope.store.datasets import write_dataset
    from arithmoscope.store.provenance import Provenance

    for name in ("sparse", "dense"):
        for seed, found in enumerate(inspections(name)):
            write_dataset(tmp_path / name / f"seed_{seed}" / "inspection.nc", found, Provenance())
    arguments = [
        "compare",
        str(tmp_path / "sparse"),
        f"<b>$x$={tmp_path / 'dense'}",
        "--json",
        "--out",
        str(tmp_path / "look"),
    ]
    described = json.loads(CliRunner().invoke(app, arguments, catch_exceptions=False).stdout)
    (pair,) = described["pairs"]
    assert (pair["first"], pair["second"], pair["same_algorithm"]) == ("sparse", "<b>$x$", "different")
    assert "harmonics in the logits" in pair["because"]
    assert len(described["groups"]["sparse"]) == SEEDS
    page = (tmp_path / "look/index.html").read_text()
    assert ("They use different algorithms" in page, "<b>$x$" in page) == (True, False)


@pytest.mark.xdist_group("compare")
def test_it_says_when_it_cannot_tell():
    first, second, *_ = inspections("sparse")
    untrained = arithmoscope.train("a+b mod 31", **MLP, steps=1)
    comparison = compare({"first": first, "second": [second], "untrained": untrained})
    assert comparison.same_algorithm.values.tolist() == ["cannot tell"] * 3
    singles = compare({"sparse": first, "dense": inspections("dense")[0]})
    assert singles.same_algorithm.item() == "cannot tell"
    assert "They differ in harmonics in the logits" in singles.because.item()
    assert "no network of untrained solves" in " ".join(arithmoscope.summary(comparison).split())
    with pytest.raises(UserError, match="identical"):
        compare({"copies": [first, first], "second": second})
    with pytest.raises(UserError, match="two or more"):
        compare({"first": first})


@settings(derandomize=True, deadline=None, max_examples=8)
@given(st.integers(2, 8), st.integers(2, 8), st.floats(0.2, 4))
def test_groups_of_one_distribution_rarely_differ_however_wide_it_is(first, second, width):
    rng = np.random.default_rng(0)

    def draw(count):
        values = width * SPREADS * rng.normal(size=(count, len(SPREADS)))
        return np.c_[np.exp(values[:, 0]), values[:, 1:]]

    assert sum(decide(draw(first), draw(second)).answer == "different" for _ in range(100)) <= 10


def test_close_seeds_are_the_same_until_one_measure_moves():
    first, second = 1 + 0.2 * SPREADS * np.random.default_rng(0).normal(size=(2, 5, len(SPREADS)))
    assert decide(first, second).answer == "the same"
    second[:, 5] += 3 * SPREADS[5]
    assert decide(first, second) == ("different", ["purity"])
    assert decide(first[:, :] * np.nan, second).answer == "cannot tell"
