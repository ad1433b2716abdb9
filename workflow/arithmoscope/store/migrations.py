"""Brings the settings that earlier format versions stored up to today's (docs/formats.md)."""

from typing import Any

# Before format version 3, a modular network left these out where they had these values.
MODEL = {"equals_token": False, "biases": True, "later_layers_scale": None}
TRAINING = {"checkpoints": None, "task": None, "weight_decay": 0.0, "beta_2": 0.999, "warmup_steps": 0}
TASK_OF_OPERATION = {"add": "a+b", "subtract": "a-b"}


def upgrade_settings(settings: dict[str, Any]) -> dict[str, Any]:
    """Return a provenance's settings, or a checkpoint's description, with every value written out."""
    upgraded = dict(settings)
    if "hidden_width" in settings.get("model", {}):
        upgraded["model"] = MODEL | settings["model"]
    if "operation" in settings.get("training", {}):
        training = TRAINING | settings["training"]
        operation = training.pop("operation")
        upgraded["training"] = training | {"task": training["task"] or TASK_OF_OPERATION[operation]}
    return upgraded
