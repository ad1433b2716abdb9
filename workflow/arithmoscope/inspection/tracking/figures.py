"""The figures of tracked runs."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.typing import LineStyleType

from arithmoscope.errors import UserError
from arithmoscope.inspection.tracking.events import EVENTS
from arithmoscope.report.canvas import new_axes, new_canvas, whole
from arithmoscope.report.style import CONTROL, PALETTE, escape_mathtext, nothing_to_show


class Curves(NamedTuple):
    """One panel: the label of its axis, and that of each variable that it draws."""

    axis: str
    labels: Mapping[str, str]


CURVES = {
    "accuracy": Curves(
        "accuracy", {"test_accuracy": "test", "train_accuracy": "train", "accuracy": "all pairs"}
    ),
    "loss": Curves(
        "cross-entropy", {f"{name}_loss": name for name in ("test", "train", "restricted", "excluded")}
    ),
    "first_layer": Curves("first layer", {"purity": "purity", "phase_locking": "phase locking"}),
    "weight_norm": Curves("norm", {"weight_norm": "all weights"}),
    "sparsity": Curves(
        "sparsity, and phase error in radians",
        {
            "gini": "Gini",
            "inverse_participation": "inverse participation",
            "output_phase_error": "phase error",
        },
    ),
}
MOST_NAMED = 8
ABOVE: dict[str, Any] = {
    "loc": "lower left",
    "bbox_to_anchor": (0, 1),
    "columnspacing": 1,
    "borderaxespad": 0,
}
DASHES: tuple[LineStyleType, ...] = ("-", "--", ":", "-.")
STYLES = dict(zip(EVENTS, (":", "-.", "--"), strict=True))


def curve(runs: Mapping[str, xr.Dataset], name: str, ax: Axes | None = None) -> Figure:
    """Draw one panel of `curves`, for one run or several."""
    if lacking := [title for title, run in runs.items() if not _known(run, name)]:
        raise UserError(f"The checkpoints of {lacking[0]} do not give the {name.replace('_', ' ')}.")
    axes = new_axes(ax, (4.5, 3))
    axes.legend(handles=_lines(axes, runs, name), ncols=2 if len(runs) > 1 else 3, **ABOVE)
    return whole(axes)


def curves(run: xr.Dataset, ax: Axes | None = None) -> Figure:
    """Accuracies, losses, harmonics, the first layer's form and the weights by step, with the events."""
    figure = new_canvas(ax, (10, 9))
    (accuracy, loss), (harmonics, form), (norm, order) = panels = figure.subplots(3, 2, sharex=True)
    for axes, name in zip((accuracy, loss, form, norm, order), CURVES, strict=True):
        _lines(axes, {"": run}, name)
    for name, colour in zip(run.get("form", xr.DataArray([])).values, PALETTE[2:], strict=False):
        share = run.form_share.sel(form=name)
        if share.max() > 0:
            form.plot(run.step, share, ".-", color=colour, label=f"{name} share")
    _harmonics(harmonics, run)
    for axes in panels.flat:
        if not axes.lines:
            nothing_to_show(axes, "These checkpoints do not give it.")
            continue
        axes.legend(fontsize="small", ncols=5 if axes is harmonics else 4, **ABOVE)
        axes.set_xlabel("step")
        axes.tick_params(labelbottom=True)
        marks = [
            axes.axvline(
                float(run[name]), color="0.3", linestyle=style, linewidth=0.8, label=name.replace("_", " ")
            )
            for name, style in STYLES.items()
            if run[name].notnull()
        ]
        if marks and not figure.legends:
            figure.legend(handles=marks, loc="outside lower center", ncols=3)
    return whole(figure)


def _known(run: xr.Dataset, name: str) -> list[str]:
    """List a panel's variables that a run has. The accuracy on all pairs stands in for a split's."""
    known = [variable for variable in CURVES[name].labels if variable in run and run[variable].count()]
    return known[:2] if name == "accuracy" else known


def _lines(axes: Axes, runs: Mapping[str, xr.Dataset], name: str) -> list[Line2D]:
    """Draw a panel's lines, and give its key. Colours tell runs apart, or else the variables of one."""
    labels = CURVES[name].labels
    shown = [variable for variable in labels if any(variable in _known(run, name) for run in runs.values())]
    axes.set(xlabel="step", ylabel=CURVES[name].axis)
    if name == "loss" and shown:
        axes.set_yscale("log")
    if name in ("accuracy", "first_layer"):
        axes.set_ylim(-0.03, 1.03)
    if len(runs) == 1:
        (run,) = runs.values()
        return [
            axes.plot(run.step, run[variable], ".-", color=colour, label=labels[variable])[0]
            for variable, colour in zip(shown, PALETTE, strict=False)
        ]
    colours, dashes = dict(zip(runs, cycle(PALETTE))), dict(zip(shown, DASHES, strict=False))
    for title, run in runs.items():
        for variable in _known(run, name):
            label = f"{escape_mathtext(title)}, {labels[variable]}"
            axes.plot(run.step, run[variable], linestyle=dashes[variable], color=colours[title], label=label)
    by_run = [Line2D([], [], color=colour, label=escape_mathtext(title)) for title, colour in colours.items()]
    by_variable = [
        Line2D([], [], color=CONTROL, linestyle=dashes[each], label=labels[each]) for each in shown
    ]
    return by_run + by_variable if len(shown) > 1 else by_run


def _harmonics(axes: Axes, run: xr.Dataset) -> None:
    if "is_key" not in run:
        return
    similarity = run.logit_similarity.transpose("step", "frequency")
    ranked = [index for index in np.argsort(-similarity.values[-1]) if run.is_key[index]][:MOST_NAMED]
    others = np.delete(similarity.values, ranked, axis=1)
    if others.size:
        axes.plot(run.step, others, color=CONTROL, linewidth=0.5)[0].set_label("the others")
    for index, colour in zip(ranked, (*PALETTE[:7], *PALETTE[8:]), strict=False):
        axes.plot(run.step, similarity[:, index], ".-", color=colour, label=run.harmonic.values[index])
    axes.set_ylabel("logit similarity, by harmonic")


FIGURES = {
    curves: (
        "Through training",
        "The key harmonics are those of the last checkpoint. The restricted loss keeps only them, and is on "
        "all pairs. The excluded loss removes them, and is on the training pairs. While a circuit forms, "
        "the first falls and the second rises. Purity is the median share of a neuron's power at one "
        "harmonic, phase locking is 1 on a disc, and a form's share is that of the clusters' power. The Gini "
        "coefficient of the embedding's harmonics and the neurons' inverse participation ratio rise toward 1 "
        "as waves grow few, and the phase error falls from π/2 as a neuron's output comes to fit its input.",
    )
}
