"""The classifiers on the embeddings and on the trunk vector (Figure 1)."""

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
import optax
from jaxtyping import Array, Float, Int, PRNGKeyArray

from arithmoscope.painting.data.task import DIGITS, MODULAR_CLASSES, RESULTS, SYMBOLS
from arithmoscope.painting.models.layers import Linear
from arithmoscope.painting.settings.model import PainterSettings


class Classifiers(eqx.Module):
    """Several softmax classifiers of one vector, side by side in one matrix."""

    linear: Linear
    classes: tuple[int, ...] = eqx.field(static=True)

    def __init__(self, inputs: int, classes: tuple[int, ...], key: PRNGKeyArray) -> None:
        self.linear = Linear(inputs, sum(classes), key)
        self.classes = classes

    def __call__(self, x: Float[Array, "... inputs"]) -> list[Float[Array, "... _"]]:
        """Each classifier's logits."""
        return jnp.split(self.linear(x), np.cumsum(self.classes[:-1]), axis=-1)

    def predict(self, x: Float[Array, "... inputs"]) -> Int[Array, "... classifiers"]:
        return jnp.stack([logits.argmax(axis=-1) for logits in self(x)], axis=-1)

    def cross_entropy(
        self, x: Float[Array, "... inputs"], labels: Int[Array | np.ndarray, "... classifiers"]
    ) -> Float[Array, "... classifiers"]:
        losses = [
            optax.softmax_cross_entropy(logits, jax.nn.one_hot(labels[..., index], logits.shape[-1]))
            for index, logits in enumerate(self(x))
        ]
        return jnp.stack(losses, axis=-1)


class Heads(eqx.Module):
    """The painter's classifiers.

    `symbol` reads an embedding, the others the trunk vector. A head that the variant lacks is `None`.
    """

    symbol: Classifiers | None
    modular: Classifiers | None
    slots: Classifiers | None
    result: Classifiers | None

    def __init__(self, settings: PainterSettings, key: PRNGKeyArray) -> None:
        keys = jax.random.split(key, 4)
        variant = settings.variant
        units = settings.trunk_width
        has_slots = variant == "v3" and settings.slot_heads
        self.symbol = Classifiers(settings.embedding, (len(SYMBOLS),), keys[0]) if variant == "v3" else None
        # On addition modulo 10, heads for the residues modulo 2 and 5 would teach the trunk its frequencies.
        has_residues = variant != "v1" and settings.modulus is None
        self.modular = Classifiers(units, MODULAR_CLASSES, keys[1]) if has_residues else None
        slot_classes = (2, *[DIGITS] * 2 * settings.operand_digits)
        self.slots = Classifiers(units, slot_classes, keys[2]) if has_slots else None
        self.result = Classifiers(units, (len(RESULTS),), keys[3]) if variant == "v1" else None
