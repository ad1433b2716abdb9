"""Finding the weights in a file: alone, beside an optimiser's state, or many in a run file."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from arithmoscope.adapters.saved.lens_weights import EMBEDDINGS
from arithmoscope.adapters.saved.roles import PRE, WEIGHT, list_names
from arithmoscope.errors import UserError
from arithmoscope.option_names import option
from arithmoscope.recordings.choices import Choice

StateDict = Mapping[str, Any]

LAST = ("model", "state_dict", "model_state_dict", "model_state", "module", "net")
MANY = ("state_dicts", "checkpoints", "model_checkpoints")
STEPS = ("checkpoint_epochs", "checkpoint_steps", "saved_epochs", "epochs", "steps")
STEP = ("global_step", "step", "epoch")


class Located(NamedTuple):
    """Some weights, with what is to be said of any others that lay beside them."""

    weights: StateDict
    choices: tuple[Choice, ...] = ()


def find_state_dict(content: Any, asked: str | None = None) -> Located | None:
    """Find the final weights, or those under the key `asked`, unless the file has activations instead."""
    if not isinstance(content, Mapping | list) or _holds_activations(content):
        return None
    if _is_state_dict(content):
        candidates: dict[str, Any] = {"": content}
    else:
        parts = content.items() if isinstance(content, Mapping) else ()
        candidates = {
            str(key): item
            for key, item in parts
            if _is_state_dict(item) and key not in MANY and not re.search(r"optim|^\d+$", str(key))
        }
        if not candidates.keys() & {*LAST} and (many := saved_checkpoints(content)):
            candidates["the last checkpoint"] = many[-1][1]
    if not candidates or (_holds_logits(content) and not any(map(_prefixes, candidates.values()))):
        return None
    key = _choose([*candidates], asked if asked in candidates else None)
    if asked not in (None, key, *_prefixes(candidates[key])):
        raise UserError(
            f"{option('weights', asked)} names no state dict. There are: "
            f"{list_names([*filter(None, candidates)])}."
        )
    return Located(candidates[key], _said_of(key, [*candidates]))


def transformer_tensors(weights: StateDict, asked: str | None = None) -> Located | None:
    """Give a transformer's tensors, less any prefix such as `module.`, or None in an unknown naming."""
    prefixes = _prefixes(weights)
    if not prefixes:
        return None
    prefix = _choose(prefixes, asked if asked in prefixes else None)
    plain = {_unwrapped(name): tensor for name, tensor in weights.items()}
    start = f"{prefix}." if prefix else ""
    others = [name for name in plain if not name.startswith(start)]
    tensors = {name.removeprefix(start): tensor for name, tensor in plain.items() if name.startswith(start)}
    return Located(
        tensors, (Choice(f"Passed over, as no part of {prefix}: {list_names(others)}."),) if others else ()
    )


def _choose(names: Sequence[str], asked: str | None) -> str:
    """Take the only weights, or the only ones under a name that means the model.

    Any other choice is asked.
    """
    usual = [name for name in names if name in LAST]
    if asked is not None or len(names) == 1 or len(usual) == 1:
        return asked if asked is not None else (usual or names)[0]
    choices = " or ".join(option("weights", name) for name in names[:6])
    raise UserError(f"There are several sets of weights. Say which to run: {choices}.")


def _said_of(key: str, keys: Sequence[str]) -> tuple[Choice, ...]:
    others = [other for other in keys if other != key]
    instead = f", and not of {list_names(others)}, which {option('weights')} can choose" if others else ""
    return (Choice(f"The weights are those of {key}{instead}."),) if key else ()


def _prefixes(weights: StateDict) -> list[str]:
    """List what comes before the embedding's name, in each transformer among some weights."""
    names = [*dict.fromkeys(map(_unwrapped, weights))]
    prefixes = [
        name[: -len(known) - 1] for name in names for known in EMBEDDINGS if f".{name}".endswith(f".{known}")
    ]
    blocks = re.compile(r"\.?(blocks|layers)\.0\.attn\.")
    return [p for p in prefixes if any(name.startswith(p) and blocks.match(name, len(p)) for name in names)]


def _unwrapped(name: object) -> str:
    return re.sub(r"(?<![^.])(_orig_mod|_original_component)\.", "", str(name))


def saved_checkpoints(content: Any) -> list[tuple[int | None, StateDict]]:
    """Each of a run file's checkpoints, with its step if the file gives one."""
    parts = content if isinstance(content, Mapping) else {MANY[0]: content}
    for many in (*map(parts.get, MANY), parts):
        if isinstance(many, Mapping):
            by_step = {
                int(step): find_state_dict(item) for step, item in many.items() if str(step).isdecimal()
            }
            return [(step, located.weights) for step, located in sorted(by_step.items()) if located]
        if isinstance(many, Sequence):
            state_dicts = [located.weights for located in map(find_state_dict, many) if located]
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
