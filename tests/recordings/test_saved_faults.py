"""Files and tasks that could be misread without a word."""

import itertools

import numpy as np
import pytest
from safetensors.numpy import save_file
from typer.testing import CliRunner

import arithmoscope
from arithmoscope import Task, UserError, inspect, record
from arithmoscope.cli.main import app
from arithmoscope.measures.planted import simple_neurons
from arithmoscope.store.migrations import upgrade_settings
from arithmoscope.tasks.recognition import known_tasks

N = 11
PHASES = np.linspace(0, 2 * np.pi, 20, endpoint=False)
DISC = simple_neurons(N, 2, PHASES, PHASES).astype(np.float32)
DIVISION = Task.parse("a/b", N)


@pytest.fixture
def torch():
    return pytest.importorskip("torch", reason="run `make .venv/frameworks-ready`")


def test_layers_whose_order_the_file_lost_are_asked_for_as_the_caller_writes_options(tmp_path):
    save_file({"input_pre": DISC, "hidden_pre": DISC[..., :6].copy()}, path := tmp_path / "x.safetensors")
    with pytest.raises(UserError, match="List them in `layers`"):
        record(path)
    assert "List them in --layers" in str(CliRunner().invoke(app, ["inspect", str(path)]).exception)
    assert [layer.shape[-1] for layer in record(path, layers=["input_pre", "hidden_pre"]).pre] == [20, 6]


@pytest.mark.parametrize("suffix", ["pt", "safetensors"])
@pytest.mark.parametrize("kind", ["float8_e4m3fn", "float8_e5m2"])
def test_float8_is_read(torch, tmp_path, suffix, kind):
    from safetensors.torch import save_file

    small = torch.tensor(DISC).to(getattr(torch, kind))
    (torch.save if suffix == "pt" else save_file)({"pre": small}, tmp_path / f"x.{suffix}")
    np.testing.assert_array_equal(record(tmp_path / f"x.{suffix}").pre[0], small.float())


def test_a_file_without_checksums_and_a_tensor_with_an_attribute_are_read(torch, tmp_path):
    noted = torch.tensor(DISC)
    noted.note = "anything"
    torch.serialization.set_crc32_options(False)
    try:
        torch.save({"pre": noted}, tmp_path / "x.pt")
    finally:
        torch.serialization.set_crc32_options(True)
    np.testing.assert_array_equal(record(tmp_path / "x.pt").pre[0], DISC)


@pytest.mark.parametrize("spoil", [lambda x: x.to_sparse(), lambda x: x * 1j])
@pytest.mark.parametrize("name", ["pre_", "hidden_"])
def test_a_layer_that_cannot_be_read_is_not_dropped(torch, tmp_path, spoil, name):
    torch.save({f"{name}0": spoil(torch.tensor(DISC)), f"{name}1": torch.tensor(DISC)}, tmp_path / "x.pt")
    with pytest.raises(UserError, match=f"{name}0 is a torch"):
        record(tmp_path / "x.pt")


def test_one_of_several_state_dicts_is_never_picked_in_silence(torch):
    from torch_models import Nanda

    first, second = Nanda(N), Nanda(N)
    expected = record(second, modulus=N, gradients=False).logits
    nested = {"init_state": first.state_dict(), "final_state": second.state_dict()}
    flat = {f"{name}.{key}": tensor for name, weights in nested.items() for key, tensor in weights.items()}
    for content in (nested, flat):
        with pytest.raises(UserError, match="weights='init_state' or weights='final_state'"):
            record(content)
        recording = record(content, weights="final_state", modulus=N, gradients=False)
        np.testing.assert_allclose(recording.logits, expected, atol=1e-4)
        assert "init_state" in recording.notes[0]
    assert (
        "not of ema"
        in record(
            {"ema": first.state_dict(), "model": second.state_dict()}, modulus=N, gradients=False
        ).notes[0]
    )


@pytest.mark.parametrize("saved", ["whole", "with tokens", "bare"])
def test_division_is_not_scored_where_b_is_zero(saved):
    logits = np.eye(N)[np.where(DIVISION.defined, DIVISION.table, 5)]
    pairs = np.random.default_rng(0).permutation(np.argwhere(DIVISION.defined))
    arrays = {
        "whole": {"logits": logits.reshape(N * N, N)},
        "with tokens": {"tokens": pairs, "logits": logits[*pairs.T], "train_indices": np.arange(40)},
        "bare": {"logits": logits[DIVISION.defined]},
    }[saved]
    for task in ["a/b"] if saved == "bare" else ["a/b", None]:
        found = inspect(arrays, task=task)
        assert (found.task, found.accuracy, found.warnings) == ("a/b mod 11", 1, "")
    if saved == "with tokens":
        assert [*map(len, record(arrays).split)] == [40, 70]
        with pytest.raises(UserError, match="b = 0 are missing"):
            record(arrays, task="a+b")


def test_training_leaves_out_undefined_pairs_but_a_released_network_keeps_its_split():
    split = arithmoscope.train("a/b mod 11", "chughtai", steps=1, hidden_width=8).task.split
    assert sorted(np.concatenate(split)) == np.flatnonzero(DIVISION.defined).tolist()
    released = upgrade_settings({"training": {"l2_penalty": 0, "task": "a/b mod 11"}})["training"]["task"]
    assert sum(map(len, Task.parse(released).with_split(0.5, 0).split)) == N * N


def test_a_group_is_taken_in_the_order_in_which_the_model_composes_it():
    elements = [*itertools.permutations(range(4))]
    table = np.array([[elements.index(tuple(q[i] for i in p)) for q in elements] for p in elements])
    found = inspect({"logits": np.eye(24)[table.ravel()]}, task="S4")
    assert (found.task, found.accuracy) == ("S4, reversed", 1)
    wrong = inspect({"logits": np.eye(N)[Task.parse("b-a", N).table.ravel()]}, task="a-b")
    assert wrong.accuracy < 0.1
    assert "follow b-a mod 11" in wrong.warnings


@pytest.mark.parametrize("order", [6, 8, 11, 12, 24])
def test_the_name_of_every_task_that_can_be_recognised_is_accepted(order):
    for task in known_tasks(order):
        again = Task.parse(task.name)
        assert (again.name, again.table.tolist()) == (task.name, task.table.tolist())


@pytest.mark.parametrize(
    ("source", "task"),
    [
        (DISC, "a+b+c mod 11"),
        (DISC, "x*y+z"),
        (lambda a, b, c: a, None),
        ({"pre": np.ones((N**3, 5))}, "a+b mod 11"),
        ({"pre": np.ones((N**3, 5)), "tokens": np.indices((N, N, N)).reshape(3, -1).T}, None),
    ],
)
def test_three_operands_are_refused_as_that(source, task):
    with pytest.raises(UserError, match="three operands"):
        record(source, task=task)


@pytest.mark.parametrize("seed", range(6))
def test_noisy_logits_of_a_sum_are_not_read_as_a_difference(seed):
    a, b, c = np.indices((23, 23, 23))
    logits = 2.2 * (c == (a + b) % 23) + np.random.default_rng(seed).normal(size=c.shape)
    assert record({"logits": logits.astype(np.float32)}).task.name == "a+b mod 23"
