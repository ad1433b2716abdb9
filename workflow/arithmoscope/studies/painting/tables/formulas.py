"""The symbolic regression of Appendix A.5."""

import xarray as xr

from arithmoscope.claims.estimate import over_networks
from arithmoscope.claims.intervals import Range
from arithmoscope.studies.painting.selection import SIGN

TITLE = "Formulas for the tagged units (Appendix A.5)"
CAPTION = (
    "The best R² among each operator's purest units: of a formula in a and b on the handwriting that it was "
    "fitted to, of a formula on other handwriting, and of a plane. The formula shown is the first network's "
    "best fit. The paper's best R² is 0.51. The last row shows that the search can succeed. Brackets hold "
    "the 95% interval over three or more networks."
)

SCORES = {"fitted": "R², fitted", "held_out": "R², other handwriting", "plane": "R² of a plane"}


def tabulate(knowledge: xr.Dataset) -> list[dict]:
    rows = []
    for op, sign in SIGN.items():
        of_operator = knowledge.sel(operator=op)
        first = of_operator.isel(network=0)
        best = first["r_squared"].sel(score="fitted").fillna(-1).values.argmax()
        formula = first["formula"].values[best] or "no tagged units"
        rows.append(_row(f"units tagged {sign}", of_operator["r_squared"].max("place"), formula))
    planted = _row(
        "planted: (a − b)² + 3a, with noise",
        knowledge["planted_r_squared"],
        knowledge["planted_formula"].item(0),
    )
    return [*rows, planted]


def _row(target: str, scores: xr.DataArray, formula: str) -> dict:
    estimates = {
        title: over_networks(scores.sel(score=score), Range(high=1)) for score, title in SCORES.items()
    }
    return {"target": target, **estimates, "formula": formula}
