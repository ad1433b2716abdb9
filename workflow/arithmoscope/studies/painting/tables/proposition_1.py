"""Proposition 1, as printed and as corrected."""

import xarray as xr

TITLE = "Proposition 1, checked numerically"
CAPTION = (
    "Each statement on random units that meet the proposition's conditions. One unit on which a statement "
    "fails refutes it. Statement (ii) fails as printed when its error term is read as a bound in ‖W‖ as "
    "well as in ε."
)


def tabulate(proposition: xr.Dataset) -> list[dict]:
    return [
        {
            "statement": f"({statement})",
            "version": "as printed" if version == "as_published" else "corrected",
            "says": proposition["wording"].sel(statement=statement, version=version).item(),
            "holds on (%)": proposition["holds"].sel(statement=statement, version=version).item(),
            "units": int(proposition["units"]),
        }
        for statement in proposition["statement"].values
        for version in proposition["version"].values
    ]
