"""The instruments on networks for other tasks, whose answers are known by construction."""

import json

import numpy as np
import pytest
from relabelled import character_logits, known_character, shuffled
from typer.testing import CliRunner

import arithmoscope
from arithmoscope import Recording, Task, as_json, cka, inspect, record, summary
from arithmoscope.cli.main import app
from arithmoscope.measures.cosets import best_cosets
from arithmoscope.measures.planted import simple_neurons
from arithmoscope.tasks.subgroups import proper_subgroups

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
NAMES = ["S4", "D7", "Q8", "C12", "a*b mod 13"]
PHASES = 2 * np.pi * np.arange(30) / 30


@pytest.mark.parametrize("name", NAMES)
def test_a_characters_logits_are_that_one_harmonic_with_the_elements_shuffled(name):
    task, old = shuffled(Task.parse(name))
    described = as_json(inspect({"logits": character_logits(name)[np.ix_(old, old, old)]}, task=task))
    first, *others = described["logits"]["harmonics"]
    assert (described["accuracy"], first["dimension"]) == (1, known_character(name)[1])
    assert [first["similarity"], described["logits"]["explained"]] == pytest.approx([1, 1], abs=1e-6)
    assert max(abs(other["similarity"]) for other in others) < 1e-6


@pytest.mark.parametrize("name", NAMES)
def test_random_logits_and_those_of_another_labelling_have_no_key_harmonic(name):
    task = Task.parse(name)
    inspection = inspect({"logits": np.random.default_rng(0).normal(size=(task.order,) * 3)}, task=task)
    assert (inspection.is_key.sum(), inspection.logits_explained < 0.03) == (0, True)
    assert inspect({"logits": character_logits(name)}, task=shuffled(task)[0]).logits_explained < 0.1


def test_similarities_share_out_a_mixture_and_a_table_of_answers_is_every_harmonic():
    offsets = 2 * np.pi * (Task.parse("C11").table[..., None] - np.arange(11)) / 11
    logits = as_json(inspect({"logits": 3 * np.cos(2 * offsets) + 4 * np.cos(5 * offsets)}, task="a+b"))[
        "logits"
    ]
    assert [(harmonic["name"], round(harmonic["similarity"], 5)) for harmonic in logits["harmonics"][:2]] == [
        ("5", 0.8),
        ("2", 0.6),
    ]
    lookup = inspect({"logits": np.eye(24)[Task.parse("S4").table]}, task="S4")
    assert np.square(lookup.logit_similarity.values) == pytest.approx(np.array([1, 4, 9, 9]) / 23)


@pytest.mark.parametrize(("stride", "form"), [(1, "disc"), (7, "torus")])
def test_multiplication_shows_its_discs_and_tori_in_the_discrete_logarithm(stride, form):
    pre, powers = np.zeros((23, 23, 30)), [pow(5, k, 23) for k in range(22)]
    pre[np.ix_(powers, powers)] = simple_neurons(22, 3, PHASES, stride * PHASES)
    (cluster,) = as_json(inspect(pre, task="a*b"))["layers"][0]["clusters"]
    assert (cluster["frequency"], cluster["form"], cluster["shape"]) == (3, form, form)
    assert inspect(pre, task="a+b").verdict == "none"


def test_a_dihedral_network_shows_its_discs_along_the_rotations():
    pre = np.tile(simple_neurons(13, 2, PHASES, PHASES), (2, 2, 1))
    task, old = shuffled(Task.parse("D13"))
    inspection = inspect(pre[np.ix_(old, old)], task=task)
    (cluster,) = as_json(inspection)["layers"][0]["clusters"]
    assert (cluster["harmonic"][0], cluster["frequency"], cluster["form"], inspection.verdict) == (
        "2",
        None,
        "disc",
        "disc",
    )


def coset_neurons():
    """In S4, whether a sends i to j plus whether b does: constant on the cosets of a subgroup of order 6."""
    images = np.array([[*map(int, g)] for g in Task.parse("S4").elements])
    sends = (images[..., None] == range(4)).reshape(24, 16) - 0.25
    return sends[:, None] + sends[None]


def test_both_accounts_are_measured_on_one_network(tmp_path):
    inspection = inspect({"pre": coset_neurons(), "logits": character_logits("S4")}, task="S4")
    described = as_json(inspection)
    (cluster,) = described["layers"][0]["clusters"]
    assert (cluster["harmonic"], cluster["neurons"], cluster["form"], cluster["shape"]) == (
        "3a",
        16,
        "none",
        None,
    )
    assert inspection.neuron_purity.values == pytest.approx(1)
    assert (described["cosets"]["concentration"], described["cosets"]["subgroup_orders"]) == (0, {"6": 32})
    assert described["cosets"]["shuffled"] > 1
    assert "these harmonics of S4 are not" in described["verdict"]["because"]
    assert "3a (1.00)" in summary(inspection)
    assert {"cosets.png", "logit_harmonics.png"} < {
        path.name for path in arithmoscope.write_page(inspection, tmp_path).parent.iterdir()
    }


def test_a_function_in_one_representation_need_not_be_constant_on_cosets():
    table, rng = Task.parse("S4").table, np.random.default_rng(0)
    pure = coset_neurons()[:, 0] @ rng.normal(size=(16, 50))
    subgroups = proper_subgroups(table)
    assert np.median(best_cosets(pure, table, subgroups)[0]) > 0.5
    assert np.isnan(best_cosets(np.ones((24, 1)), table, subgroups)[0]).all()


def test_a_table_without_harmonics_says_so_and_gets_the_rest(tmp_path):
    task, rng = Task.parse("a^2+a*b+b^2 mod 11"), np.random.default_rng(0)
    inspection = inspect(
        {"pre": rng.normal(size=(11, 20))[task.table], "logits": np.eye(11)[task.table]}, task=task
    )
    described = json.loads(json.dumps(as_json(inspection), allow_nan=False))
    assert (described["accuracy"], described["logits"], described["verdict"]["form"]) == (1, None, "none")
    assert described["layers"][0]["function_of"]["answer"] == pytest.approx(1)
    assert "has no harmonics" in summary(inspection)
    assert arithmoscope.write_page(inspection, tmp_path).exists()


def test_the_command_takes_a_table_from_a_file(tmp_path):
    task, old = shuffled(Task.parse("Q8"))
    np.savetxt(tmp_path / "mine.csv", task.table, "%d", ",")
    np.save(tmp_path / "logits.npy", character_logits("Q8")[np.ix_(old, old, old)])
    done = CliRunner().invoke(
        app, ["inspect", str(tmp_path / "logits.npy"), "--task", str(tmp_path / "mine.csv"), "--json"]
    )
    described = json.loads(done.stdout)
    assert (described["task"], described["accuracy"]) == (
        {"name": "mine.csv", "order": 8, "source": "given"},
        1,
    )


def test_cka_is_one_for_a_rotation_and_nothing_for_another_frequency_or_wide_noise():
    rng = np.random.default_rng(0)
    disc, other = (simple_neurons(23, f, PHASES, PHASES) for f in (3, 5))
    layers = [disc @ np.linalg.qr(rng.normal(size=(30, 30)))[0], other, np.dstack([disc, other])]
    assert cka(record(disc), record(layers)).values[0] == pytest.approx([1, 0, 0.5**0.5], abs=0.01)
    noise = [Recording(Task.parse("C13"), [rng.normal(size=(13, 13, 2000))]) for _ in range(2)]
    assert abs(cka(*noise).item()) < 0.03
