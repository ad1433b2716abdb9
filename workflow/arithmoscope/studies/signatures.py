"""What a study's module asks for, read from its syntax tree so that planning imports no JAX."""

import ast
from functools import cache
from pathlib import Path

from arithmoscope.errors import UserError
from arithmoscope.source.digests import module_path
from arithmoscope.source.syntax import syntax_tree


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


def defined_names(file: Path) -> set[str]:
    """What a user's file defines, assigns or imports at its top level."""
    names = set()
    for node in syntax_tree(file).body:
        if isinstance(node, ast.FunctionDef):
            names.add(node.name)
        elif isinstance(node, ast.Assign):
            names |= {*map(ast.unparse, node.targets)}
        elif isinstance(node, ast.ImportFrom):
            names |= {alias.asname or alias.name for alias in node.names}
    return names


def docstring(file: Path) -> str | None:
    return ast.get_docstring(syntax_tree(file))


def own_analysis_file(name: str) -> Path:
    """One entry of the setting `own_analyses`, checked without running it."""
    if not (file := Path(name).expanduser()).is_file():
        raise UserError(f"own_analyses: there is no file {name}. Paths start from the folder where you run.")
    if file.suffix != ".py" or not file.stem.isidentifier():
        raise UserError(f"own_analyses: {name} must be a Python file with a name that Python can import.")
    if "analyse" not in (names := defined_names(file)):
        spelling = " It is spelled with an s." if "analyze" in names else ""
        raise UserError(f"own_analyses: {name} must define a function analyse(recording).{spelling}")
    return file


def _names(function: ast.FunctionDef) -> tuple[str, ...]:
    return tuple(argument.arg for argument in (*function.args.args, *function.args.kwonlyargs))


def _functions(module: str) -> list[ast.FunctionDef]:
    return [node for node in syntax_tree(module_path(module)).body if isinstance(node, ast.FunctionDef)]
