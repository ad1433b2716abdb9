"""Every painter by name, with those that no other table holds."""

import xarray as xr

from arithmoscope.claims.failures import failures

TITLE = "The painters"
CAPTION = (
    "Each painter's recipe, budget and test accuracy. Those that failed or were excluded are named last, "
    "with the reason: they are in no figure, mean or reading."
)


def tabulate(performance: xr.Dataset) -> list[dict]:
    rows = [
        {
            "painter": accuracy["network"].item(),
            "recipe": accuracy["recipe"].item(),
            "steps": int(accuracy["steps"]),
            "accuracy (%)": float(accuracy),
        }
        for accuracy in performance["accuracy"].sel(measure="answer")
    ]
    return rows + [{"painter": name, "left out": reason} for name, reason in failures(performance).items()]
