"""Brings the settings that earlier format versions stored up to today's (docs/formats.md)."""

import re
from typing import Any

# Before format version 3, a modular network left these out, or had no choice but these values.
MODEL = {
    **{"equals_token": False, "biases": True, "later_layers_scale": None},
    **{"activation": "relu", "layer_norm": False, "initialisation": "lecun", "init_scale": 1.0},
}
TRAINING = {
    **{"checkpoints": None, "task": None, "weight_decay": 0.0, "beta_2": 0.999, "warmup_steps": 0},
    **{"optimiser": "adamw", "beta_1": 0.9, "epsilon": 1e-8, "schedule": "constant"},
    **{"momentum": None, "grokfast_alpha": 0.98, "grokfast_lambda": 2.0},
    **{"loss": "cross_entropy", "label_noise": 0.0, "fixed_norm": False, "precision": "float32"},
}
TASK_OF_OPERATION = {"add": "a+b", "subtract": "a-b"}
DIVISION = re.compile(r".*(/|\^\(?-).* mod \d+")  # which was trained with the answer 0 for x/0
LATER_LAYERS_SCALE = {2: 0.1, 3: 0.5}  # of an attention model, by depth, where the setting was empty


def upgrade_settings(settings: dict[str, Any]) -> dict[str, Any]:
    """Return a provenance's settings, or a checkpoint's description, with every value written out."""
    upgraded = dict(settings)
    if "hidden_width" in settings.get("model", {}):
        upgraded["model"] = _upgrade_model(MODEL | settings["model"])
    if "l2_penalty" in settings.get("training", {}):
        training = TRAINING | settings["training"]
        operation = training.pop("operation", "add")
        task = training["task"] or TASK_OF_OPERATION[operation]
        if "optimiser" not in settings["training"] and DIVISION.fullmatch(task):
            task += ", on all pairs"
        upgraded["training"] = training | {"task": task}
    return upgraded


def _upgrade_model(model: dict[str, Any]) -> dict[str, Any]:
    by_depth = LATER_LAYERS_SCALE if model.get("kind") == "attention" else {}
    return model | {
        "later_layers_scale": model["later_layers_scale"] or by_depth.get(model.get("depth", 1), 1.0)
    }
