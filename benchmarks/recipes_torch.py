"""The field's recipes as researchers run them, in TransformerLens and eager PyTorch, from our weights."""

from collections.abc import Callable

import numpy as np
import torch
from torch.nn import functional

from arithmoscope.modular.models.attention import Transformer
from arithmoscope.modular.models.decoder import Decoder, sinusoid
from arithmoscope.modular.models.mlp import MLP

Baseline = tuple[list[torch.Tensor], Callable[[torch.Tensor], torch.Tensor]]  # weights, and pairs → logits


def tensor(array: object) -> torch.Tensor:
    return torch.tensor(np.array(array))


def in_transformer_lens(ours: Transformer) -> Baseline:
    """A copy of our transformer in TransformerLens.

    As in its own grokking tutorial: no layer norm, and only the MLP's biases are trained.
    """
    from transformer_lens import HookedTransformer, HookedTransformerConfig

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
    return trained, lambda pairs: model(functional.pad(pairs, (0, 1), value=n))[:, -1]


def mlp_with_tables(ours: MLP) -> Baseline:
    arrays = (ours.embedding, ours.embedding_b, ours.hidden[0].weight, ours.output.weight)
    left, right, hidden, output = weights = [tensor(array).requires_grad_() for array in arrays]
    return (
        weights,
        lambda pairs: torch.cat([left[pairs[:, 0]], right[pairs[:, 1]]], 1).matmul(hidden).relu() @ output,
    )


def mlp_on_one_hots(ours: MLP) -> Baseline:
    hidden, output = weights = [
        tensor(layer.weight).requires_grad_() for layer in (*ours.hidden, ours.output)
    ]
    one_hot = torch.eye(ours.modulus)
    return weights, lambda pairs: (one_hot[pairs].flatten(1) @ hidden).square() @ output


def decoder(ours: Decoder) -> Baseline:
    """Every position through every block, with PyTorch's own fused attention and layer norm."""
    weights: list[torch.Tensor] = []

    def trained(array: object) -> torch.Tensor:
        weights.append(tensor(array).requires_grad_())
        return weights[-1]

    n, width = ours.embedding.shape
    table, unembedding = trained(np.vstack([ours.embedding, ours.signs])), trained(ours.unembedding)
    positions = tensor([sinusoid(at, width) for at in range(4)])
    blocks = []
    for block in ours.blocks:
        attention = block.attention
        matrices = (np.hstack([attention.query, attention.key, attention.value]), attention.output)
        norms = [(trained(norm.scale), trained(norm.bias)) for norm in block.norms or ()]
        blocks.append((*map(trained, (*matrices, block.hidden.weight, block.output.weight)), *norms))

    def forward(pairs: torch.Tensor) -> torch.Tensor:
        signs = torch.full((len(pairs),), n)
        x = table[torch.stack([pairs[:, 0], signs, pairs[:, 1], signs + 1], 1)] + positions
        for to_heads, from_heads, hidden, output, first_norm, second_norm in blocks:
            heads = (x @ to_heads).unflatten(-1, (3, attention.heads, -1)).permute(2, 0, 3, 1, 4)
            read = functional.scaled_dot_product_attention(*heads, is_causal=True).transpose(1, 2).flatten(2)
            x = functional.layer_norm(x + read @ from_heads, (width,), *first_norm)
            x = functional.layer_norm(x + (x @ hidden).relu() @ output, (width,), *second_norm)
        return x[:, -1] @ unembedding

    return weights, forward
