"""What kind of mistakes a painter makes (Sections 4.2 and 9). Part of `performance`."""

import numpy as np
import xarray as xr

from arithmoscope.painting.data import task
from arithmoscope.painting.data.problem import PAPERS
from arithmoscope.painting.interpret.evaluation import Outcome
from arithmoscope.store.labelled import labelled


def error_shares(outcome: Outcome) -> xr.Dataset:
    """The share of the wrong answers that are of each kind.

    The kinds overlap. A share is NaN if no error could be of its kind, or there is no symbol head.
    """
    wrong = ~outcome.correct
    answers, results = outcome.answers, outcome.results
    off_by_one = abs(answers - results) == 1
    kinds = {
        "off_by_one": off_by_one[wrong],
        "wrong_sign": ((answers < 0) != (results < 0))[wrong],
        "tens_blank": (abs(answers) < 10)[wrong & (results >= 10)],
    }
    read = np.full_like(outcome.expressions, -1) if outcome.symbols is None else outcome.symbols
    misread = read != PAPERS.symbols(outcome.expressions)
    traced = wrong & (outcome.symbols is not None)
    kinds |= {
        "misread_digit": misread[traced, ::2].any(axis=1),
        "misread_operator": misread[traced, 1],
        "right_as_read": _result_as_read(read)[traced] == answers[traced],
        "off_by_one_when_well_read": off_by_one[traced & ~misread.any(axis=1)],
    }
    shares = [100 * is_of_kind.mean() if is_of_kind.size else np.nan for is_of_kind in kinds.values()]
    return xr.Dataset(
        {
            "errors": labelled("", wrong.sum(), "wrong answers"),
            "error_share": labelled("kind", shares, "share of the errors that could be of this kind (%)"),
        },
        {"kind": [*kinds]},
    )


def _result_as_read(symbols: np.ndarray) -> np.ndarray:
    """The result of the three symbols that the symbol head saw; NaN if they are not an expression."""
    results = np.full((len(task.SYMBOLS),) * 3, np.nan)
    expressions = task.expressions()
    results[*PAPERS.symbols(expressions).T] = task.result(*expressions.T)
    return results[*symbols.T]
