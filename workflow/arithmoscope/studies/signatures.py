"""What a study's module asks for, read from its syntax tree so that planning imports no JAX."""

import ast
from functools import cache

from arithmoscope.errors import UserError
from arithmoscope.pipeline.digests import module_path, syntax_tree


@cache
def parameters(module: str, function: str) -> tuple[str, ...]:
    """The parameter names of a module's function, which say what a job must give it."""
    for node in _functions(module):
        if node.name == function:
            return _names(node)
    raise UserError(f"{module_path(module)} must define a function named {function}.")


def decorated_parameters(module: str, decorator: str) -> tuple[str, ...]:
    """The parameter names of all a module's functions under `@decorator(…)`, or one named like it."""
    return tuple(
        name
        for node in _functions(module)
        if any(
            isinstance(call, ast.Call) and ast.unparse(call.func).startswith(decorator)
            for call in node.decorator_list
        )
        for name in _names(node)
    )


def _names(function: ast.FunctionDef) -> tuple[str, ...]:
    return tuple(argument.arg for argument in (*function.args.args, *function.args.kwonlyargs))


def _functions(module: str) -> list[ast.FunctionDef]:
    return [node for node in syntax_tree(module_path(module)).body if isinstance(node, ast.FunctionDef)]
