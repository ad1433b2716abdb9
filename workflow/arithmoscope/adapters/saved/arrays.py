"""The adapter for arrays as people save them, with warnings of whatever looks wrong."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from arithmoscope.adapters.answers import settle_task
from arithmoscope.adapters.options import ReadingOptions
from arithmoscope.adapters.saved import roles
from arithmoscope.adapters.saved.doubts import doubts_about
from arithmoscope.adapters.saved.files import NamedArrays, named_arrays, read_arrays
from arithmoscope.adapters.saved.own_arrays import take_extras, with_extras
from arithmoscope.adapters.saved.partial_grids import fill_in_zero
from arithmoscope.adapters.saved.reader import ArrayReader
from arithmoscope.adapters.saved.splits import given_split, saved_split
from arithmoscope.adapters.saved.state_dicts import saved_step
from arithmoscope.adapters.saved.tokens import SavedTokens, read_tokens
from arithmoscope.errors import UserError
from arithmoscope.measures.activations import ACTIVATIONS, activation_name
from arithmoscope.option_names import option
from arithmoscope.recordings.choices import Choice, as_options, reasons
from arithmoscope.recordings.limits import check_values, limit_exceeded
from arithmoscope.recordings.recording import Layer, Recording
from arithmoscope.tasks.recognition import name_table
from arithmoscope.tasks.task import Task, task_of_order

SAVED = "the saved answers"


def record_arrays(
    arrays: NamedArrays, reading: ReadingOptions, task: Task | str | None, train: Any = None
) -> Recording:
    """Make a recording of named arrays, settling which are the layers and how their axes lie.

    `reading.logits` is an array, the name of one of `arrays`, a file, or None to look for them by name.
    """
    logits_name = _find_logits(arrays, reading.logits)
    extras = take_extras(arrays)
    names = roles.layer_names(arrays, reading.layers, logits_name)
    if not names and logits_name is None:
        raise UserError(
            "Found no floating-point array with two axes or more. "
            f"The arrays are: {roles.list_names([*arrays])}."
        )
    lacks_zero = fill_in_zero(arrays, task)
    tokens = read_tokens(arrays)
    if tokens and (nonzero := _on_nonzero_residues(task, tokens, reading.modulus)):
        task = nonzero
        reading = replace(reading, modulus=nonzero.order)
    reader = ArrayReader(arrays, reading, tokens)
    source = "given"
    if task is None and reader.tokens and reader.tokens.answers is not None:
        answers = reader.tokens.answers
        task = name_table(answers * (np.arange(len(answers)) > 0) if lacks_zero else answers, SAVED)
        source = "given" if task.name == SAVED else "recognised"
    logits = None if logits_name is None else reader.logits(logits_name, task, names)
    chosen = reader.layouts(names, any_will_do=not reading.layers and not any(map(roles.PRE.search, names)))
    roles.check_order(arrays, [*chosen], reading.layers)
    assert reader.modulus is not None  # the logits or the first layer settled it
    widths = [width for layout in chosen.values() for width in layout.widths]
    if why := limit_exceeded(reader.modulus, widths):
        raise UserError(f"The input {why} Choose fewer layers with {option('layers')}.")
    settled, settled_source, task_choices, task_warnings = settle_task(task, reader.modulus, logits)
    if lacks_zero and settled.defined[:, 0].any():
        raise UserError(
            f"The rows with b = 0 are missing, and {settled.name} is defined there. Give the task."
        )
    warnings = [*task_warnings]
    activate = _activation(reading.activation)
    pre: list[Layer] = []
    post: list[Layer] = []
    origins = []
    for name, layout in chosen.items():
        stack = reader.read_as(name, layout)
        count = layout.sizes.get("position")
        at = f", position {reader.position(layout) % count}" if count else ""
        after = roles.PRE.sub("post", name)
        is_saved = (
            after != name and after in arrays and arrays[after].values.shape == arrays[name].values.shape
        )
        post += [*(reader.read_as(after, layout) if is_saved and not reading.activation else activate(stack))]
        for index, layer in enumerate(stack):
            layer_name = f"{name}[{index}]" if len(stack) > 1 else name
            check_values(layer_name, layer)
            warnings += doubts_about(layer_name, layer, settled)
            if not pre:
                reader.doubt_position(name, layout, layer, settled)
            pre.append(layer)
            origins.append(f"{layer_name}, read as {layout}{at}")
    if train is None:
        split, split_notes = saved_split(arrays, reader.modulus, reader.rows)
    else:
        split = given_split(train, reader.modulus, reader.rows)
        split_notes = []
    choices = [*reader.choices, *task_choices, *map(Choice, split_notes)]
    if pre and not reading.activation and any((layer.max(axis=(0, 1)) < 0).any() for layer in pre):
        choices.append(
            Choice(
                f"Unless activations are saved too, or {option('activation')} is given, a ReLU is assumed."
            )
        )
    recording = Recording(
        settled,
        tuple(pre),
        tuple(post),
        logits=logits,
        step=saved_step({name: saved.values for name, saved in arrays.items()}),
        origins=tuple(origins),
        warnings=(*reader.warnings, *warnings),
        task_source=source if settled_source == "given" else settled_source,
        notes=reasons(choices),
        settled=as_options(choices),
    )
    return with_extras(recording.with_split(split), extras, is_whole=not reading.layers)


def _activation(name: str | None) -> Callable[[np.ndarray], np.ndarray]:
    if activation_name(name or "relu") not in ACTIVATIONS:
        raise UserError(
            f"{option('activation')} must be one of {', '.join(ACTIVATIONS)}, and it is {name!r}."
        )
    return ACTIVATIONS[activation_name(name or "relu")]


def _on_nonzero_residues(task: Task | str | None, tokens: SavedTokens, modulus: int | None) -> Task | None:
    """The task without 0, if the tokens run from 1 and the task has such a form.

    Products modulo a prime are often saved without the pairs that have a 0.
    """
    if task is None or tokens.ids.tolist() != [*range(1, tokens.modulus + 1)] or modulus == tokens.modulus:
        return None
    try:
        return task_of_order(task, tokens.modulus + 1).without_zero()
    except UserError:
        return None


def _find_logits(arrays: NamedArrays, logits: Any) -> str | None:
    """The name of the logits among `arrays`, to which they are added if they come from elsewhere."""
    if logits is None:
        return roles.logits_name(arrays)
    if not isinstance(logits, str | os.PathLike):
        others = named_arrays(logits, "logits")
    elif str(logits) in arrays:
        return str(logits)
    elif Path(logits).expanduser().exists():
        others = read_arrays(Path(logits).expanduser())
    else:
        raise UserError(
            f"{option('logits', logits)} is neither a file nor one of the arrays: "
            f"{roles.list_names([*arrays])}."
        )
    name = next(iter(others)) if len(others) == 1 else roles.logits_name(others)
    if name is None:
        raise UserError(
            f"{option('logits')}: none of its arrays is named logits. They are: "
            f"{roles.list_names([*others])}."
        )
    arrays["logits"] = others[name]
    return "logits"
