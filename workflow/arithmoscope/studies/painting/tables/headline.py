"""The numbers of Section 4.1."""

import xarray as xr

from arithmoscope.claims.estimate import over_networks
from arithmoscope.claims.intervals import PERCENT
from arithmoscope.painting.data.task import MODULI
from arithmoscope.studies.painting import published
from arithmoscope.studies.painting.selection import SIGN, headline_painters

TITLE = "Headline accuracy (Section 4.1)"
CAPTION = (
    "Accuracy in per cent on test handwriting, beside the paper's joint and phased painters and the best "
    "constant answer. OCR takes the nearest of the 91 target images. Only handwriting is held out: all 390 "
    "expressions are seen in training. Brackets hold the 95% interval over three or more networks."
)

MEASURES = {
    "answer": "OCR",
    **{f"answer_{op}": f"OCR on {sign}" for op, sign in SIGN.items()},
    "noisy_answer": "OCR, augmented operator",
    "symbol": "symbol head",
    **{f"modular_mod_{k}": f"mod {k} head" for k in MODULI},
    "modular_sign": "sign head",
    "slots": "all three slot heads",
}


def tabulate(performance: xr.Dataset) -> list[dict]:
    painters = headline_painters(performance)
    paper: dict[str, dict] = {
        "joint": published.ACCURACY | {f"modular_mod_{k}": published.MODULAR_HEADS for k in MODULI},
        "phased": dict(published.PHASE_ENDS.values()),
    }
    rows = []
    for name, measure in MEASURES.items():
        row: dict = {"measure": measure}
        for population, networks in painters.items():
            row[population] = over_networks(networks["accuracy"].sel(measure=name), PERCENT)
            row[f"paper's {population}"] = paper[population].get(name)
        row["constant answer"] = performance["constant_accuracy"].sel(measure=name).item(0)
        rows.append(row | {"test triples": int(performance["samples"].item(0))})
    return rows
