"""Settings that cannot reach a modular network, given its other settings."""

from collections.abc import Mapping
from typing import Any

from arithmoscope.modular.settings.training import OPTIMISERS
from arithmoscope.schema import plain_settings

IN_AN_MLP = "in an MLP. Use the recipe zhong or nanda, or architecture: attention_1"


def idle_settings(settings: Mapping[str, Any]) -> dict[str, str]:
    """Name each idle setting of a design's settings, with the end of a sentence on why it is idle.

    A user's own architecture or optimiser may read anything.
    """
    model, training = plain_settings({name: settings[name] for name in ("model", "training")}).values()
    idle: dict[str, str] = {}
    if "class" not in settings:
        idle |= _idle_in_model(model["kind"])
    if training["optimiser"] in OPTIMISERS:
        idle |= _idle_in_optimiser(training["optimiser"])
    by_token = model["kind"] == "decoder" or (training["batch_size"] is None and not model["layer_norm"])
    if "class" in settings or not by_token:
        idle["precision"] = "but in a decoder, or on full batches of our architectures without layer norms"
    if training["schedule"] == "triangle":
        idle["warmup_steps"] = "in the schedule triangle, which rises for half of the run"
    return idle


def _idle_in_model(kind: str) -> dict[str, str]:
    if kind.startswith("mlp"):
        return dict.fromkeys(["attention_rate", "heads", "equals_token", "later_layers_scale"], IN_AN_MLP)
    if kind == "decoder":
        return dict.fromkeys(["equals_token", "later_layers_scale"], "in a decoder")
    return {}


def _idle_in_optimiser(optimiser: str) -> dict[str, str]:
    idle: dict[str, str] = {}
    if optimiser != "grokfast":
        idle |= dict.fromkeys(["grokfast_alpha", "grokfast_lambda"], "unless the optimiser is grokfast")
    if optimiser not in ("sgd", "muon"):
        idle["momentum"] = "unless the optimiser is sgd or muon. Adam's is beta_1"
    if optimiser == "sgd":
        idle |= dict.fromkeys(["beta_1", "beta_2", "epsilon"], "in sgd, which has `momentum`")
    return idle
