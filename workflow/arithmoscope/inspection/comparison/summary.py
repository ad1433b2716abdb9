"""A comparison in words."""

import textwrap
from collections import Counter

import xarray as xr

from arithmoscope.inspection.comparison.profile import MEASURES
from arithmoscope.inspection.parts import warnings
from arithmoscope.inspection.summary import WIDTH, align_columns


def summary(comparison: xr.Dataset) -> str:
    """What `arithmoscope compare` prints. Warnings come first."""
    sentences = [*(f"WARNING: {warning}" for warning in warnings(comparison)), *comparison.because.values]
    blocks = [textwrap.fill(sentence, WIDTH) for sentence in sentences]
    return "\n\n".join([*blocks, "\n".join(align_columns(side_by_side(comparison)))])


def groups_of(comparison: xr.Dataset) -> dict[str, xr.Dataset]:
    names = dict.fromkeys(comparison.group.values.tolist())
    return {name: comparison.isel(network=comparison.group.values == name) for name in names}


def side_by_side(comparison: xr.Dataset) -> list[list[str]]:
    """The table of the groups, with each measure's mean and range over the networks that solve their task."""
    groups = groups_of(comparison)
    solving = [group.isel(network=group.solves.values) for group in groups.values()]
    rows = [
        ["", *groups],
        [
            "networks that solve the task",
            *(f"{int(group.solves.sum())} of {group.solves.size}" for group in groups.values()),
        ],
        ["form", *(_counted(group.form) for group in solving)],
        ["verified", *(_verified(group.verified) for group in solving)],
    ]
    for name, measure in MEASURES.items():
        cells = [_spread(group.value.sel(measure=name).dropna("network"), measure.spec) for group in solving]
        if any(cells):
            rows.append([measure.title, *cells])
    return rows


def _counted(forms: xr.DataArray) -> str:
    counts = Counter(forms.values.tolist()).most_common()
    return ", ".join(f"{form} × {count}" if forms.size > 1 else form for form, count in counts)


def _verified(verified: xr.DataArray) -> str:
    return f"{int(verified.sum())} of {int(verified.count())}" if verified.count() else "untested"


def _spread(values: xr.DataArray, spec: str) -> str:
    if not values.size:
        return ""
    mean, low, high = (format(float(value), spec) for value in (values.mean(), values.min(), values.max()))
    return mean if low == high else f"{mean} ({low} to {high})"
