"""The kinds of error that each model makes."""

import xarray as xr

from arithmoscope.claims.estimate import over_networks
from arithmoscope.claims.intervals import PERCENT, POSITIVE
from arithmoscope.studies.painting.selection import select_painters

TITLE = "What the errors are (Sections 4.2 and 9)"
CAPTION = (
    "Per cent of each model's wrong answers that are of each kind. The kinds overlap. A symbol is misread "
    "if the symbol head gets it wrong, and an answer is right as read if it is the result of the symbols "
    "that the head saw; v1 and v2 have no such head. Blank tens are counted among the errors on two-digit "
    "results. Brackets hold the 95% interval over three or more networks."
)

KINDS = {
    "off_by_one": "off by one",
    "wrong_sign": "wrong sign",
    "tens_blank": "tens blank",
    "misread_digit": "digit misread",
    "misread_operator": "operator misread",
    "right_as_read": "right as read",
    "off_by_one_when_well_read": "off by one, of those with nothing misread",
}


def tabulate(performance: xr.Dataset) -> list[dict]:
    rows = []
    models = zip(performance["population"].values, performance["architecture"].values, strict=True)
    for population, architecture in dict.fromkeys(models):
        networks = select_painters(performance, population, architecture)
        name = architecture if population == "ablation" else f"{population} painter"
        shares = {
            title: over_networks(networks["error_share"].sel(kind=kind), PERCENT)
            for kind, title in KINDS.items()
        }
        rows.append({"model": name, "errors": over_networks(networks["errors"], POSITIVE), **shares})
    return rows
