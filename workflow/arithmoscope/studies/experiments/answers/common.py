"""What the answers share: an arm's networks by seed, a finding from them, and a panel of their values."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from arithmoscope.claims.claim import Control, Finding, Reference
from arithmoscope.claims.criterion import Criterion
from arithmoscope.claims.estimate import over_networks
from arithmoscope.claims.failures import cap_note, failure_note, group_of
from arithmoscope.claims.intervals import UNBOUNDED, Range
from arithmoscope.report.sheet import Sheet
from arithmoscope.report.style import PAPER
from arithmoscope.studies.manifolds.figures.panels import set_ylabel

MEAN_REACH = 0.11  # of a mean's bar to each side, where the columns are 1 apart


def arm(dataset: xr.Dataset, name: str) -> xr.Dataset:
    """One arm's networks along `seed`, so that arithmetic between two arms pairs the seeds that both have."""
    return dataset.isel(network=(dataset["arm"] == name).values).swap_dims(network="seed")


def by_arm(dataset: xr.Dataset) -> dict[str, xr.Dataset]:
    """Every arm by its name, in the dataset's order."""
    return {name: arm(dataset, name) for name in dict.fromkeys(map(str, dataset["arm"].values))}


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


@dataclass(frozen=True)
class Panel:
    """A panel that shows one measure of an experiment's networks, and keeps all that is drawn in it.

    Attributes:
        measure: What the vertical axis shows.
        about: What tells it from the other panels of that measure, if there are any.
    """

    sheet: Sheet
    axes: Axes
    measure: str
    about: str = ""

    def label(self) -> None:
        """Write the measure on the vertical axis."""
        set_ylabel(self.sheet, self.axes, self.measure)

    def keep(self, **columns: ArrayLike | None) -> None:
        """Keep numbers on the sheet as this panel's."""
        self.sheet.keep(panel=self.about or self.measure, measure=self.measure, **columns)

    def dots(
        self,
        groups: Mapping[str, xr.DataArray],
        colour: str,
        offset: float = 0,
        label: str = "",
        within: Range = UNBOUNDED,
        slanted: bool = False,
    ) -> None:
        """Draw a dot for each seed, and a bar for each group's mean and its 95% interval."""
        # Unclipped, so that a dot at 100% is whole; and out of the layout, which an empty group would wreck.
        dot: dict[str, Any] = {"color": colour, "markersize": 3.5, "clip_on": False, "in_layout": False}
        for at, (group, values) in enumerate(groups.items()):
            estimate = over_networks(values, within)
            mean, low, high = estimate.value, estimate.low, estimate.high
            x = at + offset
            self.axes.plot(np.full(values.size, x), values, "o", alpha=0.7, **dot)
            if mean is not None:
                self.axes.plot([x - MEAN_REACH, x + MEAN_REACH], [mean, mean], color=colour, linewidth=1)
            if low is not None and high is not None:
                self.axes.plot([x, x], [low, high], color=colour, linewidth=1, alpha=0.6)
            self.keep(
                series=label, group=group, seed=values["seed"], value=values, mean=mean, low=low, high=high
            )
        if label:
            self.axes.plot([], [], "o", label=label, **dot)
        self._name_groups([*groups], slanted)

    def lines(self, curves: xr.DataArray, along: str, label: str, **style: Any) -> None:
        """Draw a line for each seed, and one without points that stands for them in a legend."""
        curves = curves.transpose("seed", along)
        self.axes.plot(curves[along], curves.values.T, **style)
        self.axes.plot([], [], color=style["color"], label=label)
        of_seed, of_place = np.nonzero(curves.notnull().values)
        places = {"seed": curves["seed"].values[of_seed], along: curves[along].values[of_place]}
        self.keep(series=label, **places, value=curves.values[of_seed, of_place])

    def criterion(self, value: float) -> None:
        """Draw a claim's threshold as a dotted line."""
        self.axes.axhline(value, color=PAPER, linestyle=":", linewidth=0.9, zorder=0)
        self.keep(series="criterion", value=value)

    def legend(self) -> None:
        """Put the panel's own key in one line above it."""
        columns = len(self.axes.get_legend_handles_labels()[0])
        spacing: dict[str, Any] = {"handletextpad": 0, "columnspacing": 0.5, "borderpad": 0}
        self.axes.legend(ncols=columns, loc="lower center", bbox_to_anchor=(0.5, 1), **spacing)

    def _name_groups(self, names: list[str], slanted: bool) -> None:
        places = range(len(names))
        if slanted:
            self.axes.set_xticks(places, names, rotation=35, ha="right", rotation_mode="anchor")
        else:
            self.axes.set_xticks(places, [textwrap.fill(name, 9, break_long_words=False) for name in names])
        self.axes.set_xlim(-0.6, len(names) - 0.4)
