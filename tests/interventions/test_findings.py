"""What `inspect` says of its tests: on published networks, on a group, and where it can test nothing."""

import itertools

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from checkout import REPO
from manual import block
from planted_networks import planted

import arithmoscope
from arithmoscope import as_json, inspect, summary

ZHONG = REPO.parent / "shared/data/clock-and-pizza"


def test_the_summary_and_the_page_lead_with_the_finding(tmp_path):
    found = inspect(planted("mlp_add"), gradients=False)
    sentence = "Layer 1 computes by a disc at 5: with it alone 100% stays right, and without it 5%"
    assert summary(found).startswith(sentence)
    assert f"<h2>{sentence}</h2>" in arithmoscope.write_page(found, tmp_path).read_text()
    causal = as_json(found)["layers"][0]["causal"]
    assert causal["without_layer"] == pytest.approx(1 / 13)
    assert causal["clusters"][0]["steering"]["own"] == pytest.approx(90, abs=1)


def test_saved_activations_are_said_to_be_untested():
    found = inspect(arithmoscope.record(planted("mlp_add"), gradients=False))
    described = as_json(found)
    assert summary(found).startswith("The verdict is untested")
    assert (
        described["verdict"]["verified"],
        described["verdict"]["needed_layers"],
        described["layers"][0]["causal"],
    ) == (None, None, None)


def test_a_layer_that_nothing_reads_is_passed_over_for_the_one_that_works():
    verdict = as_json(inspect(planted("mlp_add", depth=2), gradients=False))["verdict"]
    assert (verdict["form"], verdict["verified"], verdict["needed_layers"]) == ("disc", False, [2])
    assert (
        "Layer 1 is not needed: without it 100% stays right. Layer 2 computes by a Clock at 5"
        in verdict["finding"]
    )


@pytest.mark.parametrize("on_cosets", [True, False])
def test_the_two_accounts_of_a_group_are_told_apart(on_cosets):
    """Both multiply by S4's standard representation. Only one has a basis that is made of cosets."""
    task, rng = arithmoscope.Task.parse("S4"), np.random.default_rng(0)
    matrices = np.array([np.eye(4)[:, order] for order in itertools.permutations(range(4))]) - 1 / 4
    if not on_cosets:
        turn = np.linalg.qr(rng.normal(size=(4, 4)))[0]
        matrices = turn @ matrices @ turn.T
    i, j, k, sign = np.indices((4, 4, 4, 2)).reshape(4, -1)
    signs = 1 - 2 * sign
    of_a, of_b, readout = map(
        jnp.array, (matrices[:, i, j], signs * matrices[:, j, k], (signs * matrices[:, i, k]).T)
    )
    found = inspect(lambda a, b: jax.lax.square(of_a[a] + of_b[b]) @ readout, task=task, gradients=False)
    causal = as_json(found)["layers"][0]["causal"]
    assert (causal["account"], causal["form_only"], causal["verified"]) == ("representations", 1, True)
    assert causal["form_removed"] < 0.2
    assert ("by cosets passes" in found.finding.item()) == on_cosets


def test_the_manuals_edits(capsys):
    exec(block("causal.md", "python", "edits."), names := {})
    assert names["intact"] == names["kept"] == 1
    assert names["removed"] < 0.2
    assert names["shifted"] > 0.95


@pytest.mark.skipif(not ZHONG.exists(), reason="Zhong et al.'s checkpoints are not in ../shared")
@pytest.mark.parametrize("name", ["p99zdpze5l", "l8k1hzciux", "7r4zst7evs", "n9n7h3p965"])
def test_the_manuals_table_of_zhongs_checkpoints(name):
    causal = as_json(inspect(ZHONG / f"model_{name}.pt", gradients=False))["layers"][0]["causal"]
    (row,) = [
        line for line in (REPO / "docs/causal.md").read_text().splitlines() if line.startswith(f"| `{name}`")
    ]
    *_, without, only, removed, control, verified = (cell.strip() for cell in row.strip("|").split("|"))
    listed = [float(cell.partition("%")[0]) / 100 for cell in (without, only, removed, control)]
    tests = ("without_layer", "form_only", "form_removed", "control")
    assert listed == pytest.approx([causal[test] for test in tests], abs=0.01)
    assert (verified == "yes") == causal["verified"]
