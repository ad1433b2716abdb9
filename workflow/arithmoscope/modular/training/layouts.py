"""How a network's weights are held during training: as they are written, or in a faster arrangement."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import equinox as eqx
import jax
import numpy as np
from jaxtyping import Array, Float

from arithmoscope.devices import on_accelerator
from arithmoscope.errors import UserError
from arithmoscope.modular.models.attention import Transformer
from arithmoscope.modular.models.decoder import Decoder
from arithmoscope.modular.models.layers import is_layered
from arithmoscope.modular.models.mlp import MLP
from arithmoscope.modular.models.network import Network
from arithmoscope.modular.training.by_token import MLPByToken, TransformerByToken
from arithmoscope.modular.training.decoder_by_token import DecoderByToken
from arithmoscope.modular.training.panels import Panelled

Packed = Any  # a pytree with a network's weights, which is what the optimiser updates


class Layout(NamedTuple):
    """One way to hold a network, and to compute the very same logits from that.

    `prepare` takes the weights and a precision, and does the work that all of a step's pairs share. It gives
    a pytree, which is a function of a batch's a and b.
    """

    pack: Callable[[Any], Packed]
    prepare: Callable[[Packed, str], Callable[[Array, Array], Float[Array, "batch classes"]]]
    unpack: Callable[[Packed], Network]


def _unchanged(network: Network) -> Network:
    return network


AS_WRITTEN = Layout(_unchanged, lambda network, _: eqx.filter_vmap(network), _unchanged)
IN_PANELS = Layout(
    eqx.filter_jit(Panelled.of), lambda panelled, _: panelled.logits, eqx.filter_jit(Panelled.unpack)
)
# A subclass may compute something else, and is run as it is written.
BY_TOKEN: dict[type, Layout] = {
    MLP: AS_WRITTEN._replace(prepare=MLPByToken),
    Transformer: AS_WRITTEN._replace(prepare=TransformerByToken),
    Decoder: AS_WRITTEN._replace(prepare=DecoderByToken),
}


def fastest_layout(network: Network, full_batch: bool, may_rearrange: bool) -> Layout:
    """Choose a layout. An optimiser that looks at whole tensors must not have them cut up."""
    if full_batch or type(network) is Decoder:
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
