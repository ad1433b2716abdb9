"""How a pair becomes the tokens that a model reads, such as `a b =`."""

import re
from typing import Any, NamedTuple

from arithmoscope.errors import UserError

USUAL = ("a b", "a b =", "a + b =", "start a + b =", "a b+n")
# These are taken only if the model's answers clearly favour one.
OTHERS = (
    *("start a b", "a n+1 b n", "a+1 b+1", "a+2 b+2", "a+1 b+1 0", "0 a+1 b+1"),
    *("a+2 1 b+2 0", "a+2 0 b+2 1", "0 a+2 b+2 1", "1 a+2 b+2 0", "0 a+3 1 b+3 2", "0 a+3 2 b+3 1"),
)
_AFTER_NUMERALS = re.compile(r"(?<![\w+])n(?:\+(\d{1,9}))?\b")
_WORD = re.compile(r"\b[ab]\+(?:\d+|n)\b|\d+|<[^>]*>|\w+|\S")


class TokenFormat(NamedTuple):
    """Each position is an operand, `a` or `b`, plus an offset; or is "" and has that offset as its token."""

    text: str
    order: int
    positions: tuple[tuple[str, int], ...]

    @property
    def vocabulary(self) -> int:
        """The fewest tokens that a model must know."""
        return max(offset + (self.order if operand else 1) for operand, offset in self.positions)

    def offset(self, operand: str) -> int:
        return dict(self.positions)[operand]

    def columns(self, a: Any, b: Any) -> list[Any]:
        """The token at each position, for operands that are arrays of any library."""
        return [{"a": a, "b": b}.get(operand, 0 * a) + offset for operand, offset in self.positions]

    def __str__(self) -> str:
        return " ".join(
            f"{operand}+{offset}" if operand and offset else operand or str(offset)
            for operand, offset in self.positions
        )


def parse_tokens(text: str, order: int) -> TokenFormat:
    """A number is that token, as are `n` and `n+1`, and `a+2` shifts the numerals.

    Other words get the tokens after the numerals, in order.

    An answer `c` ends the row, since the model is read before it.
    """
    numbered = _AFTER_NUMERALS.sub(lambda found: str(order + int(found[1] or 0)), text)
    words = _WORD.findall(numbered.replace(",", " "))
    words = words[: words.index("c")] if "c" in words else words
    operands = [re.fullmatch(r"([ab])(?:\+(\d{1,9}|n))?", word) for word in words]
    if sorted(found[1] for found in operands if found) != ["a", "b"]:
        raise UserError(f"--tokens {text!r} must have a and b once each, as in 'a b =' or '0 a+2 b+2 1'.")
    shifts = {found[1]: order if found[2] == "n" else int(found[2] or 0) for found in operands if found}
    special = [
        *dict.fromkeys(
            word for word, found in zip(words, operands, strict=True) if not (found or word.isdecimal())
        )
    ]
    after = order + max(shifts.values())
    positions = [
        (found[1], shifts[found[1]])
        if found
        else ("", int(word[:9]) if word.isdecimal() else after + special.index(word))
        for word, found in zip(words, operands, strict=True)
    ]
    return TokenFormat(text, order, tuple(positions))
