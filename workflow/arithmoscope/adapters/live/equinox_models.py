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
    """An Equinox network as a `LiveModel`. Its layers are found by following its traced program."""

    def __init__(self, model: Any, position: int | None) -> None:
        self._model = eqx.nn.inference_mode(model)
        self._position = -1 if position is None else position
        self.name = type(model).__name__
        parts = jax.tree.leaves_with_path(model, is_leaf=lambda part: isinstance(part, eqx.nn.Embedding))
        tables = [
            part.num_embeddings
            for path, part in parts
            if isinstance(part, eqx.nn.Embedding) and "pos" not in str(path).lower()
        ]
        self.vocabulary = max(tables, default=None)
        required = [
            parameter
            for parameter in inspect.signature(model.__call__).parameters.values()
            if parameter.default is parameter.empty and parameter.kind < parameter.VAR_POSITIONAL
        ]
        self.takes_tokens = len([parameter for parameter in required if parameter.name != "key"]) != 2
        self._key = "key" in inspect.signature(model.__call__).parameters
        self._one_hot = self._one_hot_width() if self.takes_tokens and not tables else 0
        self.takes_tokens &= not self._one_hot

    def is_classifier(self) -> bool:
        """Whether the module is read as a network, and not as a plain function of a and b.

        One that takes a and b and returns its own activations, or has no hidden layer, is a plain function.
        """
        if self.takes_tokens or self._one_hot:
            return True
        findings = eqx.filter_eval_shape(lambda a: run_watched(self._call, (a, a), {}), jnp.array(0))
        return bool(findings.pre) and hasattr(findings.output, "shape")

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

        def at_position(layer: np.ndarray) -> np.ndarray:
            by_position = np.moveaxis(layer.reshape(n, n, -1, layer.shape[-1]), 2, 0)
            return self._last(by_position, 3)

        findings = self._on_grid(lambda pair: watch(pair, {})._replace(output=None), n)
        if not findings.pre:
            raise UserError(f"Found no nonlinearity in {self.name} that feeds a matrix product.")
        pre = tuple(map(at_position, findings.pre))
        post = tuple(map(at_position, findings.post))
        last_layer = {("post", len(post) - 1): findings.post[-1]}
        with jax.default_matmul_precision("highest"):
            few_pairs = jnp.arange(0, n * n, n + 2)
            (slopes,) = jax.jit(jax.vmap(lambda pair: derivatives(pair, last_layer)))(few_pairs).values()
        slopes = np.reshape(slopes, (len(slopes), n, -1, slopes.shape[-1]))
        slopes = self._last(np.moveaxis(slopes, 2, 0), 3)

        lookups = [lookup.reshape(n, n, -1, lookup.shape[-1]) for lookup in findings.lookups]
        # For each operand, the index of the lookup that embeds it and its position there.
        rows = {
            operand_rows(lookup[:, :, at]): (index, at)
            for index, lookup in [*enumerate(lookups)][::-1]
            for at in range(lookup.shape[2])
        }
        tables = cosines = None
        if {"a", "b"} <= {*rows}:
            index_a, at_a = rows["a"]
            index_b, at_b = rows["b"]
            tables = lookups[index_a][:, 0, at_a], lookups[index_b][0, :, at_b]

        def cosine(pair: Array) -> Array:
            places = rows["a"], rows["b"]
            by_lookup = derivatives(
                pair, {("lookups", index): findings.lookups[index] for index, _ in places}
            )
            g_a, g_b = (
                by_lookup["lookups", index].reshape(n, -1, lookups[index].shape[-1])[:, at]
                for index, at in places
            )
            products = (g_a * g_b).sum(axis=1)
            return (products / jnp.linalg.norm(g_a, axis=1) / jnp.linalg.norm(g_b, axis=1)).clip(-1, 1)

        if tables and gradients:
            cosines = self._on_grid(cosine, n, PAIRS_AT_ONCE)
        origins = tuple(f"before nonlinearity {index + 1}" for index in range(len(pre)))
        return Response(pre, post, origins, constant_readout(slopes.swapaxes(1, 2)), tables, cosines)

    def _one_hot_width(self) -> int:
        """The length of the one-hot row that the model takes, or 0 if it takes none.

        It is 0 unless the model takes a row as long as a side of its first matrix, and no row of two tokens.
        """
        matrix = next((leaf for leaf in jax.tree.leaves(self._model) if getattr(leaf, "ndim", 0) == 2), None)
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
            arguments = inputs.tokens(a, b)
            return arguments if isinstance(arguments, tuple) else (jnp.asarray(arguments),)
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
