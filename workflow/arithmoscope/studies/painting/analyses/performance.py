"""How well a painter does, where it errs, and how it was trained (Sections 3, 4 and 9)."""

import jax
import numpy as np
import xarray as xr

from arithmoscope.painting.data import task
from arithmoscope.painting.data.images import PaintingData
from arithmoscope.painting.data.sampling import Sample
from arithmoscope.painting.interpret.evaluation import Outcome, evaluate, held_out_sample
from arithmoscope.painting.models import inference
from arithmoscope.painting.models.painter import Painter
from arithmoscope.painting.settings.analysis import PerformanceSettings
from arithmoscope.store.labelled import labelled
from arithmoscope.studies.painting.analyses.errors import error_shares
from arithmoscope.studies.painting.analyses.stages import stage_record

ANSWERS = ("answer", *(f"answer_{name}" for name in task.OPERATOR_NAMES))
MEASURES = (*ANSWERS, "noisy_answer", "symbol", *(f"modular_{name}" for name in task.MODULAR), "slots")
EXAMPLES = 12


def analyse(
    model: Painter,
    untrained: Painter,
    stages: dict[str, Painter],
    history: dict[str, dict[str, np.ndarray]],
    data: PaintingData,
    performance_settings: PerformanceSettings,
) -> xr.Dataset:
    sample = held_out_sample(data, performance_settings.samples)
    noisy_sample = held_out_sample(data, performance_settings.samples, noisy=True)
    clean, noisy = _evaluate_both(model, sample, noisy_sample, data)
    shares = clean.accuracies()
    if model.operators is None:  # v1 never sees the glyph
        shares["noisy_answer"] = float(noisy.correct.mean())
    of_operator = [clean.results[clean.expressions[:, 1] == op] for op in range(len(task.OPERATORS))]
    constant = [np.unique_counts(r).counts.max() / len(r) for r in (clean.results, *of_operator)]
    variables = {
        "accuracy": labelled("measure", _percent(shares), "test accuracy (%); NaN for a missing head"),
        "constant_accuracy": labelled(
            "measure", _percent(dict(zip(ANSWERS, constant, strict=True))), "the best constant answer's (%)"
        ),
        "samples": labelled("", len(clean.results), "test triples"),
    }
    parts = (error_shares(clean), _examples(model, sample, clean), stage_record(untrained, stages, history))
    return xr.merge([xr.Dataset(variables, {"measure": [*MEASURES]}), *parts])


def _percent(shares: dict[str, float]) -> list[float]:
    return [100 * shares.get(name, np.nan) for name in MEASURES]


def _evaluate_both(
    model: Painter, clean: Sample, noisy: Sample, data: PaintingData
) -> tuple[Outcome, Outcome]:
    """Evaluate the model on the clean sample and on the noisy one.

    The two samples differ only in their glyphs, so they are run as one and the digits encoded once.
    """
    glyph = clean.symbols >= task.DIGITS
    rows = noisy.rows.copy()
    rows[:, 1] = len(noisy.images) + np.cumsum(glyph)[clean.rows[:, 1]] - 1
    joined = Sample(
        np.concatenate([noisy.images, clean.images[glyph]]),
        np.concatenate([noisy.symbols, clean.symbols[glyph]]),
        np.concatenate([rows, noisy.rows]),
    )
    outcome = vars(evaluate(model, joined, data.targets))

    def half(index: int) -> Outcome:
        return Outcome(**jax.tree.map(lambda values: np.split(values, 2)[index], outcome))

    return half(0), half(1)


def _examples(model: Painter, sample: Sample, outcome: Outcome) -> xr.Dataset:
    """The sample's first right answers and its first wrong ones, so that none is chosen for its looks."""
    chosen = np.concatenate([np.flatnonzero(outcome.correct == right)[:EXAMPLES] for right in (True, False)])
    rows = sample.rows[chosen]
    inputs = np.concatenate(sample.images[rows.T], axis=2)
    variables = {
        "inputs": labelled("example row column", inputs, "a, the operator and b"),
        "result": labelled("example", outcome.results[chosen], "the true result"),
        "answer": labelled("example", outcome.answers[chosen], "the model's answer"),
    }
    if model.decoder is not None:
        fused = inference.embed(model, sample.images[rows.ravel()]).reshape(len(rows), -1)
        painted = inference.paint(model, inference.trunk_vectors(model, fused))
        variables["painted"] = labelled("example row column", painted, "the painted answer")
    return xr.Dataset(variables)
