"""The forward pass of a TransformerLens transformer, on NumPy's arrays or on JAX's."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from arithmoscope.adapters.saved.lens_config import Architecture
from arithmoscope.adapters.saved.lens_weights import Affine, Weights


@dataclass(frozen=True)
class Transformer:
    """Saved weights with their architecture. `xp` is the library of arrays, and `activation` is of it too."""

    weights: Weights
    architecture: Architecture
    xp: Any
    activation: Callable[[Any], Any]

    def __call__(self, tokens: Any, read: slice = slice(None)) -> tuple[Any, dict[str, Any], dict[str, Any]]:
        """Give the logits, and each MLP before and after its nonlinearity.

        The last block serves only `read`.
        """
        weights, architecture = self.weights, self.architecture
        stream = self.xp.asarray(weights.table)[tokens]
        if architecture.positional_embedding_type == "standard":
            stream = stream + self._positions(tokens.shape[-1])
        pre, post = {}, {}
        for index, block in enumerate(weights.blocks):
            needed = read if index == len(weights.blocks) - 1 else slice(None)
            before = stream[..., needed, :]
            stream = before + self._attend(index, self._norm(stream, block.get("ln1")), needed)
            if "in" in block:
                name = f"blocks.{index}.mlp"
                normed = self._norm(before if architecture.parallel_attn_mlp else stream, block.get("ln2"))
                pre[name] = _affine(normed, block.get("gate", block["in"]))
                post[name] = self.activation(pre[name])
                gated = post[name] * _affine(normed, block["in"]) if "gate" in block else post[name]
                stream = stream + _affine(gated, block["out"])
        logits = _affine(self._norm(stream, weights.final_norm, architecture.final_rms), weights.unembedding)
        return self._capped(logits, architecture.output_logits_soft_cap), pre, post

    def _attend(self, index: int, stream: Any, queries: slice) -> Any:
        xp, architecture, block = self.xp, self.architecture, self.weights.blocks[index]
        length = stream.shape[-2]
        kind = architecture.positional_embedding_type
        placed = stream + self._positions(length) if kind == "shortformer" else stream

        def by_head(values: Any) -> Any:
            return values.reshape(*values.shape[:-1], architecture.n_heads, -1).swapaxes(-2, -3)

        query, key = (
            by_head(_affine(placed[..., queries, :], block["q"])),
            by_head(_affine(placed, block["k"])),
        )
        if kind == "rotary":
            query, key = (
                self._rotated(query, np.arange(length)[queries]),
                self._rotated(key, np.arange(length)),
            )
        scale = architecture.attn_scale if architecture.attn_scale > 0 else math.sqrt(key.shape[-1])
        scale = scale if architecture.use_attn_scale else 1
        if architecture.scale_attn_by_inverse_layer_idx:
            scale *= index + 1
        scores = self._capped(query @ key.swapaxes(-1, -2) / scale, architecture.attn_scores_soft_cap)
        scores = xp.where(self._visible(index, length)[queries], scores, -np.inf)
        powers = xp.exp(scores - scores.max(axis=-1, keepdims=True))
        read = powers / powers.sum(axis=-1, keepdims=True) @ by_head(_affine(stream, block["v"]))
        read = read.swapaxes(-2, -3)
        return _affine(read.reshape(*read.shape[:-2], -1), block["o"])

    def _visible(self, index: int, length: int) -> np.ndarray:
        architecture = self.architecture
        if architecture.attention_dir == "bidirectional":
            return np.ones((length, length), bool)
        distance = np.subtract.outer(range(length), range(length))
        is_local = architecture.use_local_attn and (architecture.attn_types or ())[index : index + 1] == (
            "local",
        )
        return (distance >= 0) & (distance < ((is_local and architecture.window_size) or length))

    def _positions(self, length: int) -> np.ndarray:
        assert self.weights.positions is not None
        return self.weights.positions[:length]

    def _rotated(self, heads: Any, positions: np.ndarray) -> Any:
        """Turn pairs of each head's features by angles that grow with the position."""
        architecture, width = self.architecture, heads.shape[-1]
        half = min(architecture.rotary_dim or width, width) // 2
        steps = np.arange(half)
        first, second = (
            (2 * steps, 2 * steps + 1) if architecture.rotary_adjacent_pairs else (steps, steps + half)
        )
        angles = np.zeros((len(positions), width), np.float32)
        angles[:, first] = angles[:, second] = positions[:, None] / architecture.rotary_base ** (steps / half)
        quarter_turn = np.zeros((width, width), np.float32)
        quarter_turn[first, second], quarter_turn[second, first] = 1, -1
        return heads * np.cos(angles) + heads @ quarter_turn * np.sin(angles)

    def _norm(self, stream: Any, learned: Affine | None, is_rms: bool = False) -> Any:
        """A norm with weights centres its input if it has a bias. One without goes by the architecture."""
        kind = self.architecture.normalization_type
        if learned is None and kind is None:
            return stream
        if learned.bias is not None if learned else kind in ("LN", "LNPre") and not is_rms:
            stream = stream - stream.mean(axis=-1, keepdims=True)
        stream = stream / self.xp.sqrt((stream * stream).mean(axis=-1, keepdims=True) + self.architecture.eps)
        if learned is None:
            return stream
        return stream * learned.weight + (0 if learned.bias is None else learned.bias)

    def _capped(self, values: Any, cap: float) -> Any:
        return cap * self.xp.tanh(values / cap) if cap > 0 else values


def _affine(values: Any, layer: Affine) -> Any:
    """Multiply all rows at once, which NumPy does far faster than a stack of them."""
    product = (values.reshape(-1, values.shape[-1]) @ layer.weight).reshape(*values.shape[:-1], -1)
    return product if layer.bias is None else product + layer.bias
