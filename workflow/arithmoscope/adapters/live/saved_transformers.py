"""The adapter for a state dict in Nanda's or TransformerLens's naming, run without either library."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from arithmoscope.adapters.live.probing import Inputs, Response
from arithmoscope.adapters.live.token_formats import TokenFormat
from arithmoscope.errors import UserError
from arithmoscope.modular.models.attention import Attention
from arithmoscope.modular.models.blocks import Block, BlockTransformer
from arithmoscope.modular.models.gradients import gradient_cosines
from arithmoscope.modular.models.layers import ACTIVATIONS, Dense, Norm
from arithmoscope.modular.models.network import on_grid
from arithmoscope.modular.models.weights import CheckedWeights, nanda_block

UNUSED = (".attn.mask", ".attn.IGNORE")


class SavedTransformer:
    """A transformer that is rebuilt from its weights, as a `LiveModel`."""

    takes_tokens = True

    def __init__(self, name: str, tensors: Mapping[str, Any], activation: str | None) -> None:
        """Read the weights.

        A tensor that is missing, misshapen or left over is refused: it would be another architecture.
        """
        self.name = name
        self._activation = (activation or "relu").lower()
        if self._activation not in ACTIVATIONS:
            raise UserError(
                f"--activation must be one of {', '.join(ACTIVATIONS)}, and it is {activation!r}."
            )
        weights = CheckedWeights(name, tensors)
        is_lens = len(getattr(tensors.get("blocks.0.attn.W_O"), "shape", ())) == 3
        self._positions = weights.take("pos_embed.W_pos", None, None)
        width = self._positions.shape[1]
        self._table = (
            weights.take("embed.W_E", None, width) if is_lens else weights.take("embed.W_E", width, None).T
        )
        self.vocabulary: int | None = len(self._table)
        self._unembedding = weights.take("unembed.W_U", width, None)
        self._bias: Any = (
            weights.take("unembed.b_U", self._unembedding.shape[1])
            if is_lens
            else np.zeros(self._unembedding.shape[1], np.float32)
        )
        depth = max(1, sum(key.endswith(".attn.W_O") for key in tensors))
        read_block = _lens_block if is_lens else nanda_block
        self._blocks = tuple(read_block(weights, f"blocks.{index}", width) for index in range(depth))
        self._norm = _norm(weights, "ln_final", width)
        weights.check_all_used(UNUSED)
        norms = "layer norms" if self._norm or self._blocks[0].norms else "no layer norm"
        caveat = ", which weights do not record (--activation)" if activation is None else ""
        self.description = (
            f"The weights are in {'TransformerLens' if is_lens else 'Nanda'}'s naming, and are run with "
            f"causal attention, {norms} and {self._activation}{caveat}."
        )

    def outputs(self, inputs: Inputs) -> np.ndarray:
        return on_grid(self._network(inputs)).logits

    def respond(self, inputs: Inputs, classes: np.ndarray, gradients: bool) -> Response:
        network = replace(
            self._network(inputs), unembedding=self._unembedding[:, classes], output_bias=self._bias[classes]
        )
        grid = on_grid(network)
        origins = tuple(f"blocks.{index}.mlp, at the last position" for index in range(len(grid.pre)))
        readout = None if self._norm else np.asarray(network.readout())
        return Response(
            grid.pre,
            grid.post,
            origins,
            readout,
            grid.embeddings,
            gradient_cosines(network) if gradients else None,
        )

    def _network(self, inputs: Inputs) -> BlockTransformer:
        tokens = inputs.tokens
        n = inputs.order
        if not isinstance(tokens, TokenFormat):
            raise UserError("For saved weights, `tokens` must be text, such as 'a b ='.")
        if len(tokens.positions) > len(self._positions):
            raise ValueError(f"it has only {len(self._positions)} positions")
        if tokens.vocabulary > len(self._table):
            raise ValueError(f"it knows only {len(self._table)} tokens")
        table_a, table_b = (self._table[tokens.offset(operand) :][:n] for operand in "ab")
        row = tuple(operand or self._table[token] for operand, token in tokens.positions)
        return BlockTransformer(
            table_a=table_a,
            table_b=table_b,
            unembedding=self._unembedding,
            modulus=n,
            tokens=row,
            positions=self._positions[: len(row)],
            blocks=self._blocks,
            activation=self._activation,
            causal=True,
            norm=self._norm,
            output_bias=self._bias,
        )


def _lens_block(weights: CheckedWeights, name: str, width: int) -> Block:
    output = weights.take(f"{name}.attn.W_O", None, None, width)
    heads, head_width = output.shape[:2]
    query, key, value = (
        np.hstack(weights.take(f"{name}.attn.W_{part}", heads, width, head_width)) for part in "QKV"
    )
    # The key's bias adds the same to every score. Attention weights add up to 1, so the value's passes
    # straight through.
    query_bias, _, value_bias = (
        weights.take(f"{name}.attn.b_{part}", heads, head_width).ravel() for part in "QKV"
    )
    output = output.reshape(-1, width)
    w_in = weights.take(f"{name}.mlp.W_in", width, None)
    first, second = (_norm(weights, f"{name}.ln{index}", width) for index in (1, 2))
    return Block(
        Attention(query, key, value, output, heads, 1.0, query_bias),  # type: ignore[arg-type]
        Dense(w_in, weights.take(f"{name}.mlp.b_in", w_in.shape[1])),
        Dense(
            weights.take(f"{name}.mlp.W_out", w_in.shape[1], width), weights.take(f"{name}.mlp.b_out", width)
        ),
        value_bias @ output + weights.take(f"{name}.attn.b_O", width),
        (first, second) if first and second else None,
    )


def _norm(weights: CheckedWeights, name: str, width: int) -> Norm | None:
    if f"{name}.w" not in weights.unused:
        return None
    return Norm(
        weights.take(f"{name}.w", width),
        weights.take(f"{name}.b", width) if f"{name}.b" in weights.unused else None,
    )
