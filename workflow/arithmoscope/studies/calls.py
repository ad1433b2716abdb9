"""Calling a study's functions. The names of a function's parameters say what it is given."""

from collections.abc import Callable, Iterable, Mapping
from inspect import signature
from pathlib import Path
from string import Template
from typing import Any, get_type_hints

import xarray as xr

from arithmoscope.errors import UserError
from arithmoscope.store.datasets import read_dataset
from arithmoscope.store.sections import restore_settings

Datasets = Mapping[str, xr.Dataset]


def read_datasets(paths: Iterable[Path]) -> dict[str, xr.Dataset]:
    return {path.stem: read_dataset(path) for path in paths}


def without_networks(datasets: Datasets) -> list[str]:
    """Which of the datasets have no network in them, because the scale trains none or all failed."""
    return [name for name, dataset in datasets.items() if dataset.sizes.get("network") == 0]


def call_by_names(
    function: Callable[..., Any],
    settings: Mapping[str, Any],
    datasets: Datasets,
    network: object = None,
    **given: object,
) -> Any:
    """Give each parameter what is given, set or read by its name, or else that attribute of `network`."""
    hints = get_type_hints(function)

    def argument(name: str) -> Any:
        if name in given:
            return given[name]
        if name in settings:
            return restore_settings(hints.get(name), settings[name])
        if name in datasets:
            return datasets[name]
        if name == "dataset":  # of a function that suits any one
            return next(iter(datasets.values()))
        if name not in dir(network):
            raise UserError(
                f"{function.__module__} asks for {name}, which is neither a dataset nor something that a "
                "network offers. docs/extending.md lists those."
            )
        return getattr(network, name)

    return function(**{name: argument(name) for name in signature(function).parameters})


def analyse_network(
    module: Any, network: Any, earlier: Iterable[Path], settings: Mapping[str, Any]
) -> xr.Dataset:
    """A network whose training failed has a dataset that says so, with any that `if_failed` gives."""
    if network.failure:
        return getattr(module, "if_failed", xr.Dataset)().assign_attrs(failure=network.failure)
    return call_by_names(module.analyse, settings, read_datasets(earlier), network)


def describe_output(module: Any, datasets: Datasets) -> dict[str, Any]:
    """What the record of a figure or a table holds. `$name` in a title is the first dataset's name.

    A module may work its caption out from the datasets, in `caption_for`. Its page opens on `finding_for`.
    """
    title = Template(module.TITLE).safe_substitute(name=next(iter(datasets), ""))
    empty = bool(without_networks(datasets))
    words = {"caption": getattr(module, "CAPTION", "")}
    for name in ("caption", "finding"):
        if callable(function := getattr(module, f"{name}_for", None)) and not empty:
            words[name] = call_by_names(function, {}, datasets)
    return {"title": title, **words, "datasets": [*datasets], "empty": empty}
