"""Handing a live model to the adapter of its framework."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from inspect import getclosurevars, isfunction
from itertools import islice
from typing import Any

from arithmoscope.adapters.adapter import PROBE, Adapter, DoesNotRun, Inputs, required_arguments
from arithmoscope.adapters.answers import settle_task, task_agreement, undo_softmax
from arithmoscope.adapters.guessing.reading import read_model
from arithmoscope.adapters.options import ReadingOptions
from arithmoscope.adapters.saved.arrays import record_arrays
from arithmoscope.adapters.saved.files import named_arrays
from arithmoscope.adapters.token_formats import parse_tokens
from arithmoscope.errors import UserError
from arithmoscope.option_names import option
from arithmoscope.recordings.limits import limit_exceeded
from arithmoscope.recordings.model import Model
from arithmoscope.recordings.recording import Recording
from arithmoscope.tasks.task import Task, task_of_order

SPECIAL_CLASSES = 3  # the most that an untrained function's logits are taken to have beside the numerals


def read_live(model: Any, name: str, options: ReadingOptions, task: Task | str | None) -> Model | Recording:
    """Read a callable. One that only returns its activations gives a recording, and any other a Model."""
    if getattr(model, "__name__", "") in ("forward", "__call__"):
        model = getattr(model, "__self__", model)
    options.refuse(name, "a live model", "activation", "weights", "config")
    ours = sys.modules.get("arithmoscope.modular.models.network")
    if ours and isinstance(model, ours.Network):
        return _read_network(model, name, options, task)
    torch = sys.modules.get("torch")
    if torch and any(isinstance(part, torch.nn.Module | torch.Tensor) for part in _parts(model)):
        return _read_torch(model, name, options, task)
    try:
        return _read_jax(model, name, options, task)
    except DoesNotRun:
        if torch and not hasattr(model, "__dataclass_fields__"):  # its tensors may lie deeper than was seen
            with suppress(DoesNotRun):
                return _read_torch(model, name, options, task)
        raise


def _parts(model: Any, depth: int = 3) -> Iterator[Any]:
    """Yield a callable, and what it holds or closes over."""
    yield model
    inner: list[Any] = []
    if isinstance(model, partial):
        inner = [model.func, *model.args, *model.keywords.values()]
    elif isfunction(model):
        variables = getclosurevars(model)
        inner = [*variables.nonlocals.values(), *variables.globals.values(), *(model.__defaults__ or ())]
    elif hasattr(model, "__self__"):
        inner = [model.__self__]
    elif isinstance(model, dict | list | tuple):
        inner = [*islice(model.values() if isinstance(model, dict) else model, 8)]
    for part in inner if depth else ():
        yield from _parts(part, depth - 1)


def _read_network(network: Any, name: str, options: ReadingOptions, task: Task | str | None) -> Model:
    from arithmoscope.adapters.live.networks import network_model

    options.refuse(name, "a network of ours", "layout", "position", "layers", "logits", "tokens")
    if options.modulus not in (None, network.modulus):
        raise UserError(f"The modulus given is {options.modulus}, and that of {name} is {network.modulus}.")
    model = network_model(network, task_of_order(task, network.modulus))
    settled = settle_task(task, network.modulus, model.run().logits)
    return replace(
        model,
        task=settled.task,
        task_source=settled.source,
        choices=settled.choices,
        warnings=settled.warnings,
    )


def _read_torch(model: Any, name: str, options: ReadingOptions, task: Task | str | None) -> Model:
    from arithmoscope.adapters.live.torch_adapter import TorchAdapter

    options.refuse(name, "a PyTorch model", "layout", "logits")
    return read_model(TorchAdapter(model, name, options), options, task)


def _read_jax(model: Any, name: str, options: ReadingOptions, task: Task | str | None) -> Model | Recording:
    from arithmoscope.adapters.live.jax_adapter import JaxAdapter, map_over_pairs

    is_of_a_pair = required_arguments(model, name) == 2 and not options.tokens
    names_arrays = options.layout or options.layers or options.logits is not None
    if not (is_of_a_pair and names_arrays):
        options.refuse(name, "a JAX model", "layout", "layers", "logits")
        try:
            adapter = JaxAdapter(model, name, options)
            if not is_of_a_pair or _gives_logits(adapter, options.modulus, task):
                return read_model(adapter, options, task)
        except DoesNotRun:
            if not is_of_a_pair:
                raise
    if options.modulus is None:
        raise UserError(f"A function of (a, b) needs its modulus, as in {option('modulus', 59)}.")
    if why := limit_exceeded(options.modulus, []):
        raise UserError(f"The function {why}")
    try:
        arrays = named_arrays(map_over_pairs(model, options.modulus), "pre")
    except Exception as error:  # a function fails in its own way on what it was not written for
        raise DoesNotRun.because(name, f"It fails with {type(error).__name__}: {error}") from None
    return undo_softmax(record_arrays(arrays, options, task))


def _gives_logits(adapter: Adapter, order: int | None, task: Task | str | None) -> bool:
    """Whether a function of (a, b) gives logits, and not a layer's pre-activations."""
    if order is None:
        return True
    inputs = Inputs(order, parse_tokens("a b", order))
    width = adapter.outputs(inputs, PROBE).shape[-1]
    if width <= order + SPECIAL_CLASSES or limit_exceeded(order, []):
        return width >= order
    outputs = adapter.outputs(inputs, inputs.pairs)[:, -1, :order]
    return bool(adapter.trace(inputs, -1).layers or task_agreement(outputs.reshape(order, order, -1), task))
