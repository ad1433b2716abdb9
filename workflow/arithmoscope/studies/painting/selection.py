"""Picking networks out of a gathered dataset, for figures, tables and claims."""

import xarray as xr

from arithmoscope.painting.data.task import OPERATOR_NAMES, OPERATORS

SIGN = dict(zip(OPERATOR_NAMES, OPERATORS, strict=True))


def select_painters(dataset: xr.Dataset, population: str, architecture: str = "v3") -> xr.Dataset:
    """The networks of one population and architecture. There may be none."""
    wanted = (dataset["population"] == population) & (dataset["architecture"] == architecture)
    return dataset.isel(network=wanted.values)


def headline_painters(dataset: xr.Dataset) -> dict[str, xr.Dataset]:
    """The joint and the phased painters, leaving out a kind that the run has none of."""
    painters = {population: select_painters(dataset, population) for population in ("joint", "phased")}
    return {population: networks for population, networks in painters.items() if networks.sizes["network"]}


def painters_of_section_5(dataset: xr.Dataset) -> xr.Dataset:
    """The joint painters with one layer, which the paper's Figure 3 shows, or else those with two."""
    one_layer = select_painters(dataset, "ablation", "v3_one_layer")
    return one_layer if one_layer.sizes["network"] else select_painters(dataset, "joint")
