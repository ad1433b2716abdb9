"""How to pick networks and clusters out of a gathered dataset."""

from collections.abc import Iterator
from itertools import combinations, product

import numpy as np
import xarray as xr

from arithmoscope.studies.manifolds.names import NAMES

USER_POPULATIONS = ("own", "outside")  # the populations that a user brings
THE_THREE = ("mlp_add", "attention_0", "attention_1")
PAIRS = tuple(combinations(NAMES, 2))  # in the order of Tables 1–4
DEEP = (2, 3)
# The populations that repeat `main` at another length of training, and how their rows' ids end.
OTHER_LENGTHS = {"stopped": "stopped", "full_length": "all_epochs"}
ONE_OPTIMISER = "one_optimiser"  # the population of attention models that share an optimiser


def select(
    dataset: xr.Dataset,
    architecture: str | None = None,
    depth: int | tuple[int, ...] = 1,
    population: str = "main",
) -> xr.Dataset:
    """The networks of one architecture, or of all. Models from elsewhere go by their name alone."""
    wanted = np.isin(dataset.depth, depth) & (dataset.population == population)
    if architecture is not None:
        named = dataset.population.isin(["published", *USER_POPULATIONS])
        wanted = (wanted | named) & (dataset.architecture == architecture)
    return dataset.isel(network=wanted.values)


def as_main(dataset: xr.Dataset, population: str) -> xr.Dataset:
    """The dataset as if this population were the main one, and there were no other length of training."""
    if "population" not in dataset.coords:
        return dataset
    one_hot = "one_hot" if population == "main" else f"{population}_one_hot"
    names = {population: "main", one_hot: "one_hot", "published": "published"}
    (along,) = dataset.population.dims
    wanted = dataset.population.isin([*names]).values
    if population == ONE_OPTIMISER and along == "network":  # which has no MLPs of its own
        wanted |= (
            (dataset.population == "main") & dataset.architecture.isin(["mlp_add", "mlp_concat"])
        ).values
    kept = dataset.isel({along: wanted})
    renamed = np.array([names.get(name, name) for name in kept.population.values], str)
    return kept.assign_coords(population=(along, renamed))


def user_model_names(dataset: xr.Dataset, populations: tuple[str, ...] = USER_POPULATIONS) -> list[str]:
    """The names of the user's own architectures and outside models."""
    names = dataset.architecture.values[np.isin(dataset.population, populations)].tolist()
    return list(dict.fromkeys(names))


def architecture_names(dataset: xr.Dataset) -> list[str]:
    """The paper's four architectures, then the user's models."""
    return [*NAMES, *user_model_names(dataset)]


def network_kinds(dataset: xr.Dataset) -> list[tuple[str, int, str]]:
    """The description, depth and population of each kind of trained network that the dataset holds."""
    kinds = [
        *((f"depth {depth}", depth, "main") for depth in (1, *DEEP)),
        ("all epochs", 1, "full_length"),
        ("one optimiser", 1, ONE_OPTIMISER),
        ("one-hot", 1, "one_hot"),
        *((f"depth {depth}, stopped", depth, "stopped") for depth in (1, *DEEP)),
        ("one-hot, stopped", 1, "stopped_one_hot"),
    ]
    present = set(zip(dataset.depth.values, dataset.population.values, strict=True))
    return [kind for kind in kinds if kind[1:] in present]


def seed_groups(
    dataset: xr.Dataset, populations: tuple[str, ...] = USER_POPULATIONS
) -> Iterator[tuple[str, xr.Dataset]]:
    """Each set of networks that differ only in their seed, with its description: ours, then users'."""
    for (kind, depth, population), (architecture, name) in product(network_kinds(dataset), NAMES.items()):
        group = select(dataset, architecture, depth, population)
        if group.sizes["network"]:
            yield f"{name}, {kind}", group
    for name in user_model_names(dataset, populations):
        yield name, select(dataset, name)


def at_stage(dataset: xr.Dataset, stage: str) -> xr.Dataset:
    """One stage, which is all NaN where no network is deep enough to have it."""
    blank_text = {name: "" for name, variable in dataset.data_vars.items() if variable.dtype.kind in "UO"}
    return dataset.reindex(stage=[stage], fill_value=blank_text).squeeze("stage")


def cluster_mean(values: xr.DataArray) -> xr.DataArray:
    """One number for each network, its clusters weighing alike; NaN for a network without any."""
    return values.sum("frequency", min_count=1) / values.count("frequency").clip(min=1)


def largest_cluster(network: xr.Dataset) -> xr.Dataset | None:
    """The cluster with the most neurons, of one network at one stage."""
    return network.isel(network.neurons.argmax(["frequency"])) if network.neurons.count() else None


def stage_names(depth: int) -> list[str]:
    """The stages of a network with this many hidden layers: each layer, then the logits."""
    return [*(f"layer {layer}" for layer in range(1, depth + 1)), "logits"]
