"""The three events of a run: when it memorised, when its circuit formed, and when it generalised."""

import math

import numpy as np
import xarray as xr

from arithmoscope.instruments.curves import LEARNED, first_step
from arithmoscope.tasks.harmonics import Harmonics

EVENTS = ("memorised", "generalised", "circuit_formed")
MOST_OF_THE_WAY = 0.9  # from the loss of a guess to the final restricted loss
STANDS_OUT = 4  # a key harmonic's power for each of its dimensions, over that of the others


def find_events(run: xr.Dataset, harmonics: Harmonics | None) -> dict[str, float]:
    """The step of each event, or NaN if it did not happen or cannot be told."""
    memorised, generalised = (first_step(run[f"{side}_accuracy"] >= LEARNED) for side in ("train", "test"))
    return dict(zip(EVENTS, (memorised, generalised, _circuit_formed(run, harmonics)), strict=True))


def _circuit_formed(run: xr.Dataset, harmonics: Harmonics | None) -> float:
    """The first step at which the restricted loss has mostly fallen, and the key harmonics stand out.

    Memorised answers lower the restricted loss too, but they spread evenly over all harmonics.
    """
    if harmonics is None or "is_key" not in run or run.is_key.all() or not run.is_key.any():
        return np.nan
    guess = math.log(harmonics.order)
    final = float(run.restricted_loss[-1])
    if not final < guess / 2:
        return np.nan
    power = np.square(run.logit_similarity)
    spans = run.is_key.copy(data=harmonics.projectors[:, 0])
    key_power, other_power = (
        (power * among).sum("frequency") / (spans * among).sum() for among in (run.is_key, ~run.is_key)
    )
    has_fallen = run.restricted_loss <= guess - MOST_OF_THE_WAY * (guess - final)
    return first_step(has_fallen & (key_power >= STANDS_OUT * other_power))
