"""The adapter for a transformer's saved weights, which needs neither PyTorch nor TransformerLens."""

import numpy as np

from arithmoscope.adapters.adapter import Inputs, Outputs, Pairs
from arithmoscope.adapters.saved.lens_config import Architecture
from arithmoscope.adapters.saved.lens_forward import Transformer
from arithmoscope.adapters.saved.lens_weights import Weights
from arithmoscope.measures.activations import ACTIVATIONS
from arithmoscope.recordings.program import Program

PAIRS_AT_ONCE = 512


class LensAdapter:
    """Weights under one architecture, as an `Adapter`. Guesses are tried in NumPy, which compiles nothing."""

    takes_tokens = True

    def __init__(self, name: str, weights: Weights, architecture: Architecture) -> None:
        self.name = name
        self.architecture = architecture
        self.vocabulary: int | None = len(weights.table)
        self.longest = None if weights.positions is None else len(weights.positions)
        self._weights = weights

    @property
    def weight_norm(self) -> float | None:
        from arithmoscope.adapters.weights import weight_norm

        return weight_norm(self._weights)

    def outputs(self, inputs: Inputs, pairs: Pairs) -> Outputs:
        transformer = Transformer(self._weights, self.architecture, np, ACTIVATIONS[self.architecture.act_fn])
        batches = np.array_split(inputs.rows(pairs), -(-len(pairs) // PAIRS_AT_ONCE))
        with np.errstate(all="ignore"):  # what is not finite is refused
            return np.concatenate([transformer(batch)[0] for batch in batches])

    def trace(self, inputs: Inputs, position: int) -> Program:
        import jax.numpy as jnp

        from arithmoscope.adapters.live.jax_program import JaxProgram, Named
        from arithmoscope.modular.models.layers import ACTIVATIONS

        transformer = Transformer(
            self._weights, self.architecture, jnp, ACTIVATIONS[self.architecture.act_fn]
        )
        read = slice(position, position + 1)
        program = JaxProgram(lambda row: Named(*transformer(row, read)), inputs.rows(inputs.pairs))
        program.is_cut_to_position = True
        return program
