"""Whatever a user hands over, as a `Recording`."""

import os
import sys
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from arithmoscope.adapters.answers import settle_task, undo_softmax
from arithmoscope.adapters.live.probing import record_live
from arithmoscope.adapters.options import ReadingOptions
from arithmoscope.adapters.saved.arrays import record_arrays
from arithmoscope.adapters.saved.files import named_arrays
from arithmoscope.adapters.saved.model_files import (
    SavedWeights,
    read_model_file,
    read_training,
    saved_weights,
)
from arithmoscope.adapters.saved.reader import check_values
from arithmoscope.adapters.saved.splits import given_split, saved_split
from arithmoscope.adapters.weights import weight_norm
from arithmoscope.errors import UserError
from arithmoscope.recordings.recording import Recording
from arithmoscope.tasks.task import Task, TaskLike, given_task, task_of_order


def record(
    source: Any,
    *,
    task: TaskLike | None = None,
    logits: Any = None,
    modulus: int | None = None,
    layout: str | None = None,
    position: int | None = None,
    layers: str | list[str] | tuple[str, ...] = (),
    first_class: int | None = None,
    tokens: str | Callable[..., Any] | None = None,
    activation: str | None = None,
    train: Any = None,
    gradients: bool = True,
) -> Recording:
    """Record what a network does on every pair of a task. Arrays load neither JAX nor PyTorch.

    Args:
        source: A PyTorch module, a TransformerLens model or an Equinox network; a state dict; a file of
            weights or of activations; an array of pre-activations over all pairs, or a dict or list of them;
            a JAX function of (a, b) that returns such arrays for one pair; or a `Recording`.
        task: A `Task`, a formula such as `a*b`, a group such as `S5`, or a table of answers or its file. By
            default it is what one of our checkpoints was trained on, or what the logits clearly follow, and
            otherwise addition.
        logits: For arrays: the logits, the name of them among the arrays, or a file that holds them.
        modulus: The number of elements, where nothing else shows it.
        layout: For arrays: the pre-activations' axes in order, such as `pair,position,neuron`.
        position: The token position to read. By default it is the last, or the one before the answer.
        layers: The names of the arrays, or of a PyTorch model's modules, that give pre-activations.
        first_class: The class of element 0, where special tokens come first and nothing else shows it.
        tokens: For a model or weights: how a pair is written, such as `a b =` or `0 a+2 b+2 1`; or a function
            from a and b to the model's input. By default the usual ways are tried.
        activation: For saved weights: `relu`, `gelu`, `gelu_new`, `silu` or `tanh`.
        train: The training pairs: a mask, row numbers or rows (a, b), or a file that holds them.
        gradients: Whether a model's gradient cosines are recorded, which takes most of the time.

    Example:
        >>> import numpy as np
        >>> record(np.ones((7 * 7, 20)), task="a-b").task.name
        'a-b mod 7'
    """
    if modulus is not None and modulus < 2:
        raise UserError("modulus must be at least 2.")
    task = given_task(task)
    order = task.order if isinstance(task, Task) else None
    if order and modulus not in (None, order):
        raise UserError(f"--modulus is {modulus}, and that of the task is {order}.")
    names = (layers,) if isinstance(layers, str) else tuple(layers)
    written: Any = tokens  # from Python it may be a function too
    reading = ReadingOptions(
        modulus or order, layout, position, names, logits, first_class, written, activation
    )

    if isinstance(source, type):
        raise UserError(f"{source.__name__} is a class. Give a model that was made from it.")
    if getattr(source, "__name__", "") in ("forward", "__call__"):
        source = getattr(source, "__self__", source)
    name = getattr(source, "__name__", type(source).__name__)
    step = None
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        name = path.name
        source = read_model_file(path, reading)
        trained_on, step = read_training(path)
        task = _with_trained_split(task, trained_on)
    elif isinstance(source, Recording | SavedWeights):
        name = source.name
    elif not callable(source):
        name = "arrays"
        weights = None if names else saved_weights("The state dict", source)
        source = weights or named_arrays(source, "pre")

    if isinstance(source, Mapping):
        _refuse_options(name, "arrays", reading, "tokens", "activation")
        recording = record_arrays(dict(source), reading, task, train)
    else:
        recording = _record_model(name, source, reading, task, gradients)
        if train is not None:
            recording = recording.with_split(given_split(train, recording.modulus))
    return replace(undo_softmax(recording), name=name, step=recording.step if step is None else step)


def _with_trained_split(task: Task | str | None, trained_on: Task | None) -> Task | str | None:
    """The task to measure on.

    One of our checkpoints brings its task and its split, unless another task is asked for.
    """
    if task is None or trained_on is None:
        return task or trained_on
    asked = task_of_order(task, trained_on.order)
    if not (asked.table == trained_on.table).all():
        return asked
    return replace(asked, split=trained_on.split, noisy=trained_on.noisy)


def _record_model(
    name: str, model: Any, reading: ReadingOptions, task: Task | str | None, gradients: bool
) -> Recording:
    if isinstance(model, Recording):
        _refuse_options(
            name, "a recording", reading, "layout", "position", "layers", "logits", "tokens", "activation"
        )
        if not model.pre and model.logits is None:
            raise UserError(f"{name} has neither pre-activations nor logits, so there is nothing to measure.")
        asked = _with_trained_split(
            task or task_of_order(model.task, reading.modulus or model.modulus), model.task
        )
        recording = replace(
            model,
            task=task_of_order(asked, model.modulus),
            task_source="given" if task else model.task_source,
        )
    elif isinstance(model, SavedWeights):
        _refuse_options(name, "saved weights", reading, "layout", "position", "logits")
        recording = replace(
            _record_weights(model, reading, task, gradients), weight_norm=weight_norm(model.tensors)
        )
    elif (torch := sys.modules.get("torch")) and isinstance(model, torch.nn.Module):
        from arithmoscope.adapters.live.torch_models import TorchModel

        _refuse_options(name, "a PyTorch module", reading, "layout", "logits", "activation")
        recording = record_live(TorchModel(model, reading.position, reading.layers), reading, task, gradients)
        recording = replace(recording, weight_norm=weight_norm(model))
    else:
        recording = _record_jax(name, model, reading, task, gradients)
    for values in (*recording.pre, *recording.post, recording.logits, recording.readout):
        if values is not None:
            check_values(f"The response of {name}", values)
    return recording


def _record_weights(
    saved: SavedWeights, reading: ReadingOptions, task: Task | str | None, gradients: bool
) -> Recording:
    from arithmoscope.adapters.live.saved_transformers import SavedTransformer

    try:
        model = SavedTransformer(saved.name, saved.tensors, reading.activation)
    except UserError as error:
        if "--activation" in str(error) or "finite" in str(error):
            raise error from None
        raise saved.cannot_run(str(error)) from None
    recording = record_live(model, reading, task, gradients)
    split, split_notes = saved_split(saved.beside, recording.modulus)
    notes = (*saved.notes, model.description, *recording.notes, *split_notes)
    assert recording.logits is not None
    doubts = saved.doubts if recording.task.accuracy(recording.logits) < 1 else ()
    return replace(
        recording.with_split(split), step=saved.step, notes=notes, warnings=(*recording.warnings, *doubts)
    )


def _record_jax(
    name: str, model: Any, reading: ReadingOptions, task: Task | str | None, gradients: bool
) -> Recording:
    """Record a `Network`, any other Equinox module, or a function of one pair."""
    from arithmoscope.adapters.live import jax_models
    from arithmoscope.adapters.live.equinox_models import EquinoxModel

    if isinstance(model, jax_models.Network):
        _refuse_options(
            name, "a network", reading, "layout", "position", "layers", "logits", "tokens", "activation"
        )
        if reading.modulus not in (None, model.modulus):
            raise UserError(f"The modulus given is {reading.modulus}, and that of {name} is {model.modulus}.")
        jax_models.check_size(name, model)
        recording = jax_models.record_network(model, task_of_order(task, model.modulus), gradients=gradients)
        settled, source, warnings = settle_task(task, model.modulus, recording.logits)
        return replace(recording, task=settled, task_source=source, warnings=tuple(warnings))
    if isinstance(model, jax_models.eqx.Module):
        live = EquinoxModel(model, reading.position)
        if live.is_classifier():
            _refuse_options(name, "an Equinox network", reading, "layout", "layers", "logits", "activation")
            return replace(record_live(live, reading, task, gradients), weight_norm=weight_norm(model))
    _refuse_options(name, "a function", reading, "tokens", "activation")
    outputs = jax_models.map_over_pairs(model, reading.modulus)
    return record_arrays(named_arrays(outputs, "pre"), reading, task)


def _refuse_options(name: str, kind: str, reading: ReadingOptions, *useless: str) -> None:
    """Refuse the options that do nothing for this kind of source.

    An option that would be passed over in silence is more likely a misunderstanding.
    """
    values = {**vars(reading), "layers": reading.layers or None}
    if reading.position == -1:  # which is what a model is read at anyway
        values["position"] = None
    if given := [option for option in useless if values[option] is not None]:
        uses = "are for models and weights" if given[0] in ("tokens", "activation") else "are for arrays"
        raise UserError(f"{name} is read as {kind}, and options such as --{given[0]} {uses}.")
