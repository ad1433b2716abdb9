"""The adapter for any Equinox network that takes one example: its row of tokens, or a and b."""

import inspect
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array

from arithmoscope.adapters.live.jaxpr_layers import Findings, run_watched
from arithmoscope.adapters.live.probing import Inputs, Response, constant_readout, operand_rows
from arithmoscope.adapters.live.token_formats import TokenFormat
from arithmoscope.errors import UserError

PAIRS_AT_ONCE = 32  # for gradients, of which each pair has one a class


class EquinoxModel:
    def __init__(self, model: Any, position: int | None) -> None:
        self._model, self._position = eqx.nn.inference_mode(model), -1 if position is None else position
        self.name = type(model).__name__
        parts = jax.tree.leaves_with_path(model, is_leaf=lambda part: isinstance(part, eqx.nn.Embedding))
        tables = [
            own.num_embeddings
            for path, own in parts
            if isinstance(own, eqx.nn.Embedding) and "pos" not in str(path).lower()
        ]
        self.vocabulary = max(tables, default=None)
        required = [
            p
            for p in inspect.signature(model.__call__).parameters.values()
            if p.default is p.empty and p.kind < p.VAR_POSITIONAL
        ]
        self.takes_tokens = len([p for p in required if p.name != "key"]) != 2
        self._key = "key" in inspect.signature(model.__call__).parameters
        self._one_hot = self._one_hot_width() if self.takes_tokens and not tables else 0
        self.takes_tokens &= not self._one_hot

    def is_classifier(self) -> bool:
        """A module of a and b that returns its own activations, or has no hidden layer, is read as a plain
        function.
        """
        if self.takes_tokens or self._one_hot:
            return True
        found = eqx.filter_eval_shape(lambda a: run_watched(self._call, (a, a), {}), jnp.array(0))
        return bool(found.pre) and hasattr(found.output, "shape")

    def outputs(self, inputs: Inputs) -> np.ndarray:
        return self._on_grid(
            lambda pair: self._last(self._call(*self._arguments(inputs, pair))), inputs.order
        )

    def respond(self, inputs: Inputs, classes: np.ndarray, gradients: bool) -> Response:
        n = inputs.order

        def watch(pair: Array, nudges: Mapping[tuple[str, int], Array]) -> Findings:
            return run_watched(self._call, self._arguments(inputs, pair), nudges)

        def derivatives(pair: Array, wanted: Mapping[tuple[str, int], np.ndarray]) -> Any:
            zeros = {key: jnp.zeros(like.shape[2:], like.dtype) for key, like in wanted.items()}
            return jax.jacrev(lambda nudges: self._last(watch(pair, nudges).output)[classes])(zeros)

        found = self._on_grid(lambda pair: watch(pair, {})._replace(output=None), n)
        if not found.pre:
            raise UserError(f"Found no nonlinearity in {self.name} that feeds a matrix product.")
        pre, post = (
            tuple(self._last(np.moveaxis(own.reshape(n, n, -1, own.shape[-1]), 2, 0), 3) for own in side)
            for side in (found.pre, found.post)
        )
        last = {("post", len(post) - 1): found.post[-1]}
        with jax.default_matmul_precision("highest"):
            (slopes,) = jax.jit(jax.vmap(lambda pair: derivatives(pair, last)))(
                jnp.arange(0, n * n, n + 2)
            ).values()
        slopes = self._last(np.moveaxis(np.reshape(slopes, (len(slopes), n, -1, slopes.shape[-1])), 2, 0), 3)

        lookups = [own.reshape(n, n, -1, own.shape[-1]) for own in found.lookups]
        rows = {
            operand_rows(own[:, :, at]): (index, at)
            for index, own in [*enumerate(lookups)][::-1]
            for at in range(own.shape[2])
        }
        tables = cosines = None
        if {"a", "b"} <= {*rows}:
            tables = lookups[rows["a"][0]][:, 0, rows["a"][1]], lookups[rows["b"][0]][0, :, rows["b"][1]]

        def cosine(pair: Array) -> Array:
            by = derivatives(pair, {("lookups", rows[own][0]): found.lookups[rows[own][0]] for own in "ab"})
            g_a, g_b = (
                by["lookups", index].reshape(n, -1, lookups[index].shape[-1])[:, at]
                for index, at in (rows["a"], rows["b"])
            )
            return (
                (g_a * g_b).sum(axis=1) / jnp.linalg.norm(g_a, axis=1) / jnp.linalg.norm(g_b, axis=1)
            ).clip(-1, 1)

        if tables and gradients:
            cosines = self._on_grid(cosine, n, PAIRS_AT_ONCE)
        origins = tuple(f"before nonlinearity {index + 1}" for index in range(len(pre)))
        return Response(pre, post, origins, constant_readout(slopes.swapaxes(1, 2)), tables, cosines)

    def _one_hot_width(self) -> int:
        """0 unless it takes a row as long as a side of its first matrix, and no row of two tokens."""
        matrix = next((own for own in jax.tree.leaves(self._model) if getattr(own, "ndim", 0) == 2), None)
        for width in (0, *getattr(matrix, "shape", ())):
            with suppress(Exception):  # each model fails in its own way
                eqx.filter_eval_shape(self._call, jnp.zeros(width or 2, float if width else int))
                return width
        return 0

    def _call(self, *arguments: Any) -> Any:
        return self._model(*arguments, **({"key": jax.random.key(0)} if self._key else {}))

    def _arguments(self, inputs: Inputs, pair: Array) -> tuple[Array, ...]:
        a, b = jnp.divmod(pair, inputs.order)
        if not isinstance(inputs.tokens, TokenFormat):
            made = inputs.tokens(a, b)
            return made if isinstance(made, tuple) else (jnp.asarray(made),)
        if self._one_hot:
            return (jax.nn.one_hot(jnp.stack([a, b]), self._one_hot // 2).ravel(),)
        columns = inputs.tokens.columns(a, b)
        return (jnp.stack(columns),) if self.takes_tokens else tuple(columns)

    def _last(self, values: Any, dimensions: int = 1) -> Any:
        """The chosen position, from values that have a first axis of positions beside so many dimensions."""
        if values.ndim == dimensions:
            return values
        if len(values) > 1 and not -len(values) <= self._position < len(values):
            raise UserError(f"position {self._position} is out of range: there are {len(values)}, from 0.")
        return values[self._position if len(values) > 1 else 0]

    @staticmethod
    def _on_grid(function: Any, n: int, at_once: int | None = None) -> Any:
        with jax.default_matmul_precision("highest"):
            flat = jax.jit(lambda pairs: jax.lax.map(function, pairs, batch_size=at_once or n * n))(
                jnp.arange(n * n)
            )
        return jax.tree.map(
            lambda values: np.asarray(values, np.float32).reshape(n, n, *values.shape[1:]), flat
        )
