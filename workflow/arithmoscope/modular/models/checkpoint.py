"""A modular network from its checkpoint, or as it was before training."""

from collections.abc import Sequence
from pathlib import Path

import equinox as eqx
import jax

from arithmoscope.modular.models.architectures import build
from arithmoscope.modular.models.file_kinds import NETWORK
from arithmoscope.modular.models.network import Network
from arithmoscope.modular.models.own import import_architecture, initial_own
from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.store.provenance import Provenance
from arithmoscope.store.sections import restore_settings
from arithmoscope.store.weights import read_network


def initial_network(settings: ModelSettings, seed: int) -> Network:
    """The network as it is before training."""
    return build(settings, jax.random.key(seed))


def untrained_network(provenance: Provenance, source: Sequence[Path]) -> Network:
    """`source` holds the file of a user's own architecture, and is empty for the paper's."""
    given = provenance.settings
    sizes = restore_settings(ModelSettings, given["model"])
    if not source:
        return initial_network(sizes, given["seed"])
    return initial_own(import_architecture(source[0], given["class"]), sizes, given["options"], given["seed"])


def load_network(path: Path) -> Network:
    return read_network(
        path, NETWORK, ModelSettings, lambda settings: eqx.filter_eval_shape(initial_network, settings, 0)
    )
