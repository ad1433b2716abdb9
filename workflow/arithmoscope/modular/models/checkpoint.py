"""A modular network from its checkpoint, or as it was before training."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import equinox as eqx
import jax

from arithmoscope.modular.models.architectures import build
from arithmoscope.modular.models.file_kinds import NETWORK
from arithmoscope.modular.models.network import Network
from arithmoscope.modular.models.own import initial_own
from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.source.user_code import UserCode
from arithmoscope.store.sections import restore_settings
from arithmoscope.store.weights import read_network


def initial_network(settings: ModelSettings, seed: int) -> Network:
    """The network as it is before training."""
    return build(settings, jax.random.key(seed))


def untrained_network(settings: Mapping[str, Any], source: Path | None) -> Network:
    """Build the network that a provenance's settings describe. `source` is a user's own architecture."""
    sizes = restore_settings(ModelSettings, settings["model"])
    if source is None:
        return initial_network(sizes, settings["seed"])
    architecture = UserCode(source, settings["class"]).load()
    return initial_own(architecture, sizes, settings["options"], settings["seed"])


def load_network(path: Path) -> Network:
    return read_network(
        path, NETWORK, ModelSettings, lambda settings: eqx.filter_eval_shape(initial_network, settings, 0)
    )
