"""Each operator's knock-out circuit, with units chosen by their activations and by the paper's tags."""

import numpy as np
import xarray as xr
from jaxtyping import Float, Int

from arithmoscope.measures.nulls import matched_subsets, null_threshold
from arithmoscope.measures.spectra import cosine_gram
from arithmoscope.painting.data import task
from arithmoscope.painting.data.images import PaintingData
from arithmoscope.painting.interpret.evaluation import held_out_sample
from arithmoscope.painting.interpret.grids import layer_outputs
from arithmoscope.painting.interpret.interventions import zero_rows
from arithmoscope.painting.interpret.specificity import Knockouts, held_out_knockouts, specificity
from arithmoscope.painting.interpret.tagging import symbol_library, tag_units
from arithmoscope.painting.models import inference
from arithmoscope.painting.models.painter import Painter
from arithmoscope.painting.settings.analysis import TagSettings
from arithmoscope.store.labelled import labelled
from arithmoscope.studies.settings.experiments import CircuitSettings

ByOperator = Float[np.ndarray, "operator unit"]

OPERATORS = range(len(task.OPERATORS))


def analyse(
    model: Painter,
    data: PaintingData,
    seed: int,
    circuit_settings: CircuitSettings,
    tag_settings: TagSettings,
) -> xr.Dataset:
    """Choose each operator's units, knock them out, and measure what that costs each operator."""
    # Units are chosen on validation digits, so that the choice owes nothing to the digits that score it.
    choosing = held_out_sample(data, circuit_settings.null_samples, split="validation")
    y = layer_outputs(model, inference.fuse(model, choosing))[0]
    activity = mean_activity(y, choosing.expressions[:, 1])
    shares = selectivity(activity)
    count = max(1, round(circuit_settings.share * y.shape[1]))
    ranked = np.argsort(-shares, axis=1, kind="stable")
    chosen = {"activation": list(ranked[:, :count])}
    if model.settings.trunk == "yat":  # the paper's tags score a row by the Yat function
        tags = tag_units(model, symbol_library(model, data, tag_settings), tag_settings)
        chosen["prototype"] = [tags.units(op) for op in OPERATORS]

    whole, part = held_out_knockouts(model, data, circuit_settings.samples, circuit_settings.null_samples)
    measured = knock_out(model, chosen, activity, whole, part, circuit_settings.subsets, seed)
    means = [
        [shares[op, units].mean() if len(units) else np.nan for op, units in enumerate(by_operator)]
        for by_operator in chosen.values()
    ]
    cosine = cosine_gram(inference.embed(model, data.clean_glyphs))[task.MINUS, task.DIVIDE]
    return measured.assign(
        selectivity=labelled(
            "tagging target", means, "the chosen units' mean share of activity on their operator"
        ),
        cosine=labelled("", cosine, "cosine of the clean − and ÷ glyphs' embeddings"),
    )


def mean_activity(y: Float[np.ndarray, "n unit"], operators: Int[np.ndarray, " n"]) -> ByOperator:
    """Each unit's mean |y| on each operator."""
    return np.array([abs(y[operators == op]).mean(axis=0) for op in OPERATORS])


def selectivity(activity: ByOperator) -> ByOperator:
    """A unit's activity on an operator, as a share of its sum over the four. A silent unit has 0."""
    return activity / np.maximum(activity.sum(axis=0), np.finfo(activity.dtype).tiny)


def knock_out(
    model: Painter,
    chosen: dict[str, list[np.ndarray]],
    activity: ByOperator,
    whole: Knockouts,
    part: Knockouts,
    draws: int,
    seed: int,
) -> xr.Dataset:
    """Apply ROW to each operator's units, for each way of choosing them.

    The null's subsets are as active on that operator. Any active units would beat a null with dead ones in
    it.
    """

    def excess(units: np.ndarray, op: int) -> float:
        subsets = matched_subsets(
            activity[op], units, draws if len(units) else 1, np.random.default_rng([seed, op])
        )
        observed, *null = specificity(part.change(zero_rows, [units, *subsets]), op)
        return float(observed - null_threshold(np.array(null)))

    change = np.array([whole.change(zero_rows, subsets) for subsets in chosen.values()])
    beyond = [[excess(units, op) for op, units in enumerate(subsets)] for subsets in chosen.values()]
    spec = np.stack([specificity(change[:, op], op) for op in OPERATORS], axis=1)
    sizes = [[len(units) for units in subsets] for subsets in chosen.values()]
    names = [*task.OPERATOR_NAMES]
    return xr.Dataset(
        {
            "baseline": labelled("operator", whole.baseline, "OCR accuracy before any intervention (%)"),
            "units": labelled("tagging target", sizes, "units zeroed"),
            "change": labelled("tagging target operator", change, "ΔOCR under ROW (points)"),
            "specificity": labelled("tagging target", spec, "Spec (points; Eq. 8)"),
            "excess": labelled("tagging target", beyond, "Spec less its null's 95th percentile (points)"),
        },
        {"tagging": [*chosen], "target": names, "operator": names},
    )
