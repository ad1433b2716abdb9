"""How large an input may be (docs/own-models.md)."""

import numpy as np

from arithmoscope.errors import NotFinite
from arithmoscope.store.torch_file import MAX_BYTES

MOST_BYTES = MAX_BYTES
MOST_MODULUS = 257
MOST_NEURONS = 8192
MOST_LAYERS = 16
MOST_VALUES = 2**28
LARGEST_VALUE = 1e15  # sums of squares must fit in float32


def limit_exceeded(modulus: int, widths: list[int]) -> str | None:
    """What is too large about layers of these widths, as the rest of a sentence; None if nothing is."""
    for size, limit, what in (
        (modulus, MOST_MODULUS, "a modulus of {:,}"),
        (len(widths), MOST_LAYERS, "{:,} layers"),
        (max(widths, default=0), MOST_NEURONS, "{:,} neurons in a layer"),
        (modulus**2 * sum(widths), MOST_VALUES, "{:,} pre-activations"),
    ):
        if size > limit:
            return f"has {what.format(size)}, past the limit of {limit:,}."
    return None


def check_values(name: str, values: np.ndarray) -> None:
    """Refuse an array that holds NaN, or values too large to measure."""
    if values.max() < LARGEST_VALUE and values.min() > -LARGEST_VALUE:
        return
    if missing := int(np.isnan(values).sum()):
        raise NotFinite(
            f"{name} holds NaN in {missing:,} of its {values.size:,} values. Every pair needs a number "
            "for every neuron: a partial grid, or a network that diverged, cannot be measured."
        )
    raise NotFinite(
        f"{name} has values that are infinite, or past {LARGEST_VALUE:g}. If float16 overflowed, use float32."
    )
