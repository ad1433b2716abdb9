"""The one type that every instrument reads, and the task that it carries."""

import json
import subprocess
import sys
from dataclasses import asdict

import numpy as np
import pytest
import xarray as xr
from planted_networks import planted
from typer.testing import CliRunner

import arithmoscope
from arithmoscope import Recording, Task, UserError, record
from arithmoscope.cli.main import app
from arithmoscope.measures.planted import clock_neurons, simple_neurons
from arithmoscope.modular.models.file_kinds import NETWORK
from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.modular.settings.training import TrainingSettings
from arithmoscope.modular.training.checkpoints import train_seeds
from arithmoscope.monitor import Monitor
from arithmoscope.store.provenance import Provenance
from arithmoscope.store.weights import write_network

N, PHASES = 13, np.linspace(0, 2 * np.pi, 24, endpoint=False)
TASK = Task.parse("a+b", N)
ADDS = {
    "pre": [simple_neurons(N, 2, PHASES, PHASES), clock_neurons(N, 2, PHASES)],
    "logits": clock_neurons(N, 1, -2 * np.pi * np.arange(N) / N) * (2 + np.cos(np.arange(N)))[:, None, None],
}
NEGATED = -np.arange(N) % N
SUBTRACTS = {"pre": [layer[:, NEGATED] for layer in ADDS["pre"]], "logits": ADDS["logits"][:, NEGATED]}


def test_a_network_that_subtracts_measures_as_its_twin_that_adds():
    adds, subtracts = arithmoscope.inspect(ADDS), arithmoscope.inspect(SUBTRACTS, task="a-b")
    assert (subtracts.accuracy, subtracts.task, subtracts.warnings) == (1, "a-b mod 13", "")
    assert subtracts.explained.sel(frequency=2, basis="disc", stage="layer 1") == pytest.approx(1)
    assert subtracts.explained.sel(frequency=2, basis="clock", stage="layer 2") == pytest.approx(1)
    xr.testing.assert_allclose(subtracts.drop_vars("raw_phase"), adds.drop_vars("raw_phase"))
    np.testing.assert_array_equal(subtracts.raw_phase.sel(operand="b"), -adds.raw_phase.sel(operand="b") % N)


@pytest.mark.parametrize(("arrays", "task"), [(ADDS, "a-b"), (SUBTRACTS, "a+b")])
def test_under_the_wrong_task_it_fails_and_has_no_clock(arrays, task):
    inspection = arithmoscope.inspect(arrays | {"logits": arrays["logits"].reshape(N * N, N)}, task=task)
    assert inspection.warnings.startswith("This model does not solve the task")
    assert inspection.explained.sel(frequency=2, basis="clock", stage="layer 2") == pytest.approx(0, abs=1e-6)


def test_a_cube_of_logits_that_could_add_or_subtract_says_so_until_the_task_is_given():
    cube = np.eye(N)[Task.parse("a-b", N).table]
    assert "those of a+b mod 13. `task` settles it" in record(ADDS["pre"][0], logits=cube).warnings[0]
    for task, logits in (("a-b", cube), ("a+b", cube), (None, np.eye(N)[TASK.table])):
        recording = record(ADDS["pre"][0], logits=logits, task=task)
        assert (recording.task.accuracy(recording.logits), recording.warnings) == (1, ())


def test_what_a_recording_lacks_may_be_none_and_its_arrays_may_be_lists():
    recording = Recording(TASK, pre=None, post=None, logits=np.eye(N)[TASK.table].tolist())
    assert arithmoscope.inspect(recording).accuracy == 1


def test_the_command_takes_the_task(tmp_path):
    np.savez(path := tmp_path / "saved.npz", pre=SUBTRACTS["pre"][0], logits=SUBTRACTS["logits"])
    done = CliRunner().invoke(app, ["inspect", str(path), "--task", "a-b", "--json"], catch_exceptions=False)
    answer = json.loads(done.stdout)
    assert (answer["accuracy"], answer["task"]) == (1, {"name": "a-b mod 13", "order": N, "source": "given"})


def test_our_checkpoint_brings_its_task_its_split_and_its_step(tmp_path):
    model = ModelSettings("mlp_add", modulus=7, embedding_width=16, hidden_width=64, table_per_operand=True)
    training = TrainingSettings(2e-2, 0, batch_size=11, max_epochs=80, early_stop=False, task="a-b")
    settings = {"seed": 3, "model": asdict(model), "training": asdict(training)}
    path = tmp_path / "seed_3.safetensors"
    (trained,) = train_seeds([settings], {}, None, Monitor())
    write_network(path, Provenance(settings=settings), NETWORK, trained)
    recording = record(path)
    assert (recording.task.name, recording.step, len(recording.split.train)) == ("a-b mod 7", 80 * 4, 44)
    right = (recording.logits.argmax(axis=-1) == recording.task.table).ravel()
    assert right[recording.split.train].all()
    assert record(path, task="a+b").task.name == "a+b mod 7"
    assert record(path, task="a-b").split.test.tolist() == recording.split.test.tolist()


def test_a_recording_measures_as_the_network_that_it_is_of():
    network = planted("mlp_add")
    recording = record(network)
    assert all(
        isinstance(x, np.ndarray) for x in (*recording.pre, recording.readout, recording.gradient_cosines)
    )
    xr.testing.assert_equal(arithmoscope.inspect(recording), arithmoscope.inspect(network, causal=False))
    assert record(network, gradients=False).gradient_cosines is None


def test_arrays_are_recorded_measured_and_drawn_without_jax_or_pytorch(tmp_path):
    np.savez(tmp_path / "saved.npz", pre=ADDS["pre"][0])
    script = (
        "import sys; from arithmoscope import inspect, record, write_page;"
        "write_page(inspect(record('saved.npz')), 'look'); print({'jax', 'torch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True) == "set()\n"


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"pre": np.ones((N, N, 4))}, "pre must be a list of layers"),
        ({"pre": [np.ones((N, N - 1, 4))]}, r"one has shape \(13, 12, 4\)"),
        ({"pre": [np.ones((N, N, 4))], "post": [np.ones((N, N, 5))]}, "post must have the shapes of pre"),
        ({"pre": [np.ones((N, N, 4))], "readout": np.ones((N, 4))}, r"readout must have shape \(4, 13\)"),
        *(({"logits": np.ones(shape)}, "logits must have shape") for shape in [(N, N), (N, 4, N), (N, N, 4)]),
    ],
)
def test_arrays_of_other_shapes_are_refused(arrays, message):
    with pytest.raises(UserError, match=message):
        Recording(TASK, **arrays)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (ADDS, {"task": "a+b mod 11", "modulus": 13}, "modulus=13 is given, and that of the task is 11"),
        (ADDS, {"task": 13}, "must be a Task or a formula"),
        (Recording(TASK, ADDS["pre"]), {"task": "a-b mod 11"}, "the model's modulus is 13"),
        (Recording(TASK, ADDS["pre"]), {"position": 0}, "`position` does not apply"),
        (Recording(TASK, [np.full((N, N, 4), np.nan)]), {}, "holds NaN"),
        (Recording(TASK, ADDS["pre"], readout=np.full((24, N), np.nan)), {}, "holds NaN"),
        (Recording(TASK), {}, "has neither pre-activations nor logits"),
    ],
)
def test_what_does_not_fit_the_source_is_refused(source, options, message):
    with pytest.raises(UserError, match=message):
        record(source, **options)


@pytest.mark.parametrize("task", [None, "a*b", "a*b mod 7"])
@pytest.mark.parametrize(("name", "kind"), [("tokens", float), ("toks", int)])
def test_a_product_may_be_saved_without_zero(task, name, kind):
    pairs = np.random.default_rng(0).permutation(np.indices((6, 6)).reshape(2, -1).T + 1)
    recording = record({name: pairs.astype(kind), "logits": np.eye(7)[pairs.prod(axis=1) % 7]}, task=task)
    assert (recording.task.name, recording.task.accuracy(recording.logits)) == ("a*b mod 7, without 0", 1)
    assert recording.task.harmonics.cyclic
