"""Table 1, with the single-factor ablations that the paper lacks."""

import xarray as xr

from arithmoscope.claims.estimate import over_networks
from arithmoscope.claims.failures import failures
from arithmoscope.claims.intervals import PERCENT
from arithmoscope.studies.painting import published
from arithmoscope.studies.painting.selection import select_painters

TITLE = "Table 1. Architecture ablation"
CAPTION = (
    "Test accuracy of the paper's four variants and of three that change one thing in v3, all trained "
    "jointly for the number of steps shown. The paper's v3-MSE changes the pixel loss and the slot heads at "
    "once. The last two rows are the headline painters, which have budgets of their own. A variant with no "
    "networks and no failures is left out at this scale. Brackets hold the 95% interval over three or more "
    "networks."
)

VARIANTS = {
    "v1": ("v1", "91-way softmax"),
    "v2": ("v2", "modular CRT softmax"),
    "v3_mse": ("v3-MSE", "decoder, MSE"),
    "v3": ("v3", "decoder, BCE, slot heads"),
    "v3_no_slots": ("v3 without slot heads", "decoder, BCE"),
    "v3_mse_slots": ("v3 with MSE", "decoder, MSE, slot heads"),
    "v3_one_layer": ("v3 with one Yat layer", "decoder, BCE, slot heads"),
}


def tabulate(performance: xr.Dataset) -> list[dict]:
    head = VARIANTS["v3"][1]
    return [
        *(
            _row(performance, "ablation", name, *described, published.TABLE_1.get(name))
            for name, described in VARIANTS.items()
        ),
        _row(performance, "joint", "v3", "joint painter", head, published.ACCURACY["answer"]),
        _row(performance, "phased", "v3", "phased painter", head, published.PHASE_ENDS["phase_3"][1]),
    ]


def _row(
    performance: xr.Dataset, population: str, variant: str, name: str, head: str, paper: float | None
) -> dict:
    networks = select_painters(performance, population, variant)
    missing = failures(performance, [f"ablation_{variant}" if population == "ablation" else population])
    row = {
        "model": name,
        "output head": head,
        "operator input": "integer" if name == "v1" else "image",
        "accuracy (%)": over_networks(networks["accuracy"].sel(measure="answer"), PERCENT),
        "paper (%)": paper,
        "networks": networks.sizes["network"],
    }
    if missing:
        row["failed or excluded"] = f"{len(missing)}: {', '.join(missing)}"
    if not networks.sizes["network"]:
        return row
    painter = networks.isel(network=0)
    return row | {
        "parameters": int(painter["parameters"].sum()),
        "steps": int(painter["steps"]),
        "recipe": painter["recipe"].item(),
    }
