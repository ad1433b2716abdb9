"""A width as people type it."""

import re

from arithmoscope.errors import UserError
from arithmoscope.option_names import option

INCHES = {"in": 1, "cm": 1 / 2.54, "mm": 1 / 25.4, "pt": 1 / 72.27}  # TeX's points, as \columnwidth has
NARROWEST, WIDEST = 1, 50


def parse_width(text: str) -> float:
    """Read a width such as `8.5cm`, and return it in inches."""
    match = re.fullmatch(r"\s*(\d*[.,]?\d+)\s*(in|cm|mm|pt|)\s*", text.lower())
    inches = float(match[1].replace(",", ".")) * INCHES[match[2] or "in"] if match else 0
    if not NARROWEST <= inches <= WIDEST:
        raise UserError(
            f"{option('width')} must be from {NARROWEST} to {WIDEST} inches, such as 3.25in, 8.5cm, "
            f"85mm or 234pt, and it is {text!r}."
        )
    return inches
