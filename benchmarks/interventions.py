"""The tests of a verdict, against the same edits as TransformerLens hooks."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
import xarray as xr
from transformer_lens import HookedTransformer

import arithmoscope
from arithmoscope.instruments.stages import stages_of
from arithmoscope.interventions.causal import causal_tests
from arithmoscope.modular.settings.analysis import ClusterSettings
from arithmoscope.recordings.model import Edits, Model
from benchmarks.harness import Row, side_by_side

N, FREQUENCIES = 59, (3, 11, 17, 24)
READ = {"task": f"a+b mod {N}", "tokens": "a b ="}


def transformer() -> HookedTransformer:
    """Give a block of Nanda et al.'s sizes, whose weights are set so that it adds by four discs."""
    torch.manual_seed(0)
    sizes = {"n_layers": 1, "d_model": 128, "d_head": 32, "n_heads": 4, "d_mlp": 512, "n_ctx": 3}
    model = HookedTransformer(
        sizes | {"d_vocab": N + 1, "d_vocab_out": N, "act_fn": "relu", "normalization_type": None}
    )
    angles = 2 * torch.pi * torch.outer(torch.arange(N), torch.tensor(FREQUENCIES)) / N
    circles = torch.cat([angles.cos(), angles.sin()], dim=1)
    phases, of_neuron = 2 * torch.pi * torch.arange(512) / 128, torch.eye(4).repeat_interleave(128, dim=0).T
    block = model.blocks[0]
    with torch.no_grad():
        for weight in model.parameters():
            weight *= 1e-2
        model.W_E[:N, :8] += circles
        block.attn.W_V[0, :8, :8] += 3 * torch.eye(8)
        block.attn.W_O[0, :8, 8:16] += torch.eye(8)
        block.mlp.W_in[8:16] += torch.cat([of_neuron * phases.cos(), of_neuron * phases.sin()])
        block.mlp.W_out[:, 16:24] += torch.cat(
            [of_neuron * (2 * phases).cos(), of_neuron * (2 * phases).sin()]
        ).T
        model.W_U[16:24] += circles.T
    return model


def with_hooks(network: HookedTransformer, model: Model) -> Model:
    """Give a model that makes each edit by the library's own hook."""
    tokens = torch.cat([torch.cartesian_prod(torch.arange(N), torch.arange(N)), torch.full((N * N, 1), N)], 1)

    class Hooked(Model):
        def read(self, site: str, edits: Edits | None = None) -> np.ndarray:
            if not edits or "layer 1" not in edits:
                return model.read(site, edits)

            def hook(values: torch.Tensor, hook: Any) -> None:
                edited = torch.from_numpy(np.asarray(edits["layer 1"]))
                values[:, -1] = edited.reshape(-1, edited.shape[-1])

            with torch.no_grad():
                logits = network.run_with_hooks(tokens, fwd_hooks=[("blocks.0.mlp.hook_pre", hook)])
            return logits[:, -1].numpy().reshape(N, N, N)

    return Hooked(model.task, model.program, model.places, model.classes)


def rows() -> Iterator[Row]:
    torch.set_num_threads(1)
    network = transformer()
    model = arithmoscope.wrap(network, **READ)
    stages = stages_of(model.run(), ClusterSettings())
    forms = {"layer 1": ("disc", dict.fromkeys(FREQUENCIES, "disc"))}
    hooked = with_hooks(network, model)
    by_hooks, ours = (causal_tests(runnable, stages, forms) for runnable in (hooked, model))
    xr.testing.assert_allclose(by_hooks, ours, rtol=1e-3, atol=1e-3)
    assert ours.verified
    turns = side_by_side(
        lambda: causal_tests(hooked, stages, forms), lambda: causal_tests(model, stages, forms)
    )
    yield Row("the tests of a verdict, n = 59", turns, target=2)
