"""From settings to an untrained network."""

from jaxtyping import PRNGKeyArray

from arithmoscope.modular.models.attention import NormedTransformer, Transformer
from arithmoscope.modular.models.decoder import Decoder
from arithmoscope.modular.models.mlp import MLP, NormedMLP
from arithmoscope.modular.models.network import Network, scaled
from arithmoscope.modular.settings.model import ModelSettings


def build(settings: ModelSettings, key: PRNGKeyArray) -> Network:
    """An untrained network. `eqx.filter_eval_shape(build, settings, key)` gives its shapes at no cost."""
    return scaled(_architecture(settings)(settings, key), settings.init_scale)


def _architecture(settings: ModelSettings) -> type[MLP | Transformer | Decoder]:
    if settings.kind == "decoder":
        return Decoder
    if settings.kind == "attention":
        return NormedTransformer if settings.layer_norm else Transformer
    return NormedMLP if settings.layer_norm else MLP
