"""Whatever a user hands over, as a `Model` if it can be run, and otherwise as a `Recording`."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from arithmoscope.adapters.answers import undo_softmax
from arithmoscope.adapters.live.frameworks import read_live
from arithmoscope.adapters.options import ReadingOptions, reading_options
from arithmoscope.adapters.saved.arrays import SAVED, record_arrays
from arithmoscope.adapters.saved.files import NamedArrays, named_arrays
from arithmoscope.adapters.saved.model_files import read_model_file, read_training
from arithmoscope.adapters.saved.splits import given_split
from arithmoscope.adapters.saved.weight_files import SavedWeights, read_saved_weights, saved_weights
from arithmoscope.errors import UserError
from arithmoscope.option_names import option
from arithmoscope.recordings.limits import check_values
from arithmoscope.recordings.model import Model
from arithmoscope.recordings.recording import Recording
from arithmoscope.tasks.task import Task, TaskLike, given_task, task_of_order

Source = Model | Recording


def wrap(model: Any, *, task: TaskLike | None = None, **options: Any) -> Model:
    """Make a network runnable on a task, with sites that can be read and edited.

    Args:
        model: A PyTorch, Equinox or Flax model, or a function round one; a JAX function; a state dict; or a
            file of weights.
        task, options: How it is read, as for `record`.
    """
    source = read_source(model, task=task, **options)
    if isinstance(source, Recording):
        raise UserError(
            f"{source.name} holds what a network did, and cannot be run. Give the model or its weights."
        )
    return source


def record(source: Any, *, task: TaskLike | None = None, gradients: bool = True, **options: Any) -> Recording:
    """Record what a network does on every pair of a task. Arrays load neither JAX nor PyTorch.

    Args:
        source: Anything that `wrap` takes; a file of activations; an array of pre-activations over all pairs,
            or a dict or list of them; a JAX function of (a, b) that returns such arrays for one pair; or a
            `Model` or `Recording`.
        task: A `Task`, a formula such as `a*b`, a group such as `S5`, or a table of answers or its file. By
            default it is what one of our checkpoints was trained on, or what the logits clearly follow, and
            otherwise addition.
        gradients: Whether a model's gradient cosines are recorded, which takes most of the time.

    Keyword Args:
        modulus: The number of elements, where nothing else shows it.
        train: The training pairs: a mask, row numbers or rows (a, b), or a file that holds them.
        tokens: For a model or weights: how a pair is written, such as `a b =` or `0 a+2 b+2 1`; or a function
            from a and b to the model's input. By default it is the usual way that solves the task.
        position: The token position to read. By default it is the one where the model answers.
        first_class: The class of element 0, where special tokens come first and nothing else shows it.
        layers: The names of the arrays, or of a PyTorch model's modules, that give pre-activations.
        activation: For weights or arrays: `relu`, `gelu`, `gelu_new`, `silu`, `tanh` or `square`.
        weights: The state dict to run, in a file that has several.
        config: For weights: their TransformerLens config, as a mapping, the object or a JSON file.
        logits: For arrays: the logits, the name of them among the arrays, or a file that holds them.
        layout: For arrays: the pre-activations' axes in order, such as `pair,position,neuron`.

    Example:
        >>> import numpy as np
        >>> record(np.ones((7 * 7, 20)), task="a-b").task.name
        'a-b mod 7'
    """
    return recording_of(read_source(source, task=task, **options), gradients)


def recording_of(source: Source, gradients: bool) -> Recording:
    return source.record(gradients) if isinstance(source, Model) else source


def read_source(source: Any, *, task: TaskLike | None = None, train: Any = None, **given: Any) -> Source:
    """Open a source as what it is. The options are those of `record`."""
    options = reading_options(given)
    trained_on = source.task if isinstance(source, Source) else None
    name, step = _name_of(source), None
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        source = read_model_file(path, options)
        trained_on, step = read_training(path)
        trained_on = source.task if isinstance(source, Recording) else trained_on
    elif not (callable(source) or isinstance(source, Source | SavedWeights)):
        weights = None if options.layers else saved_weights("The state dict", source, options)
        source = weights or named_arrays(source, "pre")
    asked = _asked_task(task, trained_on)
    if isinstance(asked, Task):
        if options.modulus not in (None, asked.order):
            raise UserError(
                f"{option('modulus', options.modulus)} is given, and that of the task is {asked.order}."
            )
        options = replace(options, modulus=asked.order)

    read: Source
    if isinstance(source, NamedArrays):
        options.refuse(name, "arrays", "tokens", "weights", "config")
        read = undo_softmax(record_arrays(source, options, asked, train))
    else:
        if isinstance(source, Source):
            read = _read_again(source, options, asked, is_given=task is not None)
        elif isinstance(source, SavedWeights):
            read = read_saved_weights(source, options, asked)
        else:
            read = read_live(source, name, options, asked)
        if train is not None:
            read = replace(read, task=read.task.split_as(given_split(train, read.task.order)))
    return replace(read, name=name, step=read.step if step is None else step)


def _name_of(source: Any) -> str:
    if isinstance(source, str | os.PathLike):
        return Path(source).name
    if isinstance(source, Source | SavedWeights):
        return source.name
    if isinstance(source, type):
        raise UserError(f"{source.__name__} is a class. Give a model that was made from it.")
    if not callable(source):
        return "arrays"
    name = getattr(source, "__name__", type(source).__name__)
    if name in ("forward", "__call__") and hasattr(source, "__self__"):
        return type(source.__self__).__name__
    return "function" if name in ("<lambda>", "partial") else name


def _asked_task(task: TaskLike | None, trained_on: Task | None) -> Task | str | None:
    """Give the task to measure on. A source brings its own, with its split, unless another is asked for."""
    if task is None or (isinstance(task, str) and task in (SAVED, trained_on and trained_on.name)):
        return trained_on
    if trained_on is None:
        return given_task(task)
    asked = task_of_order(task, trained_on.order)
    if asked.split or not (asked.table == trained_on.table).all():
        return asked
    return replace(asked.split_as(trained_on.split), noisy=trained_on.noisy) if trained_on.split else asked


def _read_again(source: Source, options: ReadingOptions, task: Task | str | None, is_given: bool) -> Source:
    """Take a source that is already read, perhaps on another task."""
    kind = "a Model" if isinstance(source, Model) else "a recording"
    options.refuse(
        source.name,
        kind,
        "layout",
        "position",
        "layers",
        "logits",
        "tokens",
        "activation",
        "weights",
        "config",
    )
    source = replace(
        source,
        task=task_of_order(task, source.task.order),
        task_source="given" if is_given else source.task_source,
    )
    if isinstance(source, Model):
        return source
    if not source.pre and source.logits is None:
        raise UserError(
            f"{source.name} has neither pre-activations nor logits, so there is nothing to measure."
        )
    for values in (*source.pre, *source.post, source.logits, source.readout):
        if values is not None:
            check_values(f"The response of {source.name}", values)
    return undo_softmax(source)
