"""A full-batch step of `nanda` against TransformerLens, and of `chughtai` on S5 against eager PyTorch."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from transformer_lens import HookedTransformer, HookedTransformerConfig

from arithmoscope.modular.models.attention import Transformer
from arithmoscope.modular.models.checkpoint import initial_network
from arithmoscope.modular.models.mlp import MLP
from arithmoscope.modular.training.block import form_block
from arithmoscope.modular.training.epoch import fresh_learner, run_epoch
from arithmoscope.monitor import FULL_BATCH_STEPS
from arithmoscope.studies.sweeps.modular_settings import plan_network
from arithmoscope.tasks.splits import random_split
from benchmarks.harness import Row, side_by_side

THEIR_STEPS = 4

Baseline = tuple[list[torch.Tensor], Callable[[torch.Tensor], torch.Tensor]]  # weights, and pairs → logits


def tensor(array: object) -> torch.Tensor:
    return torch.tensor(np.array(array))


def in_transformer_lens(ours: Transformer) -> Baseline:
    """A copy of our transformer in TransformerLens.

    As in its own grokking tutorial: no layer norm, and only the MLP's biases are trained.
    """
    n = ours.modulus
    attention = ours.attention
    width, neurons = ours.hidden[0].weight.shape
    heads = attention.heads
    sizes = {"d_model": width, "d_head": width // heads, "n_heads": heads, "d_mlp": neurons, "d_vocab": n + 1}
    model = HookedTransformer(
        HookedTransformerConfig(
            n_layers=1, n_ctx=3, d_vocab_out=n, act_fn="relu", normalization_type=None, device="cpu", **sizes
        )
    )
    by_head = {"Q": attention.query, "K": attention.key, "V": attention.value}
    weights = {
        "embed.W_E": np.vstack([ours.embedding, ours.equals_sign]),
        "pos_embed.W_pos": ours.positions,
        **{
            f"blocks.0.attn.W_{name}": np.reshape(w, (width, heads, -1)).swapaxes(0, 1)
            for name, w in by_head.items()
        },
        "blocks.0.attn.W_O": np.reshape(attention.output, (heads, -1, width)),
        "blocks.0.mlp.W_in": ours.hidden[0].weight,
        "blocks.0.mlp.b_in": ours.hidden[0].bias,
        "blocks.0.mlp.W_out": ours.output.weight,
        "blocks.0.mlp.b_out": ours.output.bias,
        "unembed.W_U": ours.unembedding,
    }
    for name, parameter in model.named_parameters():
        parameter.requires_grad = name in weights
        parameter.data = tensor(weights.get(name, np.zeros(parameter.shape, np.float32))).contiguous()
    trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
    return trained, lambda pairs: model(torch.nn.functional.pad(pairs, (0, 1), value=n))[:, -1]


def in_pytorch(ours: MLP) -> Baseline:
    arrays = (ours.embedding, ours.embedding_b, ours.hidden[0].weight, ours.output.weight)
    left, right, hidden, output = weights = [tensor(array).requires_grad_() for array in arrays]
    return (
        weights,
        lambda pairs: torch.cat([left[pairs[:, 0]], right[pairs[:, 1]]], 1).matmul(hidden).relu() @ output,
    )


def row(work: str, recipe: str, baseline: Callable[[Any], Baseline], target: float) -> Row:
    settings, training, task, *_ = plan_network(recipe, {})
    model = initial_network(settings, 0)
    pairs = random_split(task.order, training.train_fraction, 0).train
    parameters, forward = baseline(model)
    tokens = tensor(np.stack(np.divmod(pairs, task.order), 1)).long()
    answers = tensor(task.table.ravel()[pairs]).long()
    adamw = torch.optim.AdamW(
        parameters, training.learning_rate, (0.9, training.beta_2), weight_decay=training.weight_decay
    )
    rising = training.warmup_steps
    warm_up = torch.optim.lr_scheduler.LambdaLR(adamw, lambda done: min(done / rising, 1) if rising else 1)
    block, weights = form_block([model], training, [0])
    learner = fresh_learner(block, weights)

    def theirs(steps: int = THEIR_STEPS) -> float:
        for _ in range(steps):
            adamw.zero_grad()
            loss = torch.nn.functional.cross_entropy(forward(tokens).double(), answers)
            loss.backward()
            adamw.step()
            warm_up.step()
        return loss.item()

    def ours(steps: int = FULL_BATCH_STEPS) -> float:
        nonlocal learner
        learner, loss = run_epoch(block, learner, pairs[None, None], np.ones(1, bool), steps)
        return float(np.asarray(loss)[0])

    # The loss starts at log n on any network, so it is its fall that must agree.
    np.testing.assert_allclose(ours(1) - ours(12), theirs(1) - theirs(12), rtol=0.01)
    turns = [(slow / THEIR_STEPS, fast / FULL_BATCH_STEPS) for slow, fast in side_by_side(theirs, ours, 5)]
    return Row(work, turns, target, "From the same weights, the loss falls alike over 13 steps.")


def rows() -> list[Row]:
    torch.set_num_threads(1)
    return [
        row("a nanda step, n = 113", "nanda", in_transformer_lens, 8),
        row("a chughtai step on S5", "chughtai", in_pytorch, 6),
    ]
