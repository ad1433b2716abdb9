"""The three events of a run: when it memorised, when its circuit formed, and when it generalised."""

import math

import numpy as np
import xarray as xr

from arithmoscope.instruments.curves import LEARNED, first_step
from arithmoscope.measures.logit_harmonics import STANDS_OUT
from arithmoscope.tasks.harmonics import Harmonics

EVENTS = ("memorised", "generalised", "circuit_formed")
MOST_OF_THE_WAY = 0.9  # from the loss of a guess to the final restricted loss
WORKS = 0.9  # the accuracy that the key harmonics alone must have in the end


def find_events(run: xr.Dataset, harmonics: Harmonics | None) -> dict[str, float]:
    """The step of each event, or NaN if it did not happen or cannot be told."""
    memorised, generalised = (first_step(run[f"{side}_accuracy"] >= LEARNED) for side in ("train", "test"))
    return dict(zip(EVENTS, (memorised, generalised, _circuit_formed(run, harmonics)), strict=True))


def _circuit_formed(run: xr.Dataset, harmonics: Harmonics | None) -> float:
    """The first step at which the restricted loss has mostly fallen, and the key harmonics stand out.

    Memorised answers lower the restricted loss too, but they spread evenly over all harmonics. A circuit that
    uses most of them is told instead by how much of the logits they explain.
    """
    if harmonics is None or "is_key" not in run or not run.restricted_accuracy[-1] >= WORKS:
        return np.nan
    guess = math.log(harmonics.order)
    final = float(run.restricted_loss[-1])
    has_fallen = run.restricted_loss <= guess - MOST_OF_THE_WAY * max(guess - final, 0)
    power = np.square(run.logit_similarity)
    spans = run.is_key.copy(data=harmonics.projectors[:, 0])
    if spans.where(run.is_key).sum() > spans.sum() / 2:
        return first_step(has_fallen & (run.logits_explained >= MOST_OF_THE_WAY * run.logits_explained[-1]))
    key_power, other_power = (
        (power * among).sum("frequency") / (spans * among).sum() for among in (run.is_key, ~run.is_key)
    )
    return first_step(has_fallen & (key_power >= STANDS_OUT * other_power))
