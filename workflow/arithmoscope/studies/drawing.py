"""Drawing one of a study's figures from its datasets."""

from collections.abc import Mapping
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

from arithmoscope.report.sheet import Sheet
from arithmoscope.report.style import nothing_to_show
from arithmoscope.studies.calls import Datasets, call_by_names, without_networks
from arithmoscope.studies.own_analysis import OwnAnalysis


def draw_figure(module: Any, settings: Mapping[str, Any], datasets: Datasets, sheet: Sheet) -> Figure:
    """Call a module's `draw`, or say in a figure that one of its datasets has no network."""
    plt.switch_backend("agg")
    if missing := without_networks(datasets):
        nothing_to_show(sheet.axes((6, 1)), f"No network of this run has the analysis “{missing[0]}”.")
        return sheet.figure
    drawn = call_by_names(module.draw, settings, datasets, sheet=sheet)
    if sheet.is_blank:
        sheet.adopt(drawn)
    if isinstance(module, OwnAnalysis) and not any(sheet.rows()):
        _keep_whole(datasets, sheet)
    return sheet.figure


def _keep_whole(datasets: Datasets, sheet: Sheet) -> None:
    """Keep all that a user's figure was drawn from, where it does not say which part it shows.

    Variables that have the same axes share their rows, and each has a column of its own.
    """
    for dataset in datasets.values():
        for axes in dict.fromkeys(variable.dims for variable in dataset.data_vars.values()):
            table = dataset[[name for name, variable in dataset.data_vars.items() if variable.dims == axes]]
            names = dict.fromkeys(map(str, (*axes, *table.coords, *table.data_vars)))
            sheet.keep(**{name: table[name].broadcast_like(table).transpose(*axes) for name in names})
