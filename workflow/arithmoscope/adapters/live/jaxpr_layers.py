"""Finding a JAX function's hidden layers and embeddings, by following its traced program.

A layer's activations are an elementwise, nonlinear function of one array, and go into a matrix product. That
array is its pre-activations. An embedding is a lookup in a constant matrix by something that depends on the
input.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import jax
from jax.extend import core
from jaxtyping import Array

CALLS = {"jit", "pjit", "closed_call", "custom_jvp_call", "custom_vjp_call", "remat", "checkpoint"}
LINEAR = {"add", "sub", "neg", "mul", "div", "convert_element_type", "copy", "copy_p"}
NONLINEAR = {
    *(
        "max",
        "min",
        "tanh",
        "erf",
        "erfc",
        "logistic",
        "exp",
        "expm1",
        "log1p",
        "integer_pow",
        "square",
        "abs",
    ),
    *("select_n", "gt", "ge", "lt", "le", "ne", "eq", "sin", "cos"),
}
RESHAPES = {"reshape", "transpose", "squeeze", "slice", "dynamic_slice", "broadcast_in_dim", "gather"}
LOOKUPS = {"gather", "dynamic_slice"}


class Traced(NamedTuple):
    """A value in the program.

    `source` is the array that it is an elementwise function of, if it depends on the input.
    """

    value: Any
    source: Any = None
    nonlinear: bool = False
    uniform: bool = False  # one constant number throughout


class Findings(NamedTuple):
    """A function's output, each layer's pre-activations and activations, and the embeddings looked up."""

    output: Any
    pre: list[Array]
    post: list[Array]
    lookups: list[Array]


def run_watched(
    function: Callable[..., Any], arguments: Sequence[Array], nudges: Mapping[tuple[str, int], Array]
) -> Findings:
    """Call the function, and collect its layers and its embeddings.

    `nudges` are added to the `post` or the `lookups` of those indices, to differentiate by.
    """
    program, shape = jax.make_jaxpr(function, return_shape=True)(*arguments)
    findings = Findings(None, [], [], [])

    def run(program: Any, given: Sequence[Traced]) -> list[Traced]:
        jaxpr = getattr(program, "jaxpr", program)
        known = dict(zip(jaxpr.constvars, map(Traced, getattr(program, "consts", ())), strict=True))
        known |= zip(jaxpr.invars, given, strict=True)

        def read(atom: Any) -> Traced:
            return Traced(atom.val, uniform=True) if isinstance(atom, core.Literal) else known[atom]

        for step in jaxpr.eqns:
            inputs = [*map(read, step.invars)]
            if step.primitive.name in CALLS:
                results = run(step.params.get("jaxpr") or step.params["call_jaxpr"], inputs)
            else:
                results = _apply(step, inputs, findings, nudges)
            known |= zip(step.outvars, results, strict=True)
        return [*map(read, jaxpr.outvars)]

    results = run(program, [Traced(argument, argument) for argument in jax.tree.leaves(arguments)])
    output = jax.tree.unflatten(jax.tree.structure(shape), [traced.value for traced in results])
    return findings._replace(output=output)


def _apply(
    step: Any, inputs: list[Traced], findings: Findings, nudges: Mapping[tuple[str, int], Array]
) -> list[Traced]:
    """Run one primitive, and add to `findings` any layer or embedding that it shows."""
    name = step.primitive.name
    values = [traced.value for traced in inputs]
    varying = [traced for traced in inputs if traced.source is not None]
    if name == "dot_general":
        for index, traced in enumerate(inputs):
            if traced.nonlinear:
                if not any(traced.source is pre for pre in findings.pre):
                    findings.pre.append(traced.source)
                    findings.post.append(traced.value)
                layer = next(at for at, pre in enumerate(findings.pre) if pre is traced.source)
                values[index] = traced.value + nudges.get(("post", layer), 0)
    result = step.primitive.bind(*values, **step.params)
    if step.primitive.multiple_results:
        return [Traced(array, array if varying else None) for array in result]
    if not varying:
        keeps_uniform = name in LINEAR | RESHAPES and all(traced.uniform for traced in inputs)
        return [Traced(result, uniform=result.size == 1 or keeps_uniform)]
    source = varying[0].source
    if (
        name in LOOKUPS
        and inputs[0].source is None
        and jax.numpy.issubdtype(result.dtype, jax.numpy.floating)
    ):
        findings.lookups.append(result)
        result += nudges.get(("lookups", len(findings.lookups) - 1), 0)
    elif name in RESHAPES and inputs[0].nonlinear and len(varying) == 1:
        reshaped_source = step.primitive.bind(source.astype(result.dtype), *values[1:], **step.params)
        return [Traced(result, reshaped_source, nonlinear=True)]
    elif (
        name in LINEAR | NONLINEAR
        and all(traced.source is source or traced.uniform for traced in inputs)
        and jax.numpy.issubdtype(source.dtype, jax.numpy.floating)
    ):
        bent = (
            name in NONLINEAR
            or (name == "mul" and len(varying) == 2)
            or any(traced.nonlinear for traced in inputs)
        )
        return [Traced(result, source, bent)]
    return [Traced(result, result)]
