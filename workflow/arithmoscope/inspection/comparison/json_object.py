"""A comparison as the JSON object that scripts read."""

import json
from typing import Any

import xarray as xr

from arithmoscope.inspection.comparison.summary import groups_of
from arithmoscope.inspection.parts import warnings


def as_json(comparison: xr.Dataset) -> dict[str, Any]:
    """The object that `arithmoscope compare --json` prints."""
    pairs = comparison[["same_algorithm", "because"]].to_dataframe()
    return {
        "pairs": pairs[["first", "second", "same_algorithm", "because"]].to_dict("records"),
        "groups": {name: _networks(group) for name, group in groups_of(comparison).items()},
        "warnings": warnings(comparison),
    }


def _networks(group: xr.Dataset) -> list[dict[str, Any]]:
    facts = group[["task", "accuracy", "solves", "form", "verified"]].to_dataframe().drop(columns="group")
    facts["verified"] = facts.verified.astype("boolean")
    return json.loads(facts.join(group.value.to_pandas()).to_json(orient="records"))
