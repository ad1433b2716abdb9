"""Symbolic regression by Operon (Painting Arithmetic, Appendix A.5)."""

from collections.abc import Callable, Sequence
from importlib.util import find_spec
from typing import NamedTuple

import numpy as np
from jaxtyping import Float

PRIMITIVES = "add,sub,mul,div,square,abs,constant,variable"
SCALE_AND_OFFSET = 4  # nodes: two constants, a product and a sum
POPULATION = 1000


class Formula(NamedTuple):
    """A formula that the search found.

    `complexity` counts nodes. A variable carries its own coefficient, and is one node.
    """

    text: str
    complexity: int
    predict: Callable[[np.ndarray], np.ndarray]

    def r_squared(self, x: Float[np.ndarray, "point input"], y: Float[np.ndarray, " point"]) -> float:
        """The share of the variance of `y` that the formula explains.

        It is below 0 if the mean of `y` predicts it better, and 0 if `y` is constant or the formula is
        undefined.
        """
        error = np.mean(np.square(self.predict(x) - y))
        return float(1 - error / y.var()) if np.ptp(y) > 0 and np.isfinite(error) else 0.0


def can_search() -> bool:
    """Whether pyoperon is installed. It is optional, since some platforms have no build of it."""
    return find_spec("pyoperon") is not None


def find_formula(
    x: Float[np.ndarray, "point input"],
    y: Float[np.ndarray, " point"],
    names: Sequence[str],
    *,
    complexity: int = 10,
    evaluations: int = 100_000,
    seed: int = 0,
) -> Formula:
    """The best formula found in + − × ÷, square and abs. One thread and a fixed budget make it repeatable."""
    if np.ptp(y) == 0:
        return Formula(f"{y[0]:.6g}", 1, lambda x: np.full(len(x), y[0]))
    from pyoperon.sklearn import SymbolicRegressor

    length = complexity - SCALE_AND_OFFSET
    search = SymbolicRegressor(
        allowed_symbols=PRIMITIVES,
        objectives=["r2"],
        max_length=length,
        initialization_max_length=length,
        optimizer_iterations=3,
        population_size=POPULATION,
        generations=evaluations,  # so that only the evaluations bound it
        max_evaluations=evaluations,
        n_threads=1,
        random_state=seed,
    ).fit(np.asarray(x, dtype=float), np.asarray(y, dtype=float))
    text = search.get_model_string(search.model_, 4, list(names))
    return Formula(text, search.model_.Length, lambda x: search.predict(np.asarray(x, dtype=float)))
