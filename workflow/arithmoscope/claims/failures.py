"""The networks that a gathered dataset leaves out, because their training failed or they were excluded."""

import json
from collections.abc import Collection

import xarray as xr


def failures(dataset: xr.Dataset, groups: Collection[str] | None = None) -> dict[str, str]:
    """Why each network was left out, by its name: for all of them, or for those of some groups."""
    reasons = json.loads(dataset.attrs.get("failures", "{}"))
    return {name: reason for name, reason in reasons.items() if groups is None or group_of(name) in groups}


def group_of(network: str) -> str:
    """What a network's name shares with its other seeds: `joint`, of `joint/seed_0`."""
    return network.rpartition("/")[0]


def failure_note(dataset: xr.Dataset, groups: Collection[str] | None = None) -> str:
    """A sentence that names the networks that were left out, or nothing if none was."""
    names = failures(dataset, groups)
    return f"{len(names)} more failed or were excluded: {', '.join(names)}." if names else ""


def cap_note(networks: xr.Dataset) -> str:
    """A sentence that counts the networks which had a stopping rule and never met it, if there are any."""
    if "capped" not in networks or not networks["capped"].any():
        return ""
    capped = networks["capped"]
    return f"{int(capped.sum())} of {capped.size} networks ended at the cap with the stopping rule unmet."
