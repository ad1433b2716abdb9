"""TransformerLens, live and saved. The last test runs this file again under its other major versions."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import arithmoscope
from arithmoscope import UserError

torch = pytest.importorskip("torch", reason="run `make .venv/frameworks-ready`")
from safetensors.torch import save_file  # noqa: E402
from torch_models import lens, pairs  # noqa: E402

N, TASK = 11, "a+b mod 11"
READ = {"task": TASK, "tokens": "a b =", "gradients": False}
CONFIGS = [
    {},
    {"n_layers": 2, "act_fn": "gelu", "normalization_type": "LNPre"},
    {"act_fn": "gelu_new", "normalization_type": "LN", "attention_dir": "bidirectional", "n_layers": 2},
    {"positional_embedding_type": "shortformer", "normalization_type": "RMS"},
    {"positional_embedding_type": "rotary", "act_fn": "silu", "gated_mlp": True},
    {"attn_only": True, "n_layers": 2, "use_attn_scale": False},
    {
        "parallel_attn_mlp": True,
        "normalization_type": "RMSPre",
        "output_logits_soft_cap": 2.0,
        "attn_scores_soft_cap": 1.0,
    },
]


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def same(actual, expected):
    expected = expected.detach().numpy() if hasattr(expected, "detach") else expected
    np.testing.assert_allclose(actual, np.reshape(expected, np.shape(actual)), atol=2e-4, rtol=1e-3)


@pytest.mark.parametrize("config", CONFIGS, ids=lambda config: " ".join(map(str, config.values())))
def test_a_model_gives_what_the_library_does_live_and_saved_with_its_config(config, tmp_path):
    model = lens(N, **config)
    logits, cache = model.run_with_cache(pairs(N, N))
    torch.save({"model": model.state_dict(), "cfg": model.cfg}, tmp_path / "run.pth")
    for source in (model, tmp_path / "run.pth"):
        recording = arithmoscope.record(source, **READ)
        same(recording.logits, logits[:, -1])
        assert len(recording.pre) == (0 if model.cfg.attn_only else model.cfg.n_layers)
        for depth, pre in enumerate(recording.pre):
            same(pre, cache[f"blocks.{depth}.mlp.hook_pre"][:, -1])


def test_an_edit_does_what_the_same_hook_does():
    model = lens(N, n_layers=2, normalization_type="LN")
    hooks = {
        "embedding b": ("hook_embed", 1),
        "stream 1": ("blocks.0.hook_resid_mid", 2),
        "layer 1": ("blocks.0.mlp.hook_pre", 2),
        "stream 2": ("blocks.0.hook_resid_post", 2),
        "activation 2": ("blocks.1.mlp.hook_post", 2),
    }
    options = {"task": TASK, "tokens": "a b ="}
    wrapped = [
        arithmoscope.wrap(model, **options),
        arithmoscope.wrap(model.state_dict(), config=model.cfg, **options),
    ]
    for site, (name, position) in hooks.items():
        if "mid" in name and not hasattr(
            model, "process_weights_"
        ):  # a bridge's is of the norm's input alone
            continue

        def hook(values, hook, position=position):
            values = values.clone()
            values[:, position] = values[:, position].flip(0) / 2
            return values

        expected = model.run_with_hooks(pairs(N, N), fwd_hooks=[(name, hook)])[:, -1]
        for runnable in wrapped:
            same(runnable.run({site: lambda values: values[::-1, ::-1] / 2}).logits, expected)
    assert wrapped[0].sites == wrapped[1].sites
    assert wrapped[0].sites[2:7] == ("stream 1", "layer 1", "activation 1", "stream 2", "stream 3")


def test_a_config_may_lie_in_a_file_beside_the_weights(tmp_path):
    model = lens(N, act_fn="gelu", normalization_type="LNPre")
    save_file(
        {name: tensor.clone() for name, tensor in model.state_dict().items()}, tmp_path / "model.safetensors"
    )
    (tmp_path / "config.json").write_text(json.dumps(vars(model.cfg), default=str))
    recording = arithmoscope.record(tmp_path / "model.safetensors", **READ)
    same(recording.logits, model(pairs(N, N))[:, -1])
    assert "as config.json says" in recording.notes[0]
    (tmp_path / "config.json").write_text('{"act_fn": "solu"}')
    with pytest.raises(UserError, match="act_fn"):
        arithmoscope.record(tmp_path / "model.safetensors", **READ)


def test_without_a_config_the_architecture_is_the_one_that_solves_the_task():
    model = lens(
        N,
        d_model=32,
        d_head=16,
        d_mlp=128,
        act_fn="gelu",
        normalization_type="LNPre",
        positional_embedding_type="shortformer",
    )
    optimiser = torch.optim.Adam(model.parameters(), lr=2e-3)
    for _ in range(3000):
        optimiser.zero_grad()
        loss = torch.nn.functional.cross_entropy(model(pairs(N, N))[:, -1], pairs(N).sum(1) % N)
        if loss < 0.02:
            break
        loss.backward()
        optimiser.step()
    recording = arithmoscope.record(model.state_dict(), gradients=False)
    assert (recording.task.name, recording.task.accuracy(recording.logits), recording.warnings) == (
        TASK,
        1,
        (),
    )
    assert recording.settled["config"]["positional_embedding_type"] == "shortformer"
    usual = {
        "act_fn": "relu",
        "normalization_type": None,
        "positional_embedding_type": "standard",
        "n_heads": 2,
    }
    assert recording.task.accuracy(arithmoscope.record(model.state_dict(), config=usual, **READ).logits) < 0.6


@pytest.mark.parametrize("version", ["2", "4"])
def test_other_versions(version):
    folders = [*Path(sys.prefix, "lens").glob(f"{version}.*")]
    if not folders:
        pytest.skip("run `make .venv/frameworks-ready`")
    path = os.pathsep.join([str(folders[0]), os.environ.get("PYTHONPATH", "")])
    command = [sys.executable, "-m", "pytest", "-q", "--tb=short", "-k", "not other_versions", __file__]
    done = subprocess.run(command, env=os.environ | {"PYTHONPATH": path}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-5000:]
