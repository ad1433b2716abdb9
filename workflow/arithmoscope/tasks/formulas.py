"""Reading a task's formula, such as `a-b mod 97`. It is parsed, never evaluated."""

import re
from typing import NamedTuple

from arithmoscope.errors import UserError

SIGNS = {"+": 1, "-": -1}
_FORMULA = re.compile(r"(\()?a(?P<operator>[+-])b(?(1)\))(?:(?:mod|%)(?P<modulus>\d{1,9}))?")


class Formula(NamedTuple):
    operator: str
    modulus: int | None


def parse_formula(text: str) -> Formula:
    if not isinstance(text, str):
        raise UserError(f"The task must be a Task or a formula such as 'a-b', and it is {text!r}.")
    found = _FORMULA.fullmatch("".join(text.lower().replace("−", "-").split()))
    if not found:
        raise UserError(
            f"The task {text!r} is not one that this release knows. It knows a+b and a-b, each with or "
            "without a modulus, as in 'a-b mod 97'."
        )
    return Formula(found["operator"], int(found["modulus"]) if found["modulus"] else None)
