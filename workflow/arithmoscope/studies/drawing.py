"""Drawing one of a study's figures from its datasets."""

from collections.abc import Mapping
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

from arithmoscope.report.style import nothing_to_show
from arithmoscope.studies.calls import Datasets, call_by_names, without_networks


def draw_figure(module: Any, settings: Mapping[str, Any], datasets: Datasets) -> Figure:
    """Call a module's `draw`, or say in a figure that one of its datasets has no network."""
    plt.switch_backend("agg")
    if missing := without_networks(datasets):
        figure, axes = plt.subplots(figsize=(6, 1))
        nothing_to_show(axes, f"No network of this run has the analysis “{missing[0]}”.")
        return figure
    return call_by_names(module.draw, settings, datasets)
