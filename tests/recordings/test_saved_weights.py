"""State dicts that PyTorch and TransformerLens saved, run without them and compared with the live models."""

import argparse
import json
import subprocess
import sys

import numpy as np
import pytest

import arithmoscope
from arithmoscope.errors import UserError

torch = pytest.importorskip("torch", reason="run `make .venv/frameworks-ready`")
from safetensors.torch import save_file  # noqa: E402
from torch_models import MLP, Nanda, lens  # noqa: E402

N = 11


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def check_same(saved, live):
    assert (saved.readout is None) == (live.readout is None)
    names = ["pre", "post", "logits", "embeddings", "gradient_cosines"]
    if live.readout is not None:
        names.append("readout")
    for name in names:
        np.testing.assert_allclose(getattr(saved, name), getattr(live, name), atol=2e-3, err_msg=name)


def prefixed(model, prefix):
    return {prefix + name: tensor for name, tensor in model.state_dict().items()}


@pytest.mark.parametrize(
    ("make", "activation"),
    [
        (Nanda, None),
        (lens, None),
        (lambda n: lens(n, n_layers=2, act_fn="gelu", normalization_type="LN"), "gelu"),
        (lambda n: lens(n, act_fn="silu", normalization_type="RMS"), "silu"),
    ],
)
def test_weights_give_what_the_live_model_does(make, activation, tmp_path):
    model = make(N)
    torch.save(model.state_dict(), tmp_path / "model.pth")
    live = arithmoscope.record(model, modulus=N)
    check_same(arithmoscope.record(tmp_path / "model.pth", modulus=N, activation=activation), live)
    check_same(arithmoscope.record(model.state_dict(), modulus=N, activation=activation), live)


@pytest.mark.parametrize(
    ("name", "key", "prefix"),
    [
        ("a.ckpt", "state_dict", "model."),
        ("a.pt", "model", "module."),
        ("a.pt", "ema", "module._orig_mod."),
        ("a.safetensors", None, "_orig_mod."),
    ],
)
def test_files_and_prefixes(name, key, prefix, tmp_path):
    model = Nanda(N)
    if key:
        torch.save({key: prefixed(model, prefix), "global_step": 900}, tmp_path / name)
    else:
        save_file(prefixed(model, prefix), tmp_path / name)
    recording = arithmoscope.record(tmp_path / name, modulus=N)
    check_same(recording, arithmoscope.record(model, modulus=N))
    assert recording.step == (900 if key else None)


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def test_a_run_file_is_read_without_pytorch_and_none_of_its_code_runs(tmp_path):
    model = Nanda(N)
    optimiser = torch.optim.AdamW(model.parameters())
    sum(weight.sum() for weight in model.parameters()).backward()
    optimiser.step()
    run = {
        "config": argparse.Namespace(p=N, trap=Trap(tmp_path / "ran")),
        "optimizer": optimiser.state_dict(),
        "train_losses": [0.5] * 120_000,
        "test_losses": [*np.ones(1000)],
        "state_dicts": [Nanda(N).state_dict()],
        "model": model.state_dict(),
        "train_indices": torch.arange(40),
    }
    torch.save(run, tmp_path / "run.pth")
    script = (
        "import arithmoscope as a, json, sys; described = a.as_json(a.inspect(sys.argv[1], modulus=11)); "
        "assert 'torch' not in sys.modules; print(json.dumps(described))"
    )
    described = json.loads(subprocess.check_output([sys.executable, "-c", script, tmp_path / "run.pth"]))
    live = arithmoscope.as_json(arithmoscope.inspect(model, modulus=N, train=np.arange(40)))
    assert described["progress"]["train_accuracy"] == live["progress"]["train_accuracy"] is not None
    assert described["gradient_symmetricity"] == pytest.approx(live["gradient_symmetricity"], abs=1e-4)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: MLP(N, torch.relu), "neither Nanda's nor TransformerLens's naming"),
        (lambda: lens(N, use_qk_norm=True), "has no place for: blocks.0.attn.q_norm.w"),
        (lambda: lens(N, n_key_value_heads=1), "has no tensor blocks.0.attn.W_K"),
    ],
)
def test_other_weights_are_shown_how_to_be_recorded_live(make, message, tmp_path):
    torch.save(make().state_dict(), tmp_path / "model.pt")
    with pytest.raises(UserError, match=f"(?s){message}.*load_state_dict.*arithmoscope.inspect"):
        arithmoscope.record(tmp_path / "model.pt")


def test_a_run_file_of_many_checkpoints_is_tracked(tmp_path):
    models = [lens(N) for _ in range(3)]
    run = {"checkpoints": [model.state_dict() for model in models], "checkpoint_epochs": [99, 199, 299]}
    torch.save(run | {"train_indices": torch.arange(60), "config": models[0].cfg}, tmp_path / "run.pth")
    described = arithmoscope.as_json(arithmoscope.track(tmp_path / "run.pth", task="a+b mod 11"))
    assert described["steps"] == [99, 199, 299]
    for model, checkpoint in zip(models, described["checkpoints"], strict=True):
        right = (
            arithmoscope.record(model, modulus=N).logits.argmax(-1)
            == arithmoscope.Task.parse("a+b mod 11").table
        )
        assert checkpoint["progress"]["train_accuracy"] == right.ravel()[:60].mean()


@pytest.mark.parametrize(
    "wrap",
    [
        lambda by_step: by_step,
        lambda by_step: {"checkpoints": {step: {"model": weights} for step, weights in by_step.items()}},
    ],
)
def test_checkpoints_that_are_keyed_by_step(wrap, tmp_path):
    first, last = Nanda(N), Nanda(N)
    torch.save(wrap({100: last.state_dict(), 0: first.state_dict()}), tmp_path / "run.pt")
    check_same(arithmoscope.record(tmp_path / "run.pt", modulus=N), arithmoscope.record(last))
    assert arithmoscope.track(tmp_path / "run.pt", modulus=N).step.values.tolist() == [0, 100]
