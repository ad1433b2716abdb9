"""ROW, SLOT and RANDOM on each operator's units, and the null of random subsets (Section 7)."""

import numpy as np
import xarray as xr

from arithmoscope.measures.nulls import null_threshold, p_value
from arithmoscope.painting.data.images import PaintingData
from arithmoscope.painting.data.task import OPERATOR_NAMES
from arithmoscope.painting.interpret.interventions import random_units, zero_operator_slot, zero_rows
from arithmoscope.painting.interpret.specificity import Knockouts, held_out_knockouts, specificity
from arithmoscope.painting.models.painter import Painter
from arithmoscope.painting.settings.analysis import KnockoutSettings
from arithmoscope.store.labelled import labelled

EDITS = {"ROW": zero_rows, "SLOT": zero_operator_slot}


def analyse(
    model: Painter, data: PaintingData, seed: int, prototypes: xr.Dataset, knockout_settings: KnockoutSettings
) -> xr.Dataset:
    whole, part = held_out_knockouts(model, data, knockout_settings.samples, knockout_settings.null_samples)
    draws = knockout_settings.later_subsets if seed else knockout_settings.subsets
    return knock_out(model, prototypes["tag"].values, whole, part, draws, seed)


def knock_out(
    model: Painter, tags: np.ndarray, whole: Knockouts, part: Knockouts, draws: int, seed: int
) -> xr.Dataset:
    """Apply each intervention to each operator's units, and to `draws` random subsets of as many.

    Table 2 is scored on the `whole` sample, and the null, with the units it is held against, on `part`.
    """
    rows = []
    for op in range(len(OPERATOR_NAMES)):
        tagged = np.flatnonzero(tags == op)
        rng = np.random.default_rng([seed, op])
        random_draw, *subsets = (random_units(model, len(tagged), rng) for _ in range(1 + draws))
        if len(tagged):
            change = _changes(whole, tagged, random_draw)
            small_change = _changes(part, tagged, random_draw)
            null = np.array([part.change(edit, subsets) for edit in EDITS.values()])
        else:
            change, small_change = np.full((2, len(EDITS) + 1, len(OPERATOR_NAMES)), np.nan)
            null = np.full((len(EDITS), draws, len(OPERATOR_NAMES)), np.nan)
        observed = specificity(small_change, op)
        drawn = specificity(null, op)
        against = drawn[[0, 1, 0]]  # RANDOM is ROW, on other units
        variables = {
            "tagged": labelled("", len(tagged), "units with this tag; with none, the measures are NaN"),
            "drawn": labelled(
                "unit", np.isin(range(len(tags)), random_draw), "whether RANDOM zeroed the unit"
            ),
            "change": labelled("intervention operator", change, "ΔOCR (points)"),
            "specificity": labelled("intervention", specificity(change, op), "Spec (points; Eq. 8)"),
            "small_change": labelled("intervention operator", small_change, "ΔOCR on the null's sample"),
            "small_specificity": labelled("intervention", observed, "Spec on the null's sample"),
            "null_change": labelled("edit operator", null.mean(axis=1), "mean ΔOCR of the random subsets"),
            "null_specificity": labelled("edit draw", drawn, "Spec of each random subset"),
            "threshold": labelled("intervention", null_threshold(against), "the null's 95th percentile"),
            "p_value": labelled(
                "intervention", np.where(len(tagged), p_value(observed, against), np.nan), "one-sided p-value"
            ),
        }
        rows.append(xr.Dataset(variables))
    names = [*OPERATOR_NAMES]
    return (
        xr.concat(rows, "target", data_vars="all")
        .assign(
            baseline=labelled("operator", whole.baseline, "OCR accuracy before any intervention (%)"),
            subsets=labelled("", draws, "random subsets in each null"),
        )
        .assign_coords(target=names, operator=names, intervention=[*EDITS, "RANDOM"], edit=[*EDITS])
    )


def _changes(knockouts: Knockouts, tagged: np.ndarray, random: np.ndarray) -> np.ndarray:
    """ΔOCR under ROW, SLOT and RANDOM."""
    on_tagged, on_random = knockouts.change(zero_rows, [tagged, random])
    return np.array([on_tagged, *knockouts.change(zero_operator_slot, [tagged]), on_random])
