"""Another library's state dict, taken a tensor at a time."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from arithmoscope.errors import NotFinite, UserError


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
            raise NotFinite(f"In {self.source}, {name} holds values that are not finite.")
        return tensor

    def rows(self, table: Any, start: int, stop: int, name: str) -> Any:
        """Rows `start` to `stop` of a table, which a refusal calls `name`."""
        if len(table) < stop:
            raise UserError(
                f"In {self.source}, {name} has {len(table)} entries; {self._authority} calls for {stop}."
            )
        return table[start:stop]

    def optional(self, name: str, *shape: int | None) -> Any:
        """The tensor, or None if there is none of this name."""
        return self.take(name, *shape) if name in self.unused else None

    def check_all_used(self, harmless: tuple[str, ...]) -> None:
        """Refuse any weight that was not taken, unless its name ends in one of `harmless`.

        A weight left over means another architecture, whose logits we would get wrong.
        """
        extra = [str(name) for name in self.unused if not str(name).endswith(harmless)]
        if extra:
            raise UserError(
                f"{self.source} has weights that {self._authority} has no place for: {', '.join(extra[:8])}."
            )
