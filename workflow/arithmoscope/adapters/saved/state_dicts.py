"""Finding the weights in a file: alone, beside an optimiser's state, or many in a run file."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from arithmoscope.adapters.saved.roles import PRE, WEIGHT

StateDict = Mapping[str, Any]

EMBEDDING = "embed.W_E"  # by which the weights that can be run are known
LAST = ("model", "state_dict", "model_state_dict", "model_state", "module", "net")
MANY = ("state_dicts", "checkpoints", "model_checkpoints")
STEPS = ("checkpoint_epochs", "checkpoint_steps", "saved_epochs", "epochs", "steps")
STEP = ("global_step", "step", "epoch")


def find_state_dict(content: Any) -> tuple[str, StateDict] | None:
    """The final weights and where they lay, unless the file has activations to read instead."""
    if not isinstance(content, Mapping | list) or _holds_activations(content):
        return None
    located = _final_weights(content)
    if located and _holds_logits(content) and not without_prefix(located[1], EMBEDDING):
        return None
    return located


def _final_weights(content: Mapping[Any, Any] | list[Any]) -> tuple[str, StateDict] | None:
    if _is_state_dict(content):
        return "", content  # type: ignore[return-value]
    parts = content if isinstance(content, Mapping) else {}
    other_keys = [key for key in parts if key not in MANY and not re.search(r"optim|^\d+$", str(key))]
    for key in (*LAST, *other_keys):
        if _is_state_dict(parts.get(key)):
            return str(key), parts[key]
    many = saved_checkpoints(content)
    return ("the last checkpoint", many[-1][1]) if many else None


def saved_checkpoints(content: Any) -> list[tuple[int | None, StateDict]]:
    """Each of a run file's checkpoints, with its step if the file gives one."""
    parts = content if isinstance(content, Mapping) else {MANY[0]: content}
    for many in (*map(parts.get, MANY), parts):
        if isinstance(many, Mapping):
            by_step = {
                int(step): find_state_dict(item) for step, item in many.items() if str(step).isdecimal()
            }
            return [(step, located[1]) for step, located in sorted(by_step.items()) if located]
        if isinstance(many, Sequence):
            state_dicts = [located[1] for located in map(find_state_dict, many) if located]
            if state_dicts:
                steps = _listed_steps(parts, len(state_dicts)) or [*map(saved_step, many)]
                return [*zip(steps, state_dicts, strict=False)]
    return []


def _listed_steps(parts: Mapping[Any, Any], count: int) -> list[int | None]:
    """The steps that a run file lists beside its `count` checkpoints, if it lists any."""
    for name in STEPS:
        listed = parts.get(name)
        if hasattr(listed, "__len__") or hasattr(listed, "shape"):
            steps = np.asarray(listed)
            if steps.shape == (count,) and steps.dtype.kind in "iu":
                return steps.tolist()
    return []


def saved_step(content: Any) -> int | None:
    """The step or the epoch that a file gives as a whole number, if it gives one."""
    if not isinstance(content, Mapping):
        return None
    for value in map(content.get, STEP):
        if isinstance(value, int) or getattr(value, "shape", None) == ():
            step = np.asarray(value)
            if step.dtype.kind in "iu":
                return int(step)
    return None


def without_prefix(weights: StateDict, known: str) -> dict[str, Any] | None:
    """The tensors, less whatever wrappers such as `module.` and `_orig_mod.` put before the name `known`."""
    plain = {re.sub(r"(?<![^.])_orig_mod\.", "", str(name)): tensor for name, tensor in weights.items()}
    prefixes = [name.removesuffix(known) for name in plain if f".{name}".endswith(f".{known}")]
    if len(prefixes) != 1:
        return None
    return {
        name.removeprefix(prefixes[0]): tensor
        for name, tensor in plain.items()
        if name.startswith(prefixes[0])
    }


def _is_state_dict(content: Any) -> bool:
    return isinstance(content, Mapping) and any(
        WEIGHT.search(str(name)) and hasattr(tensor, "shape") for name, tensor in content.items()
    )


def _holds_activations(content: Any, depth: int = 3) -> bool:
    items = content.items() if isinstance(content, Mapping) and depth else ()
    return any(
        (PRE.search(str(name)) and not WEIGHT.search(str(name)) and _are_arrays(item))
        or _holds_activations(item, depth - 1)
        for name, item in items
    )


def _are_arrays(item: Any) -> bool:
    inner = item.values() if isinstance(item, Mapping) else item if isinstance(item, list | tuple) else [item]
    return any(hasattr(element, "shape") for element in inner) and not _is_state_dict(item)


def _holds_logits(content: Any) -> bool:
    return isinstance(content, Mapping) and len(getattr(content.get("logits"), "shape", ())) >= 2
