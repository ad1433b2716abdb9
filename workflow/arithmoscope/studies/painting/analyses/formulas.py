"""Symbolic regression of tagged units on the operands (Appendix A.5). Part of `knowledge`."""

from functools import partial

import numpy as np
import xarray as xr

from arithmoscope.measures.pca import pooled_r_squared
from arithmoscope.measures.symbolic import can_search, find_formula
from arithmoscope.painting.data.task import OPERATOR_NAMES, PLUS
from arithmoscope.painting.interpret.grids import EXPRESSIONS, OPERATOR
from arithmoscope.painting.settings.analysis import FormulaSettings
from arithmoscope.store.labelled import labelled

PLANTED_NOISE = 0.1  # as a share of the planted formula's standard deviation
NOT_SEARCHED = "not run: pyoperon is not installed"


def formulas(
    y: np.ndarray, tags: np.ndarray, ranks: np.ndarray, settings: FormulaSettings, seed: int
) -> xr.Dataset:
    """Search for a formula in a and b for each operator's purest units, and for a planted one.

    A formula is fitted on the first grid of `y`, at the unit's own operator, and scored on the others.
    """
    search = partial(
        find_formula, names="ab", complexity=settings.complexity, evaluations=settings.evaluations, seed=seed
    )

    def fit(operands: np.ndarray, grids: np.ndarray) -> tuple[str, list[float]]:
        if not can_search():
            return NOT_SEARCHED, [np.nan] * 3
        formula = search(operands, grids[0])
        first, *others = (formula.r_squared(operands, grid) for grid in grids)
        plane = pooled_r_squared(grids[0][:, None], operands)
        return formula.text, [first, float(np.mean(others)), plane]

    shape = (len(OPERATOR_NAMES), settings.units)
    units = np.full(shape, np.nan)
    texts = np.full(shape, "", object)
    scores = np.full((*shape, 3), np.nan)
    order = np.argsort(ranks)
    for op in range(len(OPERATOR_NAMES)):
        of_operator = op == OPERATOR
        purest = order[tags[order] == op][: settings.units]
        for place, unit in enumerate(purest):
            units[op, place] = unit
            texts[op, place], scores[op, place] = fit(EXPRESSIONS[of_operator, ::2], y[:, of_operator, unit])

    operands = EXPRESSIONS[OPERATOR == PLUS, ::2]
    a, b = operands.T
    planted = (a - b) ** 2 + 3 * a  # as complex as the search allows, and far from a plane
    noise = np.random.default_rng(seed).normal(0, PLANTED_NOISE * planted.std(), (len(y), len(planted)))
    planted_text, planted_scores = fit(operands, planted + noise)
    return xr.Dataset(
        {
            "formula_unit": labelled("operator place", units, "the purest tagged units; NaN if too few"),
            "formula": labelled("operator place", texts.astype(str), "the best formula found"),
            "r_squared": labelled(
                "operator place score", scores, "R² of the formula, or of a plane in a and b"
            ),
            "planted_formula": labelled("", planted_text, "what is found for (a − b)² + 3a with noise"),
            "planted_r_squared": labelled("score", planted_scores, "its R²"),
        },
        {"operator": [*OPERATOR_NAMES], "score": ["fitted", "held_out", "plane"]},
    )
