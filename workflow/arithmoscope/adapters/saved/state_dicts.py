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
    found = _final_weights(content)
    return None if found and _holds_logits(content) and not without_prefix(found[1], EMBEDDING) else found


def _final_weights(content: Mapping[Any, Any] | list[Any]) -> tuple[str, StateDict] | None:
    if _is_state_dict(content):
        return "", content  # type: ignore[return-value]
    parts = content if isinstance(content, Mapping) else {}
    for key in (
        *LAST,
        *(key for key in parts if key not in MANY and not re.search(r"optim|^\d+$", str(key))),
    ):
        if _is_state_dict(parts.get(key)):
            return str(key), parts[key]
    many = saved_checkpoints(content)
    return ("the last checkpoint", many[-1][1]) if many else None


def saved_checkpoints(content: Any) -> list[tuple[int | None, StateDict]]:
    """Each of a run file's checkpoints, with its step if the file gives one."""
    parts = content if isinstance(content, Mapping) else {MANY[0]: content}
    for many in (*map(parts.get, MANY), parts):
        if isinstance(many, Mapping):
            by_step = {int(step): find_state_dict(own) for step, own in many.items() if str(step).isdecimal()}
            return [(step, own[1]) for step, own in sorted(by_step.items()) if own]
        if isinstance(many, Sequence) and (found := [own[1] for own in map(find_state_dict, many) if own]):
            listed = (
                np.asarray(parts[name])
                for name in STEPS
                if hasattr(parts.get(name), "__len__") or hasattr(parts.get(name), "shape")
            )
            steps = next(
                (own.tolist() for own in listed if own.shape == (len(found),) and own.dtype.kind in "iu"),
                None,
            )
            return [*zip(steps or [*map(saved_step, many)], found, strict=False)]
    return []


def saved_step(content: Any) -> int | None:
    values = (content.get(key) for key in STEP) if isinstance(content, Mapping) else ()
    whole = (
        np.asarray(value) for value in values if isinstance(value, int) or getattr(value, "shape", None) == ()
    )
    return next((int(value) for value in whole if value.dtype.kind in "iu"), None)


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
    return any(hasattr(own, "shape") for own in inner) and not _is_state_dict(item)


def _holds_logits(content: Any) -> bool:
    return isinstance(content, Mapping) and len(getattr(content.get("logits"), "shape", ())) >= 2
