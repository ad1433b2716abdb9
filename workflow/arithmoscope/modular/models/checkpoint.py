"""A modular network from its checkpoint."""

from pathlib import Path

import equinox as eqx
import jax

from arithmoscope.modular.models.architectures import build
from arithmoscope.modular.models.file_kinds import NETWORK
from arithmoscope.modular.models.network import Network
from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.store.networks import read_network


def initial_network(settings: ModelSettings, seed: int) -> Network:
    """The network as it is before training."""
    return build(settings, jax.random.key(seed))


def load_network(path: Path) -> Network:
    return read_network(
        path, NETWORK, ModelSettings, lambda settings: eqx.filter_eval_shape(initial_network, settings, 0)
    )
