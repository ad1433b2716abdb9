"""The tables of the groups that have a name: Cn, Dn, Sn, An, Q8 and their direct products."""

import math
import re
from collections.abc import Sequence
from functools import reduce
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np
from jaxtyping import Int

from arithmoscope.errors import UserError

Table = Int[np.ndarray, "g h"]
Elements = tuple[str, ...]

_FACTOR = re.compile(r"([CZDSAQ])_?\{?(\d{1,9})\}?")
_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉×*", "0123456789XX")


class GroupName(NamedTuple):
    """A direct product of named groups. Each factor is a family and a number, such as ("D", 59)."""

    factors: Sequence[tuple[str, int]]

    def __str__(self) -> str:
        return "x".join(f"{family}{n}" for family, n in self.factors)

    @property
    def order(self) -> float:
        """How many elements the group has.

        It is infinite for a group of permutations that is far too large, to save working it out.
        """
        return math.prod(_order(*factor) for factor in self.factors)

    def table(self) -> tuple[Table, Elements]:
        """The group's table, and its elements' names.

        The identity is element 0. In a product, the last factor changes fastest.
        """
        tables, elements = zip(*(_TABLES[family](n) for family, n in self.factors), strict=True)
        names = reduce(lambda left, right: tuple(f"{g},{h}" for g in left for h in right), elements)
        return reduce(_direct_product, tables).astype(np.int32), names


def parse_group(text: str) -> GroupName | None:
    """Parse a group's name, or return None if the text is not one. Zn is another name for Cn."""
    plain = "".join(text.upper().split()).translate(_SUBSCRIPTS)
    matches = [_FACTOR.fullmatch(part) for part in plain.split("X")]
    if not all(matches):
        return None
    factors = [(match[1].replace("Z", "C"), int(match[2])) for match in matches if match]
    if any(family == "Q" and n != 8 for family, n in factors):
        raise UserError(
            f"{text!r}: the only quaternion group with a name here is Q8. Give any other as a table."
        )
    return GroupName(factors)


def _order(family: str, n: int) -> float:
    if family not in "SA":
        return 2 * n if family == "D" else n
    if n > 12:
        return math.inf
    if n < 2:
        return n
    return math.factorial(n) // 2 if family == "A" else math.factorial(n)


def _cyclic(n: int) -> tuple[Table, Elements]:
    return np.add.outer(range(n), range(n)) % n, tuple(map(str, range(n)))


def _dihedral(n: int) -> tuple[Table, Elements]:
    """The 2n symmetries of an n-gon: the rotations r^k, then the reflections r^k·s."""
    flips, turns = np.divmod(np.arange(2 * n), n)
    table = n * (flips[:, None] ^ flips) + (turns[:, None] + (1 - 2 * flips[:, None]) * turns) % n
    return table, tuple(f"r{turn}{suffix}" for suffix in ("", "s") for turn in range(n))


def _permutations(n: int, even: bool = False) -> tuple[Table, Elements]:
    """The permutations of n things, in lexicographic order. The product g·h does h first."""
    kept = (
        p for p in permutations(range(n)) if not even or sum(x > y for x, y in combinations(p, 2)) % 2 == 0
    )
    images = np.array([*kept])
    digits = n ** np.arange(n)[::-1]
    table = np.stack([np.searchsorted(images @ digits, g[images] @ digits) for g in images])
    return table, tuple("".join(map(str, g)) for g in images)


def _quaternions(_: int) -> tuple[Table, Elements]:
    signs, units = np.divmod(np.arange(8), 4)
    negative = np.array([[0, 0, 0, 0], [0, 1, 0, 1], [0, 1, 1, 0], [0, 0, 1, 1]])  # as in j·i = −k
    table = 4 * (signs[:, None] ^ signs ^ negative[np.ix_(units, units)]) + (units[:, None] ^ units)
    return table, tuple(f"{sign}{unit}" for sign in ("", "-") for unit in "1ijk")


def _direct_product(left: Table, right: Table) -> Table:
    return (len(right) * left[:, None, :, None] + right[None, :, None, :]).reshape(len(left) * len(right), -1)


_TABLES = {
    "C": _cyclic,
    "D": _dihedral,
    "S": _permutations,
    "A": lambda n: _permutations(n, even=True),
    "Q": _quaternions,
}
