"""A transformer's state dict in the naming of Nanda et al., or of TransformerLens 2 to 4, in one form."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from arithmoscope.errors import UserError
from arithmoscope.modular.models.checked_weights import CheckedWeights

EMBEDDINGS = ("embed.W_E", "tok_embed.weight", "embed.weight")  # by which the namings are known
BUFFERS = (".mask", ".IGNORE", ".rotary_sin", ".rotary_cos")
# The modules inside a TransformerBridge, and the names that the bridge gives them.
BRIDGED = {
    r"^tok_embed\.": "embed.",
    r"^pos\.": "pos_embed.",
    r"^layers\.": "blocks.",
    r"\.fc_(in|out)\.": r".\1.",
    r"^ln_out\.": "ln_final.",
    r"^head\.": "unembed.",
}


class Affine(NamedTuple):
    """A matrix `[inputs, outputs]`, or a norm's factors, with any bias."""

    weight: np.ndarray
    bias: np.ndarray | None = None


class Weights(NamedTuple):
    """A transformer's weights. A block has its parts by name, and lacks those that it does not use."""

    naming: str
    table: np.ndarray
    positions: np.ndarray | None
    blocks: list[dict[str, Affine]]
    final_norm: Affine | None
    unembedding: Affine
    heads: int | None


def read_weights(source: str, tensors: Mapping[str, Any]) -> Weights:
    """Check and arrange the tensors. One that is missing, misshapen or left over is refused."""
    if "embed.W_E" not in tensors:
        taken = CheckedWeights(source, _as_bridged(source, tensors))
        weights = _bridge(taken)
    else:
        taken = CheckedWeights(source, tensors)
        is_lens = len(getattr(tensors.get("blocks.0.attn.W_O"), "shape", ())) == 3
        weights = _hooked(taken) if is_lens else _nanda(taken)
    taken.check_all_used(BUFFERS)
    return weights


def _hooked(taken: CheckedWeights) -> Weights:
    table = taken.take("embed.W_E", None, None)
    width = table.shape[1]
    heads = taken.unused["blocks.0.attn.W_O"].shape[0]

    def affine(weight: str, bias: str, inputs: int, outputs: int | None = None) -> Affine:
        matrix = taken.take(weight, inputs, outputs)
        return Affine(matrix, taken.optional(bias, matrix.shape[1]))

    def block(name: str) -> dict[str, Affine]:
        output = taken.take(f"{name}.attn.W_O", heads, None, width)
        parts = {"o": Affine(output.reshape(-1, width), taken.take(f"{name}.attn.b_O", width))}
        for part in "QKV":
            matrix = taken.take(f"{name}.attn.W_{part}", heads, width, output.shape[1])
            bias = taken.take(f"{name}.attn.b_{part}", heads, output.shape[1])
            parts[part.lower()] = Affine(np.hstack(matrix), bias.ravel())
        if f"{name}.mlp.W_in" in taken.unused:
            parts["in"] = affine(f"{name}.mlp.W_in", f"{name}.mlp.b_in", width)
            neurons = parts["in"].weight.shape[1]
            parts["out"] = affine(f"{name}.mlp.W_out", f"{name}.mlp.b_out", neurons, width)
            if f"{name}.mlp.W_gate" in taken.unused:
                parts["gate"] = affine(f"{name}.mlp.W_gate", f"{name}.mlp.b_gate", width, neurons)
                # There the bias is added after the gate.
                (w_in, b_in), (w_out, b_out) = parts["in"], parts["out"]
                parts["in"] = Affine(w_in)
                parts["out"] = Affine(w_out, b_out if b_in is None else b_in @ w_out + b_out)
        return parts | _norms(taken, name, width, "w", "b")

    return Weights(
        "TransformerLens",
        table,
        taken.optional("pos_embed.W_pos", None, width),
        [*map(block, _block_names(taken))],
        _norm(taken, "ln_final", width, "w", "b"),
        affine("unembed.W_U", "unembed.b_U", width),
        heads,
    )


def _nanda(taken: CheckedWeights) -> Weights:
    table = taken.take("embed.W_E", None, None).T
    width = table.shape[1]
    heads = getattr(taken.unused.get("blocks.0.attn.W_Q"), "shape", [None])[0]

    def block(name: str) -> dict[str, Affine]:
        query = taken.take(f"{name}.attn.W_Q", heads, None, width)
        key, value = (taken.take(f"{name}.attn.W_{part}", *query.shape) for part in "KV")
        parts = {
            part: Affine(matrix.reshape(-1, width).T)
            for part, matrix in zip("qkv", (query, key, value), strict=True)
        }
        parts["o"] = Affine(taken.take(f"{name}.attn.W_O", width, parts["v"].weight.shape[1]).T)
        parts["in"] = _linear(taken, f"{name}.mlp.W_in", f"{name}.mlp.b_in", width)
        parts["out"] = _linear(
            taken, f"{name}.mlp.W_out", f"{name}.mlp.b_out", parts["in"].weight.shape[1], width
        )
        return parts

    blocks = [*map(block, _block_names(taken))]
    positions = taken.take("pos_embed.W_pos", None, width)
    return Weights(
        "Nanda et al.", table, positions, blocks, None, Affine(taken.take("unembed.W_U", width, None)), heads
    )


def _bridge(taken: CheckedWeights) -> Weights:
    table = taken.take("embed.weight", None, None)
    width = table.shape[1]

    def linear(name: str, inputs: int, outputs: int | None = None) -> Affine:
        return _linear(taken, f"{name}.weight", f"{name}.bias", inputs, outputs)

    def block(name: str) -> dict[str, Affine]:
        parts = {"q": linear(f"{name}.attn.q", width)}
        inner = parts["q"].weight.shape[1]
        parts |= {part: linear(f"{name}.attn.{part}", width, inner) for part in "kv"}
        parts["o"] = linear(f"{name}.attn.o", inner, width)
        if f"{name}.mlp.in.weight" in taken.unused:
            parts["in"] = linear(f"{name}.mlp.in", width)
            neurons = parts["in"].weight.shape[1]
            parts["out"] = linear(f"{name}.mlp.out", neurons, width)
            if f"{name}.mlp.gate.weight" in taken.unused:
                parts["gate"] = linear(f"{name}.mlp.gate", width, neurons)
        return parts | _norms(taken, name, width, "weight", "bias")

    return Weights(
        "TransformerBridge",
        table,
        taken.optional("pos_embed.weight", None, width),
        [*map(block, _block_names(taken))],
        _norm(taken, "ln_final", width, "weight", "bias"),
        linear("unembed", width),
        None,
    )


def _as_bridged(source: str, tensors: Mapping[str, Any]) -> dict[str, Any]:
    """Name each tensor as a bridge does. The model inside one lists many tensors under several names."""
    renamed: dict[str, Any] = {}
    for name, tensor in tensors.items():
        for pattern, replacement in BRIDGED.items():
            name = re.sub(pattern, replacement, name)
        if name in renamed and not np.array_equal(renamed[name], tensor):
            raise UserError(f"{source} has two different tensors for {name}.")
        renamed[name] = tensor
    return renamed


def _block_names(taken: CheckedWeights) -> list[str]:
    numbers = {match[0] for name in taken.unused if (match := re.match(r"blocks\.\d+", name))}
    return [f"blocks.{index}" for index in range(max(1, len(numbers)))]


def _linear(taken: CheckedWeights, weight: str, bias: str, inputs: int, outputs: int | None = None) -> Affine:
    matrix = taken.take(weight, outputs, inputs)
    return Affine(matrix.T, taken.optional(bias, len(matrix)))


def _norms(taken: CheckedWeights, block: str, width: int, weight: str, bias: str) -> dict[str, Affine]:
    return {
        part: norm
        for part in ("ln1", "ln2")
        if (norm := _norm(taken, f"{block}.{part}", width, weight, bias))
    }


def _norm(taken: CheckedWeights, name: str, width: int, weight: str, bias: str) -> Affine | None:
    factors = taken.optional(f"{name}.{weight}", width)
    return None if factors is None else Affine(factors, taken.optional(f"{name}.{bias}", width))
