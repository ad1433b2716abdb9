"""The flip rates of Section 7.6."""

import xarray as xr

from arithmoscope.claims.estimate import over_networks
from arithmoscope.claims.intervals import PERCENT, POSITIVE
from arithmoscope.studies.painting.selection import SIGN

TITLE = "Steering from one operator to another (Section 7.6)"
CAPTION = (
    "Per cent of answers that become the target operator's. As published, the direction and λ are fitted "
    "and scored on the same images, with λ in a fixed range. Controlled, they are scored on other "
    "handwriting, without the cells where both operators agree, and λ's range follows the distance between "
    "the operators' means. Beside each are a random direction at its best λ and the best constant answer. "
    "Brackets hold the 95% interval over three or more networks."
)

RATES = {"rate": "flipped", "random_rate": "random direction", "constant_rate": "constant answer"}


def tabulate(flips: xr.Dataset) -> list[dict]:
    rows = []
    for index in range(flips.sizes["pair"]):
        for version in flips["version"].values:
            sweep = flips.isel(pair=index).sel(version=version)
            name = f"{SIGN[sweep['source'].item()]} → {SIGN[sweep['target'].item()]}"
            rates = {title: over_networks(sweep[rate], PERCENT) for rate, title in RATES.items()}
            farthest = over_networks(sweep["strength"].max("point"), POSITIVE)
            rows.append({"pair": name, "version": version.replace("_", " "), **rates, "largest λ": farthest})
    return rows
