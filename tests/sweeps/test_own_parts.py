"""A user's own optimiser, architecture and loop, from Python and in real sweeps."""

import re

import numpy as np
import pytest
import xarray as xr
import yaml
from checkout import QUICK_COMPILING
from commands import call, would_run
from manual import block, blocks

import arithmoscope
from arithmoscope import UserError

# It knows its training pairs from step 10, and all pairs from step `late`.
LOOP = """import numpy as np

def train(settings, seed, recorder):
    n = settings["modulus"]
    seen = np.random.default_rng(seed).random(n * n) < 0.5
    right = np.eye(n)[recorder.task.table.ravel()]
    angle = 2 * np.pi * 2 * np.arange(n)[:, None] / n + np.linspace(0, 6, 20)
    pre = np.cos(angle)[:, None] + np.cos(angle)[None]
    for step in (0, 10, 20, 30):
        known = (seen & (step >= 10)) | (step >= settings["late"])
        logits = np.where(known[:, None], right, np.roll(right, 1, axis=1))
        if settings["late"] < 0 < step:
            logits = logits * np.nan
        recorder(step, {"pre": pre, "logits": logits}, train=seen if settings.get("split", True) else None)
"""


@pytest.fixture
def loop():
    names = {}
    exec(LOOP, names)
    return names["train"]


def test_a_loops_curves_are_what_its_recorder_saw(loop):
    run = arithmoscope.train("a+b mod 7", train=loop, late=20)
    assert run.curves.train_accuracy.values.tolist() == [0, 1, 1, 1]
    assert run.curves.test_accuracy.values.tolist() == [0, 0, 1, 1]
    assert float(arithmoscope.track(run).generalised) == 20


def test_a_loop_is_scored_on_the_labels_that_it_says_it_trained_on():
    def memorise(settings, seed, recorder):
        labels = recorder.task.table.ravel().copy()
        labels[:5] = (labels[:5] + 1) % 7
        recorder(0, {"logits": np.eye(7)[labels]}, train=np.arange(20), labels=labels)

    curves = arithmoscope.train("a+b mod 7", train=memorise).curves
    assert (curves.train_accuracy.item(), curves.accuracy.item()) == (1, pytest.approx(44 / 49))


@pytest.mark.parametrize(
    ("function", "said"),
    [
        (lambda settings, seed, recorder: None, "never called recorder"),
        (lambda settings: None, "seed"),
        (
            lambda settings, seed, recorder: [recorder(s, {"logits": np.ones((49, 7))}) for s in (5, 1)],
            "upward",
        ),
    ],
)
def test_a_loop_that_cannot_be_measured_is_told_why(function, said):
    with pytest.raises(UserError, match=said):
        arithmoscope.train("a+b mod 7", train=function)


def test_the_manuals_examples_train(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(block("training.md", "python", "label_noise"), {})
    (tmp_path / "lion.py").write_text(block("training.md", "python", "# lion.py"))
    options = {"optimiser": "lion.py:make", "optimiser_options": {"memory": 0.98}}
    losses = arithmoscope.train("a+b mod 23", "gromov", steps=50, **options).curves.train_loss
    assert losses[-1] < losses[0]


def test_the_manuals_pytorch_loop_generalises():
    pytest.importorskip("torch")
    names = {}
    exec(block("training.md", "python", "# loop.py"), names)
    curves = arithmoscope.train("a+b mod 23", train=names["train"], decay=1).curves
    assert curves.test_accuracy[0] < 0.2 < 0.9 < curves.test_accuracy[-1]


@pytest.mark.slow
def test_sweeps_of_a_loop_an_optimiser_and_an_architecture(tmp_path, monkeypatch):
    monkeypatch.setenv("XLA_FLAGS", QUICK_COMPILING["XLA_FLAGS"])
    for name in ("lion", "product"):
        (tmp_path / f"{name}.py").write_text(block("training.md", "python", f"# {name}.py"))
    sweeps = {}
    for text in blocks("training.md", "yaml"):
        sweeps |= yaml.safe_load(text)["sweeps"]
    parts = {"optimiser": "lion.py:make", "steps": 20, "hidden_width": 8, "embedding_width": 8}
    product = sweeps["product"] | {"seeds": 1, "set": sweeps["product"]["set"] | parts}
    cases = {"late": {"late": 30}, "diverges": {"late": -1}, "whole": {"late": 20, "split": False}}
    own = {"task": "a+b mod 7", "train": "loop.py:train", "seeds": 1, "cases": cases}
    config = {"scale": "smoke", "sweeps": sweeps | {"product": product, "own": own}}
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(config, sort_keys=False))

    (tmp_path / "loop.py").write_text(LOOP.replace('"modulus"', '"modulo"'))
    failed = call(tmp_path, "arithmoscope run sweep_own", check=False)
    assert re.search(r"loop\.py.*line 4.*KeyError", failed, re.DOTALL)
    assert "fault in the code" not in failed
    (tmp_path / "loop.py").write_text(LOOP)
    call(tmp_path, "arithmoscope run sweep_own sweep_product")

    results = tmp_path / "results/smoke"
    found = xr.load_dataset(results / "datasets/sweeps/own.nc").isel(seed=0)
    assert found.outcome.to_series().to_dict() == {
        "late": "generalised",
        "diverges": "diverged",
        "whole": "solved",
    }
    late = found.sel(case="late")
    assert (late.steps_to_memorise, late.steps_to_generalise, late.verdict) == (10, 30, "disc")
    checkpoint = results / f"checkpoints/modular/{late.network.item()}.safetensors"
    assert arithmoscope.inspect(checkpoint).test_accuracy == 1
    assert "its training were our own" in " ".join(call(tmp_path, "arithmoscope export own").split())

    losses = xr.load_dataset(results / "datasets/sweeps/product.nc").train_loss.isel(seed=0, step=-1)
    assert abs(losses[0] - losses[1]) > 0
    methods = " ".join(call(tmp_path, "arithmoscope export product").split())
    assert "architecture Product was our own" in methods
    assert "by an optimiser of our own" in methods
    (tmp_path / "lion.py").write_text((tmp_path / "lion.py").read_text().replace("0.99", "0.9"))
    assert would_run(tmp_path, "sweep_own sweep_product").count("train_modular") == 2
