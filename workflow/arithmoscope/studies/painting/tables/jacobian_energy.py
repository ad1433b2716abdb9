"""Eq. 4 for every tag at every operating point."""

import xarray as xr

from arithmoscope.claims.estimate import over_networks
from arithmoscope.claims.intervals import PERCENT, POSITIVE
from arithmoscope.studies.painting.selection import SIGN

TITLE = "Energy in the tens slot, by tag and operating point (Eq. 4)"
CAPTION = (
    "Per cent of the tagged units' Jacobian energy that falls in the tens slot. The paper reports only the "
    "diagonal, where each tag is at its own operator's point. If tags matter, the rows differ; if only the "
    "operating point does, the columns do. Brackets hold the 95% interval over three or more networks."
)


def tabulate(atlas: xr.Dataset) -> list[dict]:
    tens = atlas.sel(slot="tens")
    rows = []
    for op, sign in SIGN.items():
        of_tag = tens.sel(tag=op)
        row = {
            "units": f"tagged {sign}",
            "number": over_networks(of_tag["tagged"], POSITIVE),
            **_by_point(of_tag["energy"]),
        }
        if not of_tag["tagged"].any():
            row["note"] = "no tagged units"
        rows.append(row)
    return [*rows, {"units": "all", **_by_point(tens["energy_of_all"])}]


def _by_point(energy: xr.DataArray) -> dict:
    return {f"at {sign}": over_networks(energy.sel(point=op).round(2), PERCENT) for op, sign in SIGN.items()}
