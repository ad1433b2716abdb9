"""How a pair becomes the tokens that a model reads, such as `a b =`."""

import re
from typing import Any, NamedTuple

from arithmoscope.errors import UserError
from arithmoscope.option_names import option

USUAL = ("a b", "a b =", "a + b =", "start a + b =", "a b+n")
# These are taken only if the model's answers clearly favour one.
OTHERS = (
    *("start a b", "a n+1 b n", "a+1 b+1", "a+2 b+2", "a+1 b+1 0", "0 a+1 b+1"),
    *("a+2 1 b+2 0", "a+2 0 b+2 1", "0 a+2 b+2 1", "1 a+2 b+2 0", "0 a+3 1 b+3 2", "0 a+3 2 b+3 1"),
)
_AFTER_NUMERALS = re.compile(r"(?<![\w+])n(?:\+(\d{1,9}))?\b")
_WORD = re.compile(r"\b[ab]\+(?:\d+|n)\b|\d+|<[^>]*>|\w+|\S")


class TokenFormat(NamedTuple):
    """How a pair is written as a row of tokens.

    Each position is an operand, `a` or `b`, plus an offset; or is "" and has that offset as its token.
    """

    text: str
    order: int
    positions: tuple[tuple[str, int], ...]

    @property
    def vocabulary(self) -> int:
        """The fewest tokens that a model must know."""
        return max(offset + (self.order if operand else 1) for operand, offset in self.positions)

    def offset(self, operand: str) -> int:
        """The token of the numeral 0, as the operand `a` or `b`."""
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
    """Read a format such as `a b =`, for a task of this order.

    A number is that token, as are `n` and `n+1`, and `a+2` shifts the numerals. Other words get the tokens
    after the numerals, in order. An answer `c` ends the row, since the model is read before it.
    """
    numbered = _AFTER_NUMERALS.sub(lambda match: str(order + int(match[1] or 0)), text)
    words = _WORD.findall(re.sub(r"[][,]", " ", numbered))
    if "c" in words:
        words = words[: words.index("c")]
    operands = [re.fullmatch(r"([ab])(?:\+(\d{1,9}|n))?", word) for word in words]
    if sorted(match[1] for match in operands if match) != ["a", "b"]:
        raise UserError(
            f"{option('tokens', text)} must have a and b once each, as in 'a b =' or '0 a+2 b+2 1'."
        )
    shifts = {match[1]: order if match[2] == "n" else int(match[2] or 0) for match in operands if match}
    first_special = order + max(shifts.values())
    special_tokens: dict[str, int] = {}
    positions = []
    for word, match in zip(words, operands, strict=True):
        if match:
            positions.append((match[1], shifts[match[1]]))
        elif word.isdecimal():
            positions.append(("", int(word[:9])))
        else:
            token = special_tokens.setdefault(word, first_special + len(special_tokens))
            positions.append(("", token))
    return TokenFormat(text, order, tuple(positions))
