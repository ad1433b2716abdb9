"""An experiment's dataset, written to have an answer, and the rows that a claim makes of it."""

import xarray as xr

from arithmoscope.claims.scoreboard import rows


def networks(arms, **variables):
    """A dataset with these variables along `network`. `arms` gives each arm's seeds."""
    names, seeds = zip(*((name, seed) for name, arm_seeds in arms.items() for seed in arm_seeds), strict=True)
    named = [f"{name}/seed_{seed}" for name, seed in zip(names, seeds, strict=True)]
    coords = {"network": named, "arm": names, "seed": seeds, "recipe": ["pooled"] * len(seeds)}
    return xr.Dataset(variables, {name: ("network", [*values]) for name, values in coords.items()})


def judged(claim, dataset):
    """The rows that a claim makes of a dataset, by their id."""
    return {row.id: row for row in rows(claim, [*claim.judge(dataset)], "experiment")}
