"""How a network's weights are drawn, by each author's rule (docs/training.md)."""

from collections.abc import Sequence

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, PRNGKeyArray

from arithmoscope.modular.models.layers import Dense
from arithmoscope.modular.settings.model import ModelSettings

TRUNCATED_DEVIATION = 0.87962566  # of a standard normal that is cut off at ±2


class InitialWeights:
    """Draws the tables and layers of one architecture."""

    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._rule: str = settings.initialisation
        if self._rule == "manifolds":
            self._rule = "he" if settings.kind.startswith("mlp") else "zhong"

    def table(self, key: PRNGKeyArray, *rows: int) -> Float[Array, "*rows embedding"]:
        """Embeddings of tokens or of positions."""
        shape = (*rows, self._settings.embedding_width)
        if self._rule == "he":  # which takes the tokens for the inputs of a layer
            return _he_normal(key, shape, self._settings.modulus)
        if self._rule == "gromov":
            return self._gromov(key, shape)
        return _normal(key, shape, 1 if self._rule == "pytorch" else shape[-1])

    def table_of_b(self, key: PRNGKeyArray) -> Float[Array, "token embedding"] | None:
        """The table of b, if it has one of its own. `key` is that of a's."""
        if not self._settings.table_per_operand:
            return None
        return self.table(jax.random.fold_in(key, 1), self._settings.modulus)

    def matrix(self, key: PRNGKeyArray, *shape: int, to_classes: bool = False) -> Array:
        """Matrices whose last two axes are their inputs and their outputs."""
        inputs, outputs = shape[-2:]
        match self._rule:
            case "lecun":
                return _normal(key, shape, inputs)
            case "zhong":
                return _normal(key, shape, outputs)
            case "nanda":  # whose classes include the equals sign
                return _normal(key, shape, outputs + 1 if to_classes else self._settings.embedding_width)
            case "he":
                return _he_normal(key, shape, inputs)
            case "gromov":
                return self._gromov(key, shape)
            case _:
                return _uniform(key, shape, inputs)

    def layers(self, key: PRNGKeyArray, widths: Sequence[int], to_classes: bool = False) -> tuple[Dense, ...]:
        """Layers from each width to the next. With `to_classes`, the last one gives the logits."""
        layers = []
        for index, layer_key in enumerate(jax.random.split(key, len(widths) - 1)):
            inputs, outputs = widths[index : index + 2]
            is_last = index == len(widths) - 2
            weight = self.matrix(layer_key, inputs, outputs, to_classes=to_classes and is_last)
            layers.append(Dense(weight, self._bias(jax.random.fold_in(layer_key, 1), inputs, outputs)))
        return tuple(layers)

    def _bias(self, key: PRNGKeyArray, inputs: int, outputs: int) -> Array | float:
        if not self._settings.biases:
            return 0.0
        return _uniform(key, (outputs,), inputs) if self._rule.startswith("pytorch") else jnp.zeros(outputs)

    def _gromov(self, key: PRNGKeyArray, shape: tuple[int, ...]) -> Array:
        return jax.random.normal(key, shape) * (0.5 / (2 * self._settings.hidden_width) ** (1 / 3))


def _normal(key: PRNGKeyArray, shape: tuple[int, ...], fan: int) -> Array:
    """Normal, with variance 1 / fan."""
    return jax.random.normal(key, shape) * fan**-0.5


def _he_normal(key: PRNGKeyArray, shape: tuple[int, ...], fan: int) -> Array:
    """A truncated normal with variance 2 / fan, as in Flax."""
    return jax.random.truncated_normal(key, -2, 2, shape) * ((2 / fan) ** 0.5 / TRUNCATED_DEVIATION)


def _uniform(key: PRNGKeyArray, shape: tuple[int, ...], fan: int) -> Array:
    """Uniform within ±1 / √fan, as in PyTorch's linear layer."""
    return jax.random.uniform(key, shape, minval=-1) * fan**-0.5
