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
    def __init__(self, model: nn.Module, position: int | None, layers: Sequence[str]) -> None:
        while isinstance(inner := getattr(model, "_orig_mod", None), nn.Module) or isinstance(
            model, nn.DataParallel | nn.parallel.DistributedDataParallel
        ):
            model = inner or model.module
        self._model, self._position, self.name = (
            model,
            -1 if position is None else position,
            type(model).__name__,
        )
        if isinstance(model, torch.jit.ScriptModule):
            raise UserError("TorchScript hides a model's layers. Give the module that it was made from.")
        modules = dict(model.named_modules())
        self._layers = [name for pattern in layers for name in modules if fnmatchcase(name, pattern)]
        if layers and not self._layers:
            raise UserError(
                f"layers: {self.name} has no module named {layers[0]}. It has: {list_names([*modules][1:])}."
            )
        tables = [
            (name, own.num_embeddings)
            for name, own in modules.items()
            if isinstance(own, nn.Embedding | nn.EmbeddingBag)
        ]
        self.vocabulary = max(
            (size for name, size in tables if "pos" not in name.lower()), default=None
        ) or _lens_vocabulary(model)
        required = [
            p
            for p in inspect.signature(model.forward).parameters.values()
            if p.default is p.empty and p.kind < p.VAR_POSITIONAL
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
            with Watcher(self._model, self._layers, n * n) as seen:
                output = self._model(*arguments)
            logits, layers = self._last(_logits_of(output), n)[:, classes], seen.layers()
            if not layers:
                raise UserError(
                    f"Found no nonlinearity in {self.name}. Name the modules whose outputs feed one, with "
                    "`layers`."
                )
            names, pre, post = zip(*((one.origin, one.pre, one.post) for one in layers), strict=True)
            rows = {
                operand_rows(_grid(row(own), n)): (own, row) for own, row in reversed(seen.embedding_rows())
            }
            tables = (
                (_grid(rows["a"][1](rows["a"][0]), n)[:, 0], _grid(rows["b"][1](rows["b"][0]), n)[0])
                if {"a", "b"} <= {*rows}
                else None
            )
            cosines = (
                _cosines(logits, rows["a"], rows["b"]).reshape(n, n, n) if tables and gradients else None
            )
            readout = None if self._layers else self._readout(inputs, classes)
        grids = (tuple(_grid(self._last(layer, n), n) for layer in side) for side in (pre, post))
        return Response(*grids, names, readout, tables, cosines)  # type: ignore[call-arg, arg-type]

    def _one_hot_width(self) -> int:
        """0 if it takes tokens, which it may look up in a bare matrix, or make one-hot itself."""
        weight = next((own for own in self._model.parameters() if own.ndim == 2), None)
        if weight is None:
            return 0
        rows = [(2,)] if self._apart else [(2, length) for length in range(2, 6)]
        trials = [(0, weight.new_zeros(shape, dtype=torch.long)) for shape in rows]
        for width, example in (*trials, *((width, weight.new_zeros(2, width)) for width in weight.shape)):
            with (
                _evaluating(self._model),
                torch.no_grad(),
                suppress(Exception),
            ):  # each model fails in its own way
                self._model(*[example] * (1 + self._apart))
                return width
        return 0

    def _run(self, inputs: Inputs) -> Tensor:
        return self._last(_logits_of(self._model(*self._arguments(inputs))), inputs.order)

    def _arguments(self, inputs: Inputs, pairs: slice = slice(None)) -> Sequence[Any]:
        weight, n = next(self._model.parameters(), torch.zeros(())), inputs.order
        a, b = torch.cartesian_prod(torch.arange(n), torch.arange(n))[pairs].to(weight.device).T
        if not isinstance(inputs.tokens, TokenFormat):
            made = inputs.tokens(a, b)
            return made if isinstance(made, tuple) else [made]
        if self._one_hot:
            a, b = (
                nn.functional.one_hot(own, self._one_hot // (2 - self._apart)).to(weight.dtype)
                for own in (a, b)
            )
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
        """It is the same for every pair, so a few are enough to find it, and to see if it is not."""
        few = slice(None, None, max(1, inputs.order**2 // 18))
        arguments, count = self._arguments(inputs, few), len(range(inputs.order**2)[few])
        with Watcher(self._model, [], count) as seen:
            output = self._model(*arguments)
        logits, post = self._last(_logits_of(output), inputs.order, count)[:, classes], seen.layers()[-1].post
        if not (post.requires_grad and logits.requires_grad):
            return None
        columns = [
            torch.autograd.grad(own.sum(), post, retain_graph=True, materialize_grads=True)[0]
            for own in logits.T
        ]
        return constant_readout(
            np.stack([_numpy(self._last(own, inputs.order, count)) for own in columns], axis=-1)
        )


@contextmanager
def _evaluating(model: nn.Module) -> Iterator[None]:
    """Without dropout, and with each module's mode and the random state put back afterwards."""
    modes = {module: module.training for module in model.modules()}
    try:
        with torch.random.fork_rng(devices=[]):
            model.eval()
            yield
    finally:
        for module, mode in modes.items():
            module.training = mode


def _cosines(logits: Tensor, *operands: tuple[Tensor, Callable[[Tensor], Tensor]]) -> np.ndarray:
    """A pair's logits depend on its own embeddings alone, so one backward pass serves every pair."""
    found = []
    for column in logits.T:
        gradients = torch.autograd.grad(
            column.sum(), [own for own, _ in operands], retain_graph=True, materialize_grads=True
        )
        g_a, g_b = (row(gradient).double() for (_, row), gradient in zip(operands, gradients, strict=True))
        found.append(((g_a * g_b).sum(dim=1) / (g_a.norm(dim=1) * g_b.norm(dim=1))).clamp(-1, 1))
    return _numpy(torch.stack(found, dim=1))


def _logits_of(output: Any) -> Tensor:
    if isinstance(output, Mapping) and "logits" in output:
        return output["logits"]
    if isinstance(output, tuple | list):  # a loss, or None in its place, may come first
        return next(one for one in output if getattr(one, "ndim", 0) >= 2)
    return getattr(output, "logits", output)


def _lens_vocabulary(model: nn.Module) -> int | None:
    """TransformerLens holds `W_E` by token, and Nanda's code by feature.

    `W_pos` says which axis is the width.
    """
    shapes = {name.rpartition(".")[2]: own.shape for name, own in model.named_parameters()}
    if "W_E" not in shapes or "W_pos" not in shapes:
        return None
    return shapes["W_E"][shapes["W_E"][1] != shapes["W_pos"][-1]]


def _numpy(values: Tensor) -> np.ndarray:
    return values.detach().float().cpu().numpy().copy()


def _grid(values: Tensor, n: int) -> np.ndarray:
    return _numpy(values).reshape(n, n, -1)
