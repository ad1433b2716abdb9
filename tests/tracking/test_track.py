"""Runs that are known by construction: noise, then memory, then a circuit."""

import json
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from manual import block
from typer.testing import CliRunner

import arithmoscope
from arithmoscope.cli.main import app
from arithmoscope.errors import UserError
from arithmoscope.inspection.tracking.file_names import steps_in_names

N = 23
A, B = np.indices((N, N))
TRAINED = np.random.default_rng(0).random((N, N)) < 0.5


def planted(memory=0, circuit=0, wrong=0, neurons=40):
    """`wrong` is the weight of false answers on the test pairs, which hide a circuit for a while."""
    rng = np.random.default_rng(1)
    waves = sum(np.cos(2 * np.pi * k * ((A + B)[..., None] - np.arange(N)) / N) for k in (3, 7, 10))
    remembered = np.eye(N)[np.where(TRAINED, (A + B) % N, rng.integers(N, size=(N, N)))]
    logits = rng.normal(size=(N, N, N)) / 10 + circuit * waves
    logits += remembered * np.where(TRAINED, memory, wrong)[..., None]
    disc = sum(np.cos(2 * np.pi * (3 * x[..., None] / N + np.arange(neurons) / neurons)) for x in (A, B))
    return {"pre": circuit * disc + rng.normal(size=disc.shape) / 10, "logits": logits}


SERIES = {
    0: {},
    50: {},
    100: {"memory": 20},
    900: {"memory": 20, "circuit": 4, "wrong": 30},
    1000: {"circuit": 4},
    2000: {"circuit": 4},
}
EVENTS = {"memorised": 100, "circuit_formed": 900, "generalised": 1000}


def save(folder, name="epoch_{}.npz", series=SERIES, **more):
    for step, weights in series.items():
        (folder / name.format(step)).parent.mkdir(exist_ok=True)
        np.savez(folder / name.format(step), **planted(**weights), **more)


def test_a_planted_series_gives_its_planted_events(tmp_path):
    save(tmp_path, train_mask=TRAINED)
    (tmp_path / "epoch_70.npz").write_bytes(b"PK cut short")
    done = CliRunner().invoke(app, ["track", str(tmp_path), "--json", "--out", str(tmp_path / "look")])
    described = json.loads(done.stdout)
    assert (described["steps"], described["events"]) == ([*SERIES], EVENTS)
    assert [checkpoint["verdict"]["form"] for checkpoint in described["checkpoints"]] == ["none"] * 3 + [
        "disc"
    ] * 3
    restricted, excluded = (
        [checkpoint["progress"][name] for checkpoint in described["checkpoints"]]
        for name in ("restricted_loss", "excluded_loss")
    )
    assert restricted[0] == pytest.approx(np.log(N), abs=0.05)
    assert restricted[3] < restricted[0] / 10
    assert excluded[2] < 0.01
    assert excluded[-1] == pytest.approx(np.log(N), abs=0.05)
    warnings = "\n".join(described["warnings"])
    assert "Passed over epoch_70.npz" in warnings
    assert "from step 1,000 to 2,000, are identical" in warnings
    assert "circuit formed" in (tmp_path / "look/index.html").read_text()


@pytest.mark.parametrize(
    ("last", "memorised"), [({}, None), ({"memory": 20}, 1), ({"memory": 200, "wrong": 5}, 1)]
)
def test_noise_and_memory_are_no_circuit(last, memorised):
    run = arithmoscope.track({0: planted(), 1: planted(**last), 2: planted(**last)}, train=TRAINED)
    assert arithmoscope.as_json(run)["events"] == {
        "memorised": memorised,
        "generalised": None,
        "circuit_formed": None,
    }


@pytest.mark.parametrize(
    "split",
    [
        {"train_indices": np.flatnonzero(TRAINED)},
        {"test_idx": np.flatnonzero(~TRAINED)},
        {"train_pairs": np.argwhere(TRAINED)},
        {"train_tokens": np.insert(np.argwhere(TRAINED) + 2, [1, 2], [1, 0], axis=1).T},
        {
            "val_idx": np.flatnonzero(~TRAINED)[:99],
            "test_idx": np.flatnonzero(~TRAINED)[99:],
            "train_data": np.ones(3),
        },
    ],
)
def test_the_split_in_each_form(split, tmp_path):
    save(tmp_path, "checkpoint-{}/model.npz")
    np.savez(tmp_path / "split.npz", **split)
    run = arithmoscope.track(tmp_path)
    assert arithmoscope.as_json(run)["events"] == EVENTS
    assert run.train_accuracy.sel(step=100) == 1 > 10 * run.test_accuracy.sel(step=100)


def test_without_a_split_it_says_what_cannot_be_given(tmp_path):
    save(tmp_path, "epoch=3-step={}.npz")
    run = arithmoscope.track(tmp_path)
    assert arithmoscope.as_json(run)["events"] == {
        "memorised": None,
        "generalised": None,
        "circuit_formed": 900,
    }
    assert "Without the split" in arithmoscope.summary(run)
    assert "cannot be told" in arithmoscope.summary(run)


@pytest.mark.parametrize(
    "steps",
    [
        {"epoch_50": 50, "mod7_final": None},
        {"epoch=3-step=900-v1": 900},
        {"p113_0040": 40, "p113_0900": 900},
        {"iter_10_000": 10000, "step_1.5k": 1500, "step_1e4": 10000},
        {"1000steps_p113": 1000},
        {"ckpt_100_loss1.93": 100, "ckpt_200_loss0.45": 200, "best": None},
        {"model_0_seed0_lr1e-3": 0, "model_100_seed0_lr1e-3": 100},
        {"epoch_1_113": 1, "epoch_50_113": 50},
        {"step_500k": 500_000, "step_1.5M": 1_500_000},
        {"run1_100": None, "run2_200": None},
    ],
)
def test_the_steps_in_names(steps):
    assert steps_in_names([*steps]) == [*steps.values()]


def test_an_optimisers_files_are_passed_over_and_a_split_may_be_saved_only_at_the_start(tmp_path):
    save(tmp_path, "model_{}.npz")
    save(tmp_path, "model_{}.npz", {0: {}}, train_mask=TRAINED)
    np.savez(tmp_path / "optimizer_100.npz", moments=np.ones((3, 3)))
    described = arithmoscope.as_json(arithmoscope.track(tmp_path))
    assert described["events"] == EVENTS
    assert all("are identical" in warning for warning in described["warnings"])


def test_a_mask_in_its_own_file_follows_the_checkpoints_shuffled_rows(tmp_path):
    rows = np.random.default_rng(0).permutation(N * N)
    for step, weights in SERIES.items():
        arrays = {name: x.reshape(N * N, -1)[rows] for name, x in planted(**weights).items()}
        np.savez(tmp_path / f"step_{step}.npz", **arrays, tokens=np.c_[A.ravel(), B.ravel()][rows])
    np.save(tmp_path / "train_mask.npy", TRAINED.ravel()[rows])
    assert arithmoscope.as_json(arithmoscope.track(tmp_path))["events"] == EVENTS


def test_a_recorder_keeps_gradient_cosines():
    recorder = arithmoscope.Recorder(task="a+b mod 23", gradients=True)
    recorder(0, replace(arithmoscope.record(planted()), gradient_cosines=np.full((N, N, N), 0.25)))
    assert arithmoscope.track(recorder).gradient_symmetricity.item() == pytest.approx(0.25)


def test_a_recorder_outlives_a_model_that_diverges():
    recorder = arithmoscope.Recorder(task="a+b mod 23")
    recorder(0, planted())
    with pytest.warns(UserWarning, match="step 1.*NaN"):
        recorder(1, planted(memory=np.nan))
    assert "Passed over step 1" in arithmoscope.track(recorder).warnings


def test_two_runs_in_one_folder_are_refused(tmp_path):
    with pytest.raises(UserError, match="Found no checkpoint"):
        arithmoscope.track(tmp_path)
    for seed in "12":
        save(tmp_path, f"seed{seed}_step_{{}}.npz", {5: {}})
    with pytest.raises(UserError, match="both of step 5"):
        arithmoscope.track(tmp_path)


def test_memory_does_not_grow_with_the_checkpoints():
    def peak(count):
        recorder = arithmoscope.Recorder(task="a+b mod 23")
        for step in range(count):
            recorder(step, planted(neurons=1000))
        tracemalloc.start()
        arithmoscope.track(recorder, smallest=1000)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(10) < 1.2 * peak(2)


def test_our_own_training_is_tracked():
    trained = arithmoscope.train(
        "a+b mod 7", "chughtai", steps=20, checkpoints=2, hidden_width=8, embedding_width=8
    )
    run = arithmoscope.track(trained)
    assert run.step.values.tolist() == [0, 10, 20]
    assert run.train_loss[-1] < run.train_loss[0]


@pytest.mark.xdist_group("tracking tutorial")
def test_the_tutorial_adds_five_lines_and_finds_a_circuit(tmp_path, monkeypatch):
    pytest.importorskip("torch", reason="run `make .venv/frameworks-ready`")
    monkeypatch.chdir(tmp_path)
    code, names = block("tracking.md", "python", "optimiser.step"), {}
    added = [line for line in code.splitlines() if line.endswith("# added")]
    assert len(added) <= 5
    assert not any("arithmoscope" in line or "recorder" in line for line in {*code.splitlines()} - {*added})
    exec(code, names)
    run = names["run"]
    assert run.memorised < run.circuit_formed <= run.generalised
    assert (tmp_path / "circuit/curves.png").exists()
