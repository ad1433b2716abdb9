"""The adapter for PyTorch, TransformerLens among it.

It watches a forward pass, and leaves the model as it was.
"""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from arithmoscope.adapters.live.probing import Inputs, Response, constant_readout, operand_rows
from arithmoscope.adapters.live.token_formats import TokenFormat
from arithmoscope.adapters.live.torch_layers import Watcher, by_pair
from arithmoscope.adapters.saved.roles import list_names
from arithmoscope.errors import UserError


class TorchModel:
    """A PyTorch module as a `LiveModel`."""

    def __init__(self, model: nn.Module, position: int | None, layers: Sequence[str]) -> None:
        while isinstance(inner := getattr(model, "_orig_mod", None), nn.Module) or isinstance(
            model, nn.DataParallel | nn.parallel.DistributedDataParallel
        ):
            model = inner or model.module
        self._model = model
        self._position = -1 if position is None else position
        self.name = type(model).__name__
        if isinstance(model, torch.jit.ScriptModule):
            raise UserError("TorchScript hides a model's layers. Give the module that it was made from.")
        modules = dict(model.named_modules())
        self._layers = [name for pattern in layers for name in modules if fnmatchcase(name, pattern)]
        if layers and not self._layers:
            raise UserError(
                f"layers: {self.name} has no module named {layers[0]}. It has: {list_names([*modules][1:])}."
            )
        table_sizes = [
            module.num_embeddings
            for name, module in modules.items()
            if isinstance(module, nn.Embedding | nn.EmbeddingBag) and "pos" not in name.lower()
        ]
        self.vocabulary = max(table_sizes, default=None) or _lens_vocabulary(model)
        required = [
            parameter
            for parameter in inspect.signature(model.forward).parameters.values()
            if parameter.default is parameter.empty and parameter.kind < parameter.VAR_POSITIONAL
        ]
        self._apart = len(required) == 2
        self._one_hot = 0 if self.vocabulary else self._one_hot_width()
        self.takes_tokens = not (self._apart or self._one_hot)

    def outputs(self, inputs: Inputs) -> np.ndarray:
        with _evaluating(self._model), torch.no_grad():
            return _grid(self._run(inputs), inputs.order)

    def respond(self, inputs: Inputs, classes: np.ndarray, gradients: bool) -> Response:
        n = inputs.order
        with _evaluating(self._model), torch.inference_mode(False), torch.enable_grad():
            arguments = self._arguments(inputs)
            with Watcher(self._model, self._layers, n * n) as watcher:
                output = self._model(*arguments)
            logits = self._last(_logits_of(output), n)[:, classes]
            layers = watcher.layers()
            if not layers:
                raise UserError(
                    f"Found no nonlinearity in {self.name}. Name the modules whose outputs feed one, with "
                    "`layers`."
                )
            # For each operand, the lookup that embeds it and a function that picks its position.
            rows = {
                operand_rows(_grid(pick(lookup), n)): (lookup, pick)
                for lookup, pick in reversed(watcher.embedding_rows())
            }
            tables = cosines = None
            if {"a", "b"} <= {*rows}:
                lookup_a, pick_a = rows["a"]
                lookup_b, pick_b = rows["b"]
                tables = _grid(pick_a(lookup_a), n)[:, 0], _grid(pick_b(lookup_b), n)[0]
                if gradients:
                    cosines = _cosines(logits, rows["a"], rows["b"]).reshape(n, n, n)
            readout = None if self._layers else self._readout(inputs, classes)
        pre = tuple(_grid(self._last(layer.pre, n), n) for layer in layers)
        post = tuple(_grid(self._last(layer.post, n), n) for layer in layers)
        origins = tuple(layer.origin for layer in layers)
        return Response(pre, post, origins, readout, tables, cosines)

    def _one_hot_width(self) -> int:
        """The length of the one-hot row that the model takes, or 0 if it takes tokens.

        It may look tokens up in a bare matrix, or make them one-hot itself.
        """
        weight = next((parameter for parameter in self._model.parameters() if parameter.ndim == 2), None)
        if weight is None:
            return 0
        rows = [(2,)] if self._apart else [(2, length) for length in range(2, 6)]
        trials = [(0, weight.new_zeros(shape, dtype=torch.long)) for shape in rows]
        trials += [(width, weight.new_zeros(2, width)) for width in weight.shape]
        for width, example in trials:
            arguments = [example, example] if self._apart else [example]
            # Each model fails in its own way.
            with _evaluating(self._model), torch.no_grad(), suppress(Exception):
                self._model(*arguments)
                return width
        return 0

    def _run(self, inputs: Inputs) -> Tensor:
        return self._last(_logits_of(self._model(*self._arguments(inputs))), inputs.order)

    def _arguments(self, inputs: Inputs, pairs: slice = slice(None)) -> Sequence[Any]:
        weight = next(self._model.parameters(), torch.zeros(()))
        n = inputs.order
        a, b = torch.cartesian_prod(torch.arange(n), torch.arange(n))[pairs].to(weight.device).T
        if not isinstance(inputs.tokens, TokenFormat):
            arguments = inputs.tokens(a, b)
            return arguments if isinstance(arguments, tuple) else [arguments]
        if self._one_hot:
            width = self._one_hot if self._apart else self._one_hot // 2
            a, b = (nn.functional.one_hot(operand, width).to(weight.dtype) for operand in (a, b))
            return [a, b] if self._apart else [torch.cat([a, b], dim=1)]
        columns = inputs.tokens.columns(a, b)
        return columns if self._apart else [torch.stack(columns, dim=1)]

    def _last(self, values: Tensor, n: int, pairs: int | None = None) -> Tensor:
        """One vector a pair, from a tensor that may have positions, batch first or sequence first."""
        values = by_pair(values, pairs or n * n)
        if values.shape[1] > 1 and not -values.shape[1] <= self._position < values.shape[1]:
            raise UserError(
                f"position {self._position} is out of range: there are {values.shape[1]}, from 0."
            )
        return values[:, self._position if values.shape[1] > 1 else 0]

    def _readout(self, inputs: Inputs, classes: np.ndarray) -> np.ndarray | None:
        """The matrix from the last layer to the logits, or None if they are not linear in it.

        It is the same for every pair, so a few are enough to find it, and to see if it is not.
        """
        few = slice(None, None, max(1, inputs.order**2 // 18))
        arguments = self._arguments(inputs, few)
        count = len(range(inputs.order**2)[few])
        with Watcher(self._model, [], count) as watcher:
            output = self._model(*arguments)
        logits = self._last(_logits_of(output), inputs.order, count)[:, classes]
        post = watcher.layers()[-1].post
        if not (post.requires_grad and logits.requires_grad):
            return None
        gradients = [
            torch.autograd.grad(column.sum(), post, retain_graph=True, materialize_grads=True)[0]
            for column in logits.T
        ]
        slopes = [_numpy(self._last(gradient, inputs.order, count)) for gradient in gradients]
        return constant_readout(np.stack(slopes, axis=-1))


@contextmanager
def _evaluating(model: nn.Module) -> Iterator[None]:
    """Turn dropout off, and put each module's mode and the random state back afterwards."""
    modes = {module: module.training for module in model.modules()}
    try:
        with torch.random.fork_rng(devices=[]):
            model.eval()
            yield
    finally:
        for module, mode in modes.items():
            module.training = mode


def _cosines(logits: Tensor, *operands: tuple[Tensor, Callable[[Tensor], Tensor]]) -> np.ndarray:
    """For each pair and class, the cosine between the logit's gradients by the two embeddings.

    A pair's logits depend on its own embeddings alone, so one backward pass serves every pair.
    """
    cosines = []
    for column in logits.T:
        gradients = torch.autograd.grad(
            column.sum(), [lookup for lookup, _ in operands], retain_graph=True, materialize_grads=True
        )
        g_a, g_b = (pick(gradient).double() for (_, pick), gradient in zip(operands, gradients, strict=True))
        cosines.append(((g_a * g_b).sum(dim=1) / (g_a.norm(dim=1) * g_b.norm(dim=1))).clamp(-1, 1))
    return _numpy(torch.stack(cosines, dim=1))


def _logits_of(output: Any) -> Tensor:
    if isinstance(output, Mapping) and "logits" in output:
        return output["logits"]
    if isinstance(output, tuple | list):  # a loss, or None in its place, may come first
        return next(item for item in output if getattr(item, "ndim", 0) >= 2)
    return getattr(output, "logits", output)


def _lens_vocabulary(model: nn.Module) -> int | None:
    """The number of tokens that `W_E` embeds, if the model has one.

    TransformerLens holds `W_E` by token, and Nanda's code by feature.

    `W_pos` says which axis is the width.
    """
    shapes = {name.rpartition(".")[2]: parameter.shape for name, parameter in model.named_parameters()}
    if "W_E" not in shapes or "W_pos" not in shapes:
        return None
    rows, columns = shapes["W_E"][:2]
    return rows if columns == shapes["W_pos"][-1] else columns


def _numpy(values: Tensor) -> np.ndarray:
    return values.detach().float().cpu().numpy().copy()


def _grid(values: Tensor, n: int) -> np.ndarray:
    return _numpy(values).reshape(n, n, -1)
