"""A user's own architecture: building it, checking that it keeps `Network`'s promises, and loading it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import equinox as eqx
import jax

from arithmoscope.errors import UserError
from arithmoscope.modular.models.file_kinds import OWN_NETWORK
from arithmoscope.modular.models.network import Activations, Network, scaled
from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.source.user_code import check_call
from arithmoscope.store.checkpoints import read_header
from arithmoscope.store.weights import read_network


def initial_own(architecture: Any, settings: ModelSettings, options: Mapping[str, Any], seed: int) -> Network:
    """The network as it is before training."""
    if not (isinstance(architecture, type) and issubclass(architecture, Network)):
        name = getattr(architecture, "__name__", type(architecture).__name__)
        raise UserError(f"An architecture must be a subclass of arithmoscope.Network, and {name} is not.")
    check_call(architecture, "settings", "key", **options)
    if lacking := sorted(architecture.__abstractmethods__):
        raise UserError(f"{architecture.__name__} must define {' and '.join(lacking)}.")
    network: Network = architecture(settings, jax.random.key(seed), **options)  # type: ignore[call-arg, arg-type]
    _check(network, settings)
    return scaled(network, settings.init_scale)


def load_own(path: Path, architecture: type[Network]) -> Network:
    options = read_header(path)[1].settings.get("options", {})
    # Built for real, so that its constructor is free to use NumPy.
    return read_network(
        path, OWN_NETWORK, ModelSettings, lambda sizes: initial_own(architecture, sizes, options, 0)
    )


def _check(network: Network, settings: ModelSettings) -> None:
    name, n = type(network).__name__, settings.modulus
    if network.modulus != n:
        raise UserError(f"{name}.modulus must be settings.modulus, which is {n}.")
    found = eqx.filter_eval_shape(
        lambda model, a: model.forward(*model.embed(a, a)), network, jax.numpy.array(0)
    )
    if not isinstance(found, Activations) or not all(isinstance(side, tuple | list) for side in found[:2]):
        raise UserError(f"{name}.forward must return Activations(pre, post, logits), with tuples of layers.")
    pre, post = ([layer.shape for layer in side] for side in found[:2])
    if len(pre) != settings.depth:
        raise UserError(f"{name} has {len(pre)} hidden layers, and the setting depth is {settings.depth}.")
    if pre != post or any(len(shape) != 1 for shape in pre):
        raise UserError(f"{name}'s pre and post must be vectors of equal lengths, and are {pre} and {post}.")
    readout = eqx.filter_eval_shape(lambda model: model.readout(), network)
    for what, shape, wanted in (
        ("logits", found.logits.shape, (n,)),
        ("readout", readout.shape, (*pre[-1], n)),
    ):
        if shape != wanted:
            raise UserError(f"{name}'s {what} must have shape {wanted}, not {shape}.")
