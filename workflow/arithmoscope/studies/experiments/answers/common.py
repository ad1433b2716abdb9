"""What the answers share: an arm's networks by seed, a finding from them, and a panel of their values."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from arithmoscope.claims.claim import Control, Finding, Reference
from arithmoscope.claims.criterion import Criterion
from arithmoscope.claims.estimate import over_networks
from arithmoscope.claims.failures import cap_note, failure_note, group_of
from arithmoscope.claims.intervals import UNBOUNDED, Range
from arithmoscope.report.style import PALETTE, PAPER
from arithmoscope.studies.manifolds.names import NAMES

TICKS = {name: shown.replace(" ", "\n").replace("-", "-\n") for name, shown in NAMES.items()}


def arm(dataset: xr.Dataset, name: str) -> xr.Dataset:
    """One arm's networks along `seed`, so that arithmetic between two arms pairs the seeds that both have."""
    return dataset.isel(network=(dataset["arm"] == name).values).swap_dims(network="seed")


def finding(
    networks: xr.Dataset,
    part: str,
    measure: str,
    values: xr.DataArray,
    criterion: Criterion,
    *controls: Control | Reference,
    within: Range = UNBOUNDED,
    paper: str = "",
    cannot_fail: str = "",
) -> Finding:
    """A finding on one arm, which names its recipe and counts the networks that fell short.

    `values` has one number for each seed of `networks`.
    """
    groups = {group_of(str(name)) for name in networks["network"].values}
    notes = [cap_note(networks), failure_note(networks, groups or None)]
    return Finding(
        part=part,
        measure=measure,
        estimate=over_networks(values, within),
        criterion=criterion,
        recipe=", ".join(np.unique(networks["recipe"])),
        paper=paper,
        controls=controls,
        cannot_fail=cannot_fail,
        note=" ".join(filter(None, notes)),
    )


def dots(
    axes: Axes,
    columns: Mapping[str, xr.DataArray],
    colour: str = PALETTE[0],
    offset: float = 0,
    label: str = "",
    within: Range = UNBOUNDED,
) -> None:
    """Draw a dot for each seed, and a bar for each column's mean and its 95% interval."""
    for at, values in enumerate(columns.values()):
        estimate = over_networks(values, within)
        x = at + offset
        # Unclipped, so that a dot at 100% is whole; and out of the layout, which an empty column would wreck.
        unclipped: dict[str, Any] = {"clip_on": False, "in_layout": False}
        axes.plot(np.full(values.size, x), values, "o", color=colour, markersize=3.5, alpha=0.7, **unclipped)
        axes.plot(x, np.nan if estimate.value is None else estimate.value, "_", color=colour, markersize=13)
        if estimate.low is not None and estimate.high is not None:
            axes.plot([x, x], [estimate.low, estimate.high], color=colour, linewidth=1, alpha=0.6)
    if label:
        axes.plot([], [], "o", color=colour, markersize=3.5, label=label)
    axes.set_xticks(range(len(columns)), [*columns])
    axes.set_xlim(-0.6, len(columns) - 0.4)


def criterion_line(axes: Axes, value: float) -> None:
    """Draw a claim's threshold as a dotted line."""
    axes.axhline(value, color=PAPER, linestyle=":", linewidth=0.9, zorder=0)
