"""From settings to an untrained network."""

from jaxtyping import PRNGKeyArray

from arithmoscope.modular.models.attention import Transformer
from arithmoscope.modular.models.mlp import MLP
from arithmoscope.modular.models.network import Network
from arithmoscope.modular.settings.model import ModelSettings


def build(settings: ModelSettings, key: PRNGKeyArray) -> Network:
    """An untrained network. `eqx.filter_eval_shape(build, settings, key)` gives its shapes at no cost."""
    if settings.kind == "attention":
        return Transformer(settings, key)
    return MLP(settings, key)
