"""Drawing one of a study's figures from its datasets."""

from collections.abc import Mapping
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

from arithmoscope.report.sheet import Sheet
from arithmoscope.report.style import nothing_to_show
from arithmoscope.studies.calls import Datasets, call_by_names, without_networks


def draw_figure(module: Any, settings: Mapping[str, Any], datasets: Datasets, sheet: Sheet) -> Figure:
    """Call a module's `draw`, or say in a figure that one of its datasets has no network."""
    plt.switch_backend("agg")
    if missing := without_networks(datasets):
        nothing_to_show(sheet.axes((6, 1)), f"No network of this run has the analysis “{missing[0]}”.")
        return sheet.figure
    drawn = call_by_names(module.draw, settings, datasets, sheet=sheet)
    if sheet.is_blank:
        sheet.adopt(drawn)
        _keep_whole(datasets, sheet)
    return sheet.figure


def _keep_whole(datasets: Datasets, sheet: Sheet) -> None:
    """Keep all that a figure was drawn from, since one without a sheet cannot say which part it shows."""
    for dataset in datasets.values():
        for name, variable in dataset.data_vars.items():
            places = {str(axis): variable[axis].broadcast_like(variable) for axis in variable.dims}
            sheet.keep(**places | {"variable": str(name), "value": variable})
