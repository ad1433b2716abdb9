"""How a network's weights are held during training: as they are written, or in a faster arrangement."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import equinox as eqx
import jax
import numpy as np
from jaxtyping import Array, Float, Int

from arithmoscope.devices import on_accelerator
from arithmoscope.errors import UserError
from arithmoscope.modular.models.attention import Transformer
from arithmoscope.modular.models.layers import is_layered
from arithmoscope.modular.models.mlp import MLP
from arithmoscope.modular.models.network import Network
from arithmoscope.modular.training.by_token import mlp_logits, transformer_logits
from arithmoscope.modular.training.panels import Panelled

Packed = Any  # a pytree with a network's weights, which is what the optimiser updates


class Layout(NamedTuple):
    """One way to hold a network, and to compute the very same logits from that."""

    pack: Callable[[Any], Packed]
    logits: Callable[[Packed, Int[Array, " batch"], Int[Array, " batch"]], Float[Array, "batch classes"]]
    unpack: Callable[[Packed], Network]


def _unchanged(network: Network) -> Network:
    return network


AS_WRITTEN = Layout(_unchanged, lambda network, a, b: jax.vmap(network)(a, b), _unchanged)
IN_PANELS = Layout(eqx.filter_jit(Panelled.of), Panelled.logits, eqx.filter_jit(Panelled.unpack))
# A subclass may compute something else, and is run as it is written.
BY_TOKEN: dict[type, Layout] = {
    MLP: AS_WRITTEN._replace(logits=mlp_logits),
    Transformer: AS_WRITTEN._replace(logits=transformer_logits),
}


def fastest_layout(network: Network, full_batch: bool, may_rearrange: bool) -> Layout:
    """Choose a layout. An optimiser that looks at whole tensors must not have them cut up."""
    if full_batch:
        return BY_TOKEN.get(type(network), AS_WRITTEN)
    if may_rearrange and is_layered(network) and not on_accelerator():
        return IN_PANELS
    return AS_WRITTEN


def pack_block(models: Sequence[Network], layout: Layout) -> tuple[Packed, Packed]:
    """Give the networks' weights along a new first axis, and everything else about them, which they share."""
    weights, rests = zip(
        *(eqx.partition(layout.pack(model), eqx.is_inexact_array) for model in models), strict=True
    )
    architectures = [(jax.tree.map(np.shape, w), rest) for w, rest in zip(weights, rests, strict=True)]
    if not eqx.tree_equal(*architectures):
        raise UserError("The networks of a block must have the same architecture and sizes.")
    return jax.tree.map(lambda *leaves: jax.device_put(np.stack(leaves)), *weights), rests[0]
