"""A task's formula, such as `a^2+a*b mod 97`. It is parsed into a tree, and never evaluated as Python."""

import ast
import re
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Int

from arithmoscope.errors import UserError

Residues = Int[np.ndarray, "..."]

LONGEST = 200
TWO_OPERANDS = "A task has two, a and b: hold the third fixed."
_SPELLINGS = str.maketrans(
    {
        "^": "**",
        "²": "**2",
        "³": "**3",
        "−": "-",
        "–": "-",
        "×": "*",
        "·": "*",
        "⋅": "*",
        "÷": "/",
    }
)
_MODULUS = re.compile(r"(?:\((?:mod(?:ulo)?|%)(\d+)\)|(?:mod(?:ulo)?|%)(\d+))$")
_JUXTAPOSED = re.compile(r"(?<=[ab)])(?=[ab(])|(?<=\d)(?=[ab(])")
_OPERATORS = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.Pow, ast.USub, ast.UAdd)


class Formula(NamedTuple):
    """A parsed formula, with the modulus that it states, if any."""

    tree: ast.expr
    modulus: int | None

    def __str__(self) -> str:
        return ast.unparse(self.tree).replace("**", "^").replace(" ", "")

    def table(self, modulus: int) -> Int[np.ndarray, "a b"]:
        """The formula's value for every pair."""
        return np.broadcast_to(_value(self.tree, modulus), (modulus, modulus)).astype(np.int32)

    def undefined(self, modulus: int) -> Bool[np.ndarray, "a b"]:
        """The pairs for which the formula divides by 0."""
        by_zero = np.zeros((modulus, modulus), bool)
        for node in ast.walk(self.tree):
            match node:
                case ast.BinOp(_, ast.Div(), divisor) | ast.BinOp(divisor, ast.Pow(), ast.UnaryOp()):
                    by_zero |= _value(divisor, modulus) == 0
        return by_zero


def parse_formula(text: str) -> Formula | None:
    """Parse a formula, or return None if the text is no formula at all.

    The operands may be called x and y. Beside a or b, x is times.
    """
    plain = "".join(text.lower().split()).translate(_SPELLINGS)
    if re.search("[ab]", plain):
        plain = plain.replace("x", "*")
    else:
        plain = plain.translate(str.maketrans("xyz", "abc"))
    stated = _MODULUS.search(plain)
    body = re.sub(r"(?<!\d)0+(?=\d)", "", plain[: stated.start()] if stated else plain)
    if re.fullmatch(r"[abc\d+\-*/()]+", body, re.ASCII) and {*"abc"} <= {*body}:
        raise UserError(f"The formula {text!r} has three operands. {TWO_OPERANDS}")
    if not re.fullmatch(r"[ab\d+\-*/()]+", body, re.ASCII) or not re.search("[ab]", body):
        return None
    if len(plain) > LONGEST:
        raise UserError(f"A task's formula may have {LONGEST} characters, and this has {len(plain):,}.")
    try:
        tree = ast.parse(_JUXTAPOSED.sub("*", body), mode="eval").body
    except SyntaxError:
        tree = None
    if tree is None or not all(map(_is_allowed, ast.walk(tree))):
        raise UserError(
            f"The formula {text!r} cannot be read. It may have a, b, whole numbers, brackets and + - * / ^, "
            "where a power is a number, a or b."
        )
    return Formula(tree, int(stated[1] or stated[2]) if stated else None)


def _is_allowed(node: ast.AST) -> bool:
    if isinstance(node, ast.Name):
        return node.id in ("a", "b")
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow):
        return bool(re.fullmatch(r"-?\d+|[ab]", ast.unparse(node.right)))
    return isinstance(node, (ast.BinOp, ast.UnaryOp, ast.Constant, ast.Load, *_OPERATORS))


def _value(node: ast.expr, n: int) -> Residues:
    match node:
        case ast.Name(name):
            return np.arange(n).reshape((n, 1) if name == "a" else (1, n))
        case ast.Constant(int(number)):
            return np.array(number % n)
        case ast.UnaryOp(unary, operand):
            return (-1 if isinstance(unary, ast.USub) else 1) * _value(operand, n) % n
        case ast.BinOp(base, ast.Pow(), ast.Name() as operand):
            powers = np.stack([_power(np.arange(n), exponent, n) for exponent in range(n)], axis=1)
            return powers[_value(base, n), _value(operand, n)]
        case ast.BinOp(base, ast.Pow(), exponent):
            return _power(_value(base, n), int(ast.unparse(exponent)), n)
        case ast.BinOp(left, ast.Div(), right):
            return _value(left, n) * _power(_value(right, n), -1, n) % n
        case ast.BinOp(left, ast.Mult(), right):
            return _value(left, n) * _value(right, n) % n
        case ast.BinOp(left, sign, right):
            return (_value(left, n) + (-1 if isinstance(sign, ast.Sub) else 1) * _value(right, n)) % n
    raise AssertionError(ast.dump(node))


def _power(base: Residues, exponent: int, n: int) -> Residues:
    """Raise residues to a power modulo n.

    A table needs an answer for every pair, so the inverse of 0 is taken to be 0.
    """
    occurs = np.bincount(base.ravel(), minlength=n) > 0
    if exponent < 0:
        lacking = [x for x in range(1, n) if occurs[x] and np.gcd(x, n) > 1]
        if lacking or not occurs[1:].any():
            raise UserError(
                f"The formula divides by {min(lacking, default=0)}, which has no inverse modulo {n}."
            )
        occurs[0] = False
    return np.array([pow(x, exponent, n) if occurs[x] else 0 for x in range(n)])[base]
