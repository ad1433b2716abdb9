"""Another library's state dict, taken a tensor at a time."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from arithmoscope.errors import UserError
from arithmoscope.modular.models.attention import Attention
from arithmoscope.modular.models.blocks import Block
from arithmoscope.modular.models.layers import Dense


class CheckedWeights:
    """A state dict whose tensors are checked as they are taken.

    `source` is what a refusal calls the file, and `authority` what it says the shapes come from.
    """

    def __init__(
        self, source: object, tensors: Mapping[str, Any], authority: str = "its architecture"
    ) -> None:
        self.source = source
        self.unused = dict(tensors)
        self._authority = authority

    def take(self, name: str, *shape: int | None) -> Any:
        """The tensor as float32. An axis given as None may have any length."""
        tensor = self.unused.pop(name, None)
        if not hasattr(tensor, "shape"):
            raise UserError(f"{self.source} has no tensor {name}, which {self._authority} calls for.")
        tensor = np.asarray(tensor).astype(np.float32)
        fits = tensor.ndim == len(shape) and all(
            length > 0 and wanted in (None, length)
            for wanted, length in zip(shape, tensor.shape, strict=True)
        )
        if not fits:
            wanted = ", ".join(str("any" if length is None else length) for length in shape)
            raise UserError(
                f"In {self.source}, {name} has shape {tensor.shape}; {self._authority} calls for ({wanted})."
            )
        if not np.isfinite(tensor).all():
            raise UserError(f"In {self.source}, {name} holds values that are not finite.")
        return tensor

    def rows(self, table: Any, start: int, stop: int, name: str) -> Any:
        """Rows `start` to `stop` of a table, which a refusal calls `name`."""
        if len(table) < stop:
            raise UserError(
                f"In {self.source}, {name} has {len(table)} entries; {self._authority} calls for {stop}."
            )
        return table[start:stop]

    def dense(self, weight: str, bias: str, inputs: int, outputs: int | None = None) -> Dense:
        """The layer that these two tensors make. The weight is stored as `[outputs, inputs]`."""
        matrix = self.take(weight, outputs, inputs)
        return Dense(matrix.T, self.take(bias, len(matrix)))

    def check_all_used(self, harmless: tuple[str, ...]) -> None:
        """Refuse any weight that was not taken, unless its name ends in one of `harmless`.

        A weight left over means another architecture, whose logits we would get wrong.
        """
        extra = [str(name) for name in self.unused if not str(name).endswith(harmless)]
        if extra:
            raise UserError(
                f"{self.source} has weights that {self._authority} has no place for: {', '.join(extra[:8])}."
            )


def nanda_block(
    weights: CheckedWeights, name: str, width: int, heads: int | None = None, rate: float = 1.0
) -> Block:
    """One block in the naming of Nanda et al.'s code, which Zhong et al. kept."""
    head_width = width // heads if heads else heads
    query = weights.take(f"{name}.attn.W_Q", heads, head_width, width)
    key, value = (weights.take(f"{name}.attn.W_{part}", *query.shape).reshape(-1, width).T for part in "KV")
    output = weights.take(f"{name}.attn.W_O", width, value.shape[1]).T
    hidden = weights.dense(f"{name}.mlp.W_in", f"{name}.mlp.b_in", width)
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
        weights.dense(f"{name}.mlp.W_out", f"{name}.mlp.b_out", hidden.weight.shape[1], width),
    )
