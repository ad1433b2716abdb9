"""The adapter for JAX: an Equinox or Flax model, or a plain function, of one example or of a batch."""

import sys
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from inspect import signature
from typing import Any, NamedTuple

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array

from arithmoscope.adapters.adapter import (
    LONG_ROWS,
    PROBE,
    ROW_LENGTHS,
    DoesNotRun,
    Inputs,
    Outputs,
    Pairs,
    by_position,
    logits_of,
    required_arguments,
)
from arithmoscope.adapters.live.jax_program import JaxProgram, Named
from arithmoscope.adapters.options import ReadingOptions
from arithmoscope.adapters.saved import roles
from arithmoscope.adapters.weights import weight_norm
from arithmoscope.errors import UserError
from arithmoscope.recordings.program import Place


class Convention(NamedTuple):
    """How a model is called: with a row or a and b `apart`, as tokens or one-hot, alone or in a batch."""

    apart: bool = False
    one_hot: int = 0
    batched: bool = False


class JaxAdapter:
    """A JAX model as an `Adapter`. It learns how the model is called by tracing it, which runs nothing."""

    longest: int | None = None

    def __init__(self, model: Any, name: str, options: ReadingOptions) -> None:
        self.name = name
        self._function, self._required, weights = _as_function(model, name)
        self._write = options.tokens if callable(options.tokens) else None
        self._is_per_example = isinstance(model, eqx.Module)
        self.weight_norm = weight_norm(weights)
        self._convention, probe = self._find_convention(weights, options)
        self.takes_tokens = not (self._convention.apart or self._convention.one_hot)
        self.vocabulary = self._convention.one_hot or max(probe.table_sizes, default=None)

    def outputs(self, inputs: Inputs, pairs: Pairs) -> Outputs:
        return self._outputs(self._convention, inputs.rows(pairs))

    def trace(self, inputs: Inputs, position: int) -> JaxProgram:
        return JaxProgram(partial(self._one_example, self._convention), inputs.rows(inputs.pairs))

    def _outputs(self, convention: Convention, rows: np.ndarray) -> Outputs:
        program = JaxProgram(lambda row: Named(self._one_example(convention, row).logits), rows)
        places = [Place(program.output, row) for row in range(program.rows(program.output))]
        return np.stack(program.evaluate(places, {}), axis=1)

    def _one_example(self, convention: Convention, row: Array) -> Named:
        output = self._call(convention, row[None] if convention.batched else row)
        logits = logits_of(output)
        if not jnp.issubdtype(logits.dtype, jnp.floating) or logits.size < 2:
            raise ValueError("its output has no axis of classes")
        return Named(logits, _named_layers(output))

    def _call(self, convention: Convention, rows: Array) -> Any:
        if self._write:
            arguments = self._write(rows[..., 0], rows[..., 1])
            return self._function(*arguments if isinstance(arguments, tuple) else [jnp.asarray(arguments)])
        parts = [rows[..., 0], rows[..., 1]]
        if convention.one_hot:
            parts = [jax.nn.one_hot(part, convention.one_hot) for part in parts]
        if convention.apart:
            return self._function(*parts)
        return self._function(jnp.concatenate(parts, axis=-1) if convention.one_hot else rows)

    def _find_convention(self, weights: Any, options: ReadingOptions) -> tuple[Convention, JaxProgram]:
        failures = []
        for convention, length in self._conventions(weights, options):
            rows = np.pad(PROBE, ((0, 0), (0, length - 2)))
            try:
                program = JaxProgram(partial(self._one_example, convention), rows)
                if not convention.batched or self._keeps_pairs_apart(convention, rows):
                    return convention, program
            except Exception as error:  # a model fails in its own way on an input that it was not built for
                failures.append(f"It fails with {type(error).__name__}: {error}")
        raise DoesNotRun.because(self.name, failures[0] if failures else "It mixes the pairs of a batch")

    def _conventions(self, weights: Any, options: ReadingOptions) -> Iterator[tuple[Convention, int]]:
        """Yield each way to call the model, with the length of a row. The likeliest is first."""
        apart = self._required == 2
        batches = (False, True) if self._is_per_example or (apart and not self._write) else (True, False)
        lengths = [2] if apart or self._write else (*ROW_LENGTHS, *(LONG_ROWS if options.tokens else ()))
        sides = [side for leaf in jax.tree.leaves(weights) if np.ndim(leaf) == 2 for side in np.shape(leaf)]
        widths = [side if apart else side // 2 for side in sides if side > 3]
        for length in lengths:
            yield from ((Convention(apart, 0, batched), length) for batched in batches)
        for width in dict.fromkeys(filter(None, [options.modulus, *widths])):
            yield from ((Convention(apart, width, batched), 2) for batched in batches)

    def _keeps_pairs_apart(self, convention: Convention, rows: np.ndarray) -> bool:
        """Whether a batch gives what its examples do alone. A model of one example may take it for a row."""
        together = np.asarray(
            jax.jit(lambda batch: logits_of(self._call(convention, batch)))(rows), np.float32
        )
        if len(rows) not in together.shape[:-1]:
            return False
        together = by_position(np.moveaxis(together, together.shape.index(len(rows)), 0))
        alone = self._outputs(convention, rows)
        size = abs(np.nan_to_num(alone)).max()
        return together.shape == alone.shape and np.allclose(together, alone, 0, 1e-2 * size, equal_nan=True)


def map_over_pairs(function: Callable[..., Any], order: int) -> Any:
    """Give all that a function of (a, b) returns, with a first axis of all the pairs."""
    with jax.default_matmul_precision("highest"):
        return jax.vmap(function)(*np.divmod(np.arange(order**2), order))


def _named_layers(output: Any) -> dict[str, Array]:
    """Pick out the arrays that a model returns under the names of pre-activations."""
    parts = output._asdict() if hasattr(output, "_asdict") else output
    leaves = jax.tree.leaves_with_path(dict(parts)) if isinstance(parts, Mapping) else []
    named = {jax.tree_util.keystr(path, simple=True, separator="."): leaf for path, leaf in leaves}
    return {
        name: leaf for name, leaf in named.items() if roles.PRE.search(name) and not roles.SCORES.search(name)
    }


def _as_function(model: Any, name: str) -> tuple[Callable[..., Any], int, Any]:
    """Give a model as a pure function without dropout, with how many arguments it needs, and its weights."""
    nnx, linen = sys.modules.get("flax.nnx"), sys.modules.get("flax.linen")
    if nnx and isinstance(model, nnx.Module):
        copy = nnx.clone(model)
        copy.eval()
        parts = nnx.split(copy)
        required = required_arguments(model.__call__, name)
        return lambda *inputs: nnx.merge(*parts, copy=True)(*inputs), required, nnx.state(copy, nnx.Param)
    if linen and isinstance(model, linen.Module):
        if model.scope is None:
            raise UserError(f"{name} is a Flax module without its weights. Give module.bind(variables).")
        module, variables = model.unbind()
        return (
            partial(module.apply, variables),
            required_arguments(model.__call__, name),
            variables.get("params"),
        )
    required = required_arguments(model, name)
    if isinstance(model, eqx.Module):
        key = {"key": jax.random.key(0)} if "key" in signature(model.__call__).parameters else {}  # type: ignore[operator]
        return partial(eqx.nn.inference_mode(model), **key), required, model
    return model, required, model.args if isinstance(model, partial) else None
