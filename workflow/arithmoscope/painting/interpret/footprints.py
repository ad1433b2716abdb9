"""What a unit of the trunk does to the painting (Section 6)."""

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float

from arithmoscope.measures.spectra import shares
from arithmoscope.painting.data.task import SIDE, SLOTS
from arithmoscope.painting.interpret.grids import after_first_layer
from arithmoscope.painting.models import inference
from arithmoscope.painting.models.painter import Painter, decoder_of


def footprints(model: Painter, t: Float[np.ndarray, "n units"]) -> Float[np.ndarray, "n 28 84"]:
    """DECODE(t) − DECODE(0) (Figure 4)."""
    painted = inference.paint(model, np.pad(t, [(1, 0), (0, 0)]).astype(np.float32))
    return painted[1:] - painted[0]


def jacobian(model: Painter, point: Float[np.ndarray, " units"]) -> Float[np.ndarray, "units 28 84"]:
    """The painting's derivative by each unit of the first Yat layer, at `point` of that layer (Eq. 4)."""
    return np.asarray(_jacobian(model, point))


@eqx.filter_jit
def _jacobian(model: Painter, point: np.ndarray) -> Array:
    _, derivative = jax.linearize(
        lambda y: decoder_of(model)(jnp.asarray(after_first_layer(model, y))), point
    )
    return jax.vmap(derivative)(np.eye(len(point), dtype=np.float32))


def slot_energy(images: Float[np.ndarray, "... 28 84"]) -> Float[np.ndarray, "... 3"]:
    """The share of each image's squared norm in each slot (Eq. 4); all 0 for a blank image."""
    columns = np.square(np.asarray(images, dtype=float)).sum(axis=-2)
    return shares(columns.reshape(*columns.shape[:-1], len(SLOTS), SIDE).sum(axis=-1))
