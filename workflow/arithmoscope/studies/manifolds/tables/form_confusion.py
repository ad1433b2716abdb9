"""The confusion matrix of `form`, over planted clusters and near misses."""

import xarray as xr

from arithmoscope.measures.forms import FORMS
from arithmoscope.report.tables import Rows

TITLE = "Planted forms"
CAPTION = (
    "How many planted clusters of each kind were given each form. They have 4 to 500 neurons, n from 11 to "
    "113 and up to 30% of their variance in white noise, and half have square waves. A name is wrong unless "
    "it is the planted one or “none”, which says that the evidence is too thin."
)
ENOUGH_NEURONS = 20


def tabulate(planted_forms: xr.Dataset) -> Rows:
    rows = []
    for kind in planted_forms.planted.values:
        cases = planted_forms.sel(planted=kind)
        rows.append({"planted": str(kind), "should be": cases.expected.item(), **_counts(cases)})
    return [*rows, {"planted": "all", "should be": None, **_counts(planted_forms)}]


def _counts(cases: xr.Dataset) -> dict[str, int]:
    """How many of these planted clusters were given each form, and how many of the names are right."""
    right = cases.found == cases.expected
    large = cases.neurons >= ENOUGH_NEURONS
    return {
        **{form: int((cases.found == form).sum()) for form in FORMS},
        "wrong": int((~right & (cases.found != "none")).sum()),
        f"with {ENOUGH_NEURONS} neurons or more": int(large.sum()),
        "right of those": int((right & large).sum()),
    }
