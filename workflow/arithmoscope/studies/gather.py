"""One analysis of every network, joined along `network`."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from arithmoscope.errors import UserError
from arithmoscope.store.datasets import read_dataset
from arithmoscope.studies.grid import to_grid


def gather_files(
    paths: Sequence[Path],
    networks: Sequence[Mapping[str, Any]],
    excluded: Sequence[str],
    dimensions: Sequence[str] = (),
) -> xr.Dataset:
    """Read each network's dataset and join them, as a sweep's grid if it has `dimensions`.

    `networks` has the labels of each file's network. Those `excluded` are named among the failures.
    """
    datasets = [read_dataset(path) for path in paths]
    if dimensions:
        return to_grid(gather_datasets(datasets, networks), networks, dimensions)
    datasets += [xr.Dataset(attrs={"failure": "Excluded in the config."}) for _ in excluded]
    return gather_datasets(datasets, [*networks, *({"network": name} for name in excluded)])


def gather_datasets(datasets: Sequence[xr.Dataset], labels: Sequence[Mapping[str, Any]]) -> xr.Dataset:
    """Join datasets, padding with NaN (or "") where one lacks a variable or a coordinate value.

    Each label becomes a coordinate along `network`. Networks whose training failed are left out, and named
    with the reason in the attribute `failures`, unless the analysis has something to say of them too.
    """
    failures = {}
    kept = []
    kept_labels = []
    for dataset, label in zip(datasets, labels, strict=True):
        if "failure" in dataset.attrs:
            failures[label["network"]] = dataset.attrs["failure"]
        if dataset.data_vars or "failure" not in dataset.attrs:
            kept.append(_number_dimensions(dataset))
            kept_labels.append(label)
    if not kept:
        return xr.Dataset(
            coords={"network": np.array([], dtype=str)}, attrs={"failures": json.dumps(failures)}
        )
    empty_axes = {name: dataset[name][:0].variable for dataset in kept for name in dataset.indexes}
    parts = [
        dataset.assign_coords({name: axis for name, axis in empty_axes.items() if name not in dataset.dims})
        for dataset in kept
    ]
    variables = {name: variable for part in reversed(parts) for name, variable in part.data_vars.items()}
    if taken := [name for name in kept_labels[0] if name in variables]:
        raise UserError(f"An analysis has a variable named {taken[0]}, as is a network's label. Rename it.")
    joined = xr.concat(
        parts,
        "network",
        data_vars="all",
        coords="different",
        compat="equals",
        join="outer",
        fill_value={name: "" for name, variable in variables.items() if variable.dtype.kind in "UO"},
        combine_attrs="drop_conflicts",
    )
    for name, variable in variables.items():
        if variable.dtype == bool and joined[name].dtype != bool:  # padded, and NetCDF has no missing boolean
            joined[name] = joined[name].astype(np.float32)
        joined[name].attrs = variable.attrs
    coords = {name: ("network", [label[name] for label in kept_labels]) for name in kept_labels[0]}
    return joined.assign_coords(coords).assign_attrs(failures=json.dumps(failures))


def _number_dimensions(dataset: xr.Dataset) -> xr.Dataset:
    """Number the dimensions that have no coordinate, so that different lengths can be joined."""
    return dataset.assign_coords(
        {name: np.arange(size) for name, size in dataset.sizes.items() if name not in dataset.indexes}
    )
