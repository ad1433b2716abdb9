"""A JAX function of one example, traced as a `Program` that is mapped over the pairs."""

from collections import OrderedDict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax.extend import core
from jaxtyping import Array, Int

from arithmoscope.recordings.program import (
    NamedLayer,
    Place,
    Program,
    Rows,
    Step,
    Value,
    replay,
    steps_behind,
)

CALLS = {"jit", "pjit", "closed_call", "custom_jvp_call", "custom_vjp_call", "remat2", "remat", "checkpoint"}
INPUT = 0
PAIRS_AT_ONCE = 32  # for gradients, of which each pair has one a class


class Named(NamedTuple):
    """What a traced function returns: its logits, and any parts of itself that it names."""

    logits: Any
    pre: Mapping[str, Any] = {}
    post: Mapping[str, Any] = {}
    embeddings: tuple[Any, Any] | None = None


class JaxProgram(Program):
    """A function of one row of tokens, and the rows of all pairs."""

    def __init__(self, function: Callable[[Array], Named], rows: Int[np.ndarray, "pair position"]) -> None:
        self._rows = rows.astype(np.int32)
        # Without jit, a scan over a model's blocks is unrolled, so that each block's steps can be seen.
        with jax.disable_jit(), jax.default_matmul_precision("highest"):
            traced, returned = jax.make_jaxpr(lambda row: function(row), return_shape=True)(self._rows[0])
        self._types: list[Any] = [traced.in_avals[0]]
        self._weights: dict[Value, Any] = {}
        self._numbers: dict[Value, Any] = {}
        self.steps = []
        self.varying = {INPUT}
        self.table_sizes: list[int] = []
        outputs = self._add_steps(traced, [INPUT])
        named: Named = jax.tree.unflatten(jax.tree.structure(returned), outputs)
        self.steps = steps_behind(self.steps, outputs)
        self.output, self.embeddings = named.logits, named.embeddings
        self.layers = [NamedLayer(name, pre, named.post.get(name)) for name, pre in named.pre.items()]
        if not isinstance(named.pre, OrderedDict):  # JAX has put any other mapping in the alphabet's order
            self.layers.sort(key=lambda layer: layer.pre)
        self.shapes = {value: self._types[value].shape for value in (*self.varying, *outputs)}
        self.reals = {at for at, kind in enumerate(self._types) if jnp.issubdtype(kind.dtype, jnp.floating)}
        numbers = tuple(number.tobytes() for number in self._numbers.values())
        self._code = _Code((str(traced), numbers), self.steps, self._numbers)

    def evaluate(self, places: Sequence[Place], patches: Mapping[Place, Rows]) -> list[Rows]:
        compiled = _evaluator(self._code, self._indexed(places), self._indexed([*patches]))
        return [
            np.asarray(rows, np.float32) for rows in compiled(self._weights, self._rows, [*patches.values()])
        ]

    def gradient_cosines(self, a: Place, b: Place, logits: Place, classes: np.ndarray) -> Rows:
        compiled = _cosines(self._code, self._indexed([logits]), self._indexed([a, b]))
        return np.asarray(compiled(self._weights, self._rows, self.evaluate([a, b], {}), classes), np.float32)

    def example(self, value: Value) -> np.ndarray:
        kind = self._types[value]
        return np.zeros(kind.shape, np.float32 if value in self.reals else np.result_type(_plain(kind.dtype)))

    def try_step(self, step: Step, given: Mapping[Value, np.ndarray]) -> np.ndarray | None:
        arrays = replay(self.steps, self._weights | self._numbers, {*step.inputs} - {*given}, {})
        arrays |= {value: np.asarray(array, self._types[value].dtype) for value, array in given.items()}
        result = np.asarray(step.function(*(arrays[value] for value in step.inputs))[0])
        return result.astype(np.float32) if step.outputs[0] in self.reals else result

    def _indexed(self, places: Sequence[Place]) -> "Indexed":
        return tuple(
            (place, tuple(None if isinstance(at, slice) else at for at in self.index(place)))
            for place in places
        )

    def _add_steps(self, program: Any, inputs: Sequence[Value]) -> list[Value]:
        """Add a traced program's steps, with those of any function that it calls, and give its outputs."""
        jaxpr = getattr(program, "jaxpr", program)
        known = dict(zip(jaxpr.invars, inputs, strict=True))
        for variable, array in zip(jaxpr.constvars, getattr(program, "consts", ()), strict=True):
            known[variable] = self._new_value(variable.aval)
            self._weights[known[variable]] = array

        def read(atom: Any) -> Value:
            if not isinstance(atom, core.Literal):
                return known[atom]
            kind: Any = atom.aval
            value = self._new_value(kind)
            (self._weights if kind.shape else self._numbers)[value] = np.asarray(atom.val, kind.dtype)
            return value

        for equation in jaxpr.eqns:
            arguments = tuple(map(read, equation.invars))
            name = equation.primitive.name
            if name in CALLS:
                results = self._add_steps(
                    equation.params.get("jaxpr") or equation.params["call_jaxpr"], arguments
                )
            else:
                results = [self._new_value(variable.aval) for variable in equation.outvars]
                self.steps.append(
                    Step(partial(_bind, equation.primitive, equation.params), arguments, (*results,), name)
                )
                if self.varying.intersection(arguments):
                    self.varying.update(results)
                    self._note_table(equation, arguments)
            known |= zip(equation.outvars, results, strict=True)
        return [*map(read, jaxpr.outvars)]

    def _new_value(self, kind: Any) -> Value:
        self._types.append(kind)
        return len(self._types) - 1

    def _note_table(self, equation: Any, arguments: Sequence[Value]) -> None:
        """Note the length of a table that the tokens are looked up in. JAX never refuses an index."""
        if arguments[0] in self.varying:
            return
        shape = self._types[arguments[0]].shape
        if equation.primitive.name == "gather":
            self.table_sizes.append(shape[equation.params["dimension_numbers"].start_index_map[0]])
        elif equation.primitive.name == "dynamic_slice":
            self.table_sizes += [
                size for size, at in zip(shape, arguments[1:], strict=True) if at in self.varying
            ]


Indexed = tuple[tuple[Place, tuple[int | None, ...]], ...]  # None stands for a slice, which has no hash


@dataclass(frozen=True)
class _Code:
    """A program less its weights. Those with equal keys, as a run's checkpoints have, are compiled once."""

    key: Any
    steps: Sequence[Step] = field(compare=False)
    numbers: Mapping[Value, Any] = field(compare=False)

    def run(
        self, wanted: Indexed, patched: Indexed, weights: Any, row: Array, patches: Sequence[Array]
    ) -> list[Array]:
        def write(index: Any, patch: Array, array: Array) -> Array:
            return jnp.asarray(array).at[_with_slice(index)].set(patch.astype(array.dtype))

        writers = {
            place: partial(write, index, patch)
            for (place, index), patch in zip(patched, patches, strict=True)
        }
        known = {**weights, **self.numbers, INPUT: row}
        found = replay(self.steps, known, [place.value for place, _ in wanted], writers)
        return [found[place.value][_with_slice(index)] for place, index in wanted]


@lru_cache(64)
def _evaluator(code: _Code, wanted: Indexed, patched: Indexed) -> Callable[..., list[Array]]:
    return jax.jit(jax.vmap(partial(code.run, wanted, patched), in_axes=(None, 0, 0)))


@lru_cache(8)
def _cosines(code: _Code, logits: Indexed, embeddings: Indexed) -> Callable[..., Array]:
    def all_pairs(weights: Any, rows: Array, embedded: list[Array], classes: Array) -> Array:
        def one_pair(example: tuple[Array, list[Array]]) -> Array:
            row, both = example
            g_a, g_b = jax.jacrev(lambda at: code.run(logits, embeddings, weights, row, at)[0][classes])(both)
            products = (g_a * g_b).sum(axis=1)
            return (products / jnp.linalg.norm(g_a, axis=1) / jnp.linalg.norm(g_b, axis=1)).clip(-1, 1)

        return jax.lax.map(one_pair, (rows, embedded), batch_size=PAIRS_AT_ONCE)

    return jax.jit(all_pairs)


def _bind(primitive: Any, parameters: Mapping[str, Any], *arrays: Any) -> Sequence[Array]:
    result = primitive.bind(*arrays, **parameters)
    return result if primitive.multiple_results else [result]


def _with_slice(index: Sequence[int | None]) -> tuple[int | slice, ...]:
    return tuple(slice(None) if at is None else at for at in index)


def _plain(dtype: Any) -> Any:
    """NumPy has no type for a random key."""
    return np.uint32 if jax.dtypes.issubdtype(dtype, jax.dtypes.extended) else dtype
