"""Table 2, for every operator, with specificity and its null."""

import xarray as xr

from arithmoscope.claims.estimate import over_networks
from arithmoscope.claims.intervals import POSITIVE, SHARE, Range
from arithmoscope.studies.painting import published
from arithmoscope.studies.painting.selection import SIGN

TITLE = "Table 2. Knock-outs of each operator's units"
CAPTION = (
    "ΔOCR in points on each operator after zeroing the tagged units' rows (ROW), their operator slots "
    "(SLOT), or as many rows drawn once at random (RANDOM); and the specificity of Eq. 8. The last columns "
    "are the control that the paper leaves undone: on a smaller sample, the specificity less the 95th "
    "percentile of random subsets under the same edit, and the one-sided p-value. The first row is the "
    "accuracy before any edit. Brackets hold the 95% interval over three or more networks."
)


def tabulate(knockouts: xr.Dataset) -> list[dict]:
    rows = [
        {
            "intervention": "none (OCR, %)",
            "subset": None,
            "units": None,
            **_by_operator(knockouts["baseline"]),
        }
    ]
    for target in ("times", "plus", "minus", "divide"):
        for intervention in knockouts["intervention"].values:
            knockout = knockouts.sel(target=target, intervention=intervention)
            row = {
                "intervention": intervention,
                "subset": SIGN[target],
                "units": over_networks(knockout["tagged"], POSITIVE),
            }
            row |= _by_operator(knockout["change"])
            row |= {
                "Spec": over_networks(knockout["specificity"]),
                "paper's Spec": published.SPECIFICITY.get((target, intervention)),
                "Spec over null": over_networks(knockout["small_specificity"] - knockout["threshold"]),
                "p": over_networks(knockout["p_value"], SHARE),
                "subsets": " or ".join(map(str, sorted({*knockout["subsets"].values.tolist()}))),
            }
            empty = int((knockout["tagged"] == 0).sum())
            if empty:
                row["note"] = f"no tagged units in {empty} of {knockout.sizes['network']} networks"
            rows.append(row)
    return rows


def _by_operator(values: xr.DataArray) -> dict:
    return {
        f"on {sign}": over_networks(values.sel(operator=op), Range(-100, 100)) for op, sign in SIGN.items()
    }
