"""Accuracy on expressions that training showed and on those that it did not, and which moduli units know."""

import numpy as np
import xarray as xr
from jaxtyping import Bool, Float, Int
from scipy.stats import mode

from arithmoscope.measures.information import corrected_u, theils_u
from arithmoscope.painting.data import task
from arithmoscope.painting.data.images import PaintingData
from arithmoscope.painting.data.problem import Problem
from arithmoscope.painting.interpret.evaluation import held_out_sample
from arithmoscope.painting.interpret.grids import layer_outputs
from arithmoscope.painting.interpret.tagging import UNTAGGED, symbol_library, tag_units
from arithmoscope.painting.models import inference
from arithmoscope.painting.models.painter import Painter
from arithmoscope.painting.settings.analysis import ShuffleSettings, TagSettings
from arithmoscope.store.labelled import labelled
from arithmoscope.studies.settings.experiments import RecallSettings

MODULI = np.arange(2, 13)


def analyse(
    model: Painter,
    data: PaintingData,
    seed: int,
    recall_settings: RecallSettings,
    tag_settings: TagSettings,
    shuffle_settings: ShuffleSettings,
) -> xr.Dataset:
    """Score a painter on seen and on unseen expressions, and find which moduli its units know.

    A painter that saw every expression is scored on the same split, as the control.
    """
    problem = Problem.of(model.settings)
    unseen = problem.unseen(recall_settings.unseen, seed)
    targets = problem.targets(data.targets)
    samples = [
        held_out_sample(data, recall_settings.samples, problem=problem, allowed=allowed)
        for allowed in (~unseen, unseen)
    ]
    outputs = [layer_outputs(model, inference.fuse(model, sample)) for sample in samples]
    assert model.heads.slots is not None
    painted, heads, guessed, constant = [], [], [], []
    for sample, (*_, t) in zip(samples, outputs, strict=True):
        operators = sample.expressions[:, 1]
        results = sample.results
        slots = inference.predict(model.heads.slots, t) == task.slot_labels(results, problem.slots)
        painted.append(_by_operator(inference.read(model, t, targets) == results, operators))
        constant.append(_by_operator(results == _commonest(results, operators), operators))
        heads.append(_by_operator(slots.all(axis=1), operators))
        guessed.append(_by_operator(from_neighbours(problem, ~unseen, sample.expressions), operators))
    accuracies = xr.Dataset(
        {
            "accuracy": labelled("split operator", painted, "OCR accuracy on test handwriting (%)"),
            "constant_accuracy": labelled(
                "split operator", constant, "of each operator's best constant answer (%)"
            ),
            "slot_accuracy": labelled("split operator", heads, "all the slot heads right (%)"),
            "neighbour_accuracy": labelled(
                "split operator", guessed, "accuracy of copying the result of a nearest seen expression (%)"
            ),
        },
        {"split": ["seen", "unseen"], "operator": ["all", *task.OPERATOR_NAMES]},
    )
    tagged = tag_units(model, symbol_library(model, data, tag_settings), tag_settings).operator != UNTAGGED
    rng = np.random.default_rng(seed)
    return accuracies.merge(
        moduli_known(
            outputs[0], samples[0].expressions, samples[0].results, tagged, shuffle_settings.bias, rng
        )
    )


def from_neighbours(
    problem: Problem, seen: Bool[np.ndarray, "a op b"], expressions: Int[np.ndarray, "n 3"]
) -> Float[np.ndarray, " n"]:
    """The chance of being right by copying a nearest seen expression's result: memory, and no arithmetic."""
    known = np.argwhere(seen)
    known = known[(known[:, 1] != task.DIVIDE) | (known[:, 2] > 0)]
    answers = problem.result(known)
    chances = []
    for expression, result in zip(expressions, problem.result(expressions), strict=True):
        distance = abs(known - expression) @ [1, 2 * problem.operands, 1]
        chances.append((answers[distance == distance.min()] == result).mean())
    return np.array(chances)


def moduli_known(
    layers: list[Float[np.ndarray, "n unit"]],
    expressions: Int[np.ndarray, "n 3"],
    results: Int[np.ndarray, " n"],
    tagged: Bool[np.ndarray, " unit"],
    shuffles: int,
    rng: np.random.Generator,
) -> xr.Dataset:
    """Measure which moduli the units know, beside units of pure noise.

    This is Appendix A.5 on the first layer's tagged units; and, on sums alone, every modulus in the last
    layer. Triples repeat expressions, so labels are shuffled by expression, and a noise unit has one value
    for each.
    """
    residues = abs(results) % np.array(task.MODULI)[:, None]
    plus = expressions[:, 1] == task.PLUS
    groups = np.unique(expressions, axis=0, return_inverse=True)[1]
    noise = [rng.normal(size=(groups.max() + 1, layer.shape[1]))[groups] for layer in layers]
    shares = []
    for y in (layers[0][:, tagged], noise[0]):
        if y.size:
            versions = [theils_u(y, residues), corrected_u(y, residues, shuffles, rng, groups=groups)]
            shares.append([100 * (u.argmax(axis=0) == task.MODULI.index(11)).mean() for u in versions])
        else:
            shares.append([np.nan, np.nan])
    sums = [
        corrected_u(y[plus], results[plus] % MODULI[:, None], shuffles, rng, groups=groups[plus]).max(axis=1)
        for y in (layers[-1], noise[-1])
    ]
    return xr.Dataset(
        {
            "prefers_11": labelled("source version", shares, "units whose best modulus is 11 (%)"),
            "best_u": labelled(
                "source modulus", sums, "the last layer's greatest U of (a + b) mod k, less its bias"
            ),
        },
        {"source": ["units", "noise"], "version": ["as_published", "controlled"], "modulus": MODULI},
    )


def _commonest(results: Int[np.ndarray, " n"], operators: Int[np.ndarray, " n"]) -> Int[np.ndarray, " n"]:
    """For each expression, the commonest result of its operator."""
    modes = {op: mode(results[operators == op]).mode for op in np.unique(operators)}
    return np.array([modes[op] for op in operators])


def _by_operator(right: np.ndarray, operators: Int[np.ndarray, " n"]) -> list[float]:
    """The percentage that is right: of all the expressions, and then of each operator's."""
    groups = [right, *(right[operators == op] for op in range(len(task.OPERATORS)))]
    return [100 * group.mean() if len(group) else np.nan for group in groups]
