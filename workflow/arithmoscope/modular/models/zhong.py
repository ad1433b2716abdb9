"""Loads the checkpoints that Zhong et al. (2023) published with "The Clock and the Pizza".

`model_ID.pt` is a state dict, and `config_ID.json` sits beside it. The config's `funcs` is Python source,
which is never read.
"""

import json
from collections.abc import Collection
from pathlib import Path
from typing import Any

import jax
import numpy as np

from arithmoscope.errors import UserError
from arithmoscope.modular.models.attention import Attention
from arithmoscope.modular.models.blocks import Block, BlockTransformer
from arithmoscope.modular.models.checked_weights import CheckedWeights
from arithmoscope.modular.models.file_kinds import zhong_config_path
from arithmoscope.modular.models.layers import Dense
from arithmoscope.modular.models.network import Network
from arithmoscope.modular.models.zhong_networks import ZhongMLP
from arithmoscope.store import torch_file


def load(path: str | Path) -> Network:
    """The transformer or MLP in `model_ID.pt`."""
    tensors = torch_file.read(path)
    if not isinstance(tensors, dict):
        raise UserError(f"{path} holds a {type(tensors).__name__}, not a state dict.")
    weights = CheckedWeights(path, tensors, "its config")
    config = _Config(zhong_config_path(path))
    if "attn_coeff" in config.values:
        network: Network = _transformer(config, weights)
    elif "model_type" in config.values:
        network = _mlp(config, weights)
    else:
        raise UserError(f"{config.path} has neither a transformer's attn_coeff nor an MLP's model_type.")
    # The causal mask is stored, but the authors' attention never applies it.
    weights.check_all_used((".attn.mask",))
    return jax.tree.map(lambda x: jax.device_put(x) if isinstance(x, np.ndarray) else x, network)


class _Config:
    """A config's values, each checked as it is read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.values = json.loads(path.read_bytes())
        except OSError as error:
            raise UserError(
                f"A checkpoint needs its config beside it, at {path}: {error.strerror}."
            ) from error
        except (ValueError, RecursionError) as error:
            raise UserError(f"{path} is not JSON: {error}.") from error
        if not isinstance(self.values, dict):
            raise UserError(f"{path} must hold a JSON object.")

    def count(self, key: str, least: int = 1) -> int:
        value = self.values.get(key)
        return self._require(key, type(value) is int and value >= least, f"a whole number from {least} up")

    def rate(self, key: str) -> float:
        value = self.values.get(key)
        return float(self._require(key, isinstance(value, int | float) and 0 <= value <= 1, "from 0 to 1"))

    def choice(self, key: str, options: Collection[str]) -> str:
        return self._require(key, self.values.get(key) in tuple(options), f"one of {', '.join(options)}")

    def flag(self, key: str) -> bool:
        return key in self.values and bool(self._require(key, self.values[key] in (0, 1), "true or false"))

    def _require(self, key: str, valid: bool, allowed: str) -> Any:
        if not valid:
            given = repr(self.values[key]) if key in self.values else "missing"
            raise UserError(f"In {self.path}, {key} must be {allowed}, but is {given}.")
        return self.values[key]


def _transformer(config: _Config, weights: CheckedWeights) -> BlockTransformer:
    n = config.count("C", 2)
    equals_sign = config.flag("eqn_sign")
    first_b = n if config.flag("diff_vocab") else 0
    table = weights.take("embed.W_E", None, None).T
    weights.rows(table, 0, first_b + n + equals_sign, "embed.W_E")
    width = table.shape[1]
    positions = weights.take("pos_embed.W_pos", None, width)
    heads = config.count("n_heads")
    rate = config.rate("attn_coeff")
    tokens = ("a", "b", table[-1]) if equals_sign else ("a", "b")
    return BlockTransformer(
        table_a=table[:n],
        table_b=table[first_b : first_b + n],
        tokens=tokens,
        positions=weights.rows(positions, 0, len(tokens), "pos_embed.W_pos"),
        blocks=tuple(
            _block(weights, f"blocks.{i}", width, heads, rate) for i in range(config.count("n_layers"))
        ),
        activation=config.choice("act_fn", ("ReLU", "GeLU", "Tanh")).lower(),
        unembedding=weights.rows(weights.take("unembed.W_U", width, None).T, 0, n, "unembed.W_U").T,
        modulus=n,
    )


def _mlp(config: _Config, weights: CheckedWeights) -> ZhongMLP:
    n = config.count("C", 2)
    kind = config.choice("model_type", tuple("ABCDX"))
    name_a, name_b = ("embed1.weight", "embed2.weight") if kind == "X" else ("embed.weight", "embed.weight")
    table_a = weights.take(name_a, None, None)
    width = table_a.shape[1]
    table_b = weights.take(name_b, None, width) if kind == "X" else table_a
    hidden = [_dense(weights, "l1.weight", "l1.bias", 2 * width if kind == "D" else width)]
    if kind == "C":  # l1(E_a) + l1(E_b) is l1(E_a + E_b) with the bias twice
        hidden = [Dense(hidden[0].weight, 2 * hidden[0].bias)]
    if kind in "BC":
        hidden.append(_dense(weights, "l2.weight", "l2.bias", hidden[0].weight.shape[1]))
    unembedding = weights.take("unembed.weight", None, hidden[-1].weight.shape[1])
    return ZhongMLP(
        table_a=weights.rows(table_a, 0, n, name_a),
        table_b=weights.rows(table_b, 0, n, name_b),
        hidden=tuple(hidden),
        concatenate=kind == "D",
        unembedding=weights.rows(unembedding, 0, n, "unembed.weight").T,
        modulus=n,
    )


def _block(weights: CheckedWeights, name: str, width: int, heads: int, rate: float) -> Block:
    """One block in the naming of Nanda et al.'s code, which Zhong et al. kept."""
    query = weights.take(f"{name}.attn.W_Q", heads, width // heads, width)
    key, value = (weights.take(f"{name}.attn.W_{part}", *query.shape).reshape(-1, width).T for part in "KV")
    output = weights.take(f"{name}.attn.W_O", width, value.shape[1]).T
    hidden = _dense(weights, f"{name}.mlp.W_in", f"{name}.mlp.b_in", width)
    return Block(
        Attention(
            query.reshape(-1, width).T if rate else None,
            key if rate else None,
            value,
            output,
            len(query),
            rate,
        ),
        hidden,
        _dense(weights, f"{name}.mlp.W_out", f"{name}.mlp.b_out", hidden.weight.shape[1], width),
    )


def _dense(weights: CheckedWeights, weight: str, bias: str, inputs: int, outputs: int | None = None) -> Dense:
    """The layer that these two tensors make. The weight is stored as `[outputs, inputs]`."""
    matrix = weights.take(weight, outputs, inputs)
    return Dense(matrix.T, weights.take(bias, len(matrix)))
