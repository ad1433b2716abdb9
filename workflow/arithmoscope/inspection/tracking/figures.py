"""The figures of tracked runs."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.typing import LineStyleType

from arithmoscope.errors import UserError
from arithmoscope.inspection.tracking.events import EVENTS
from arithmoscope.report.room import legend_above, width_up_to
from arithmoscope.report.sheet import Sheet
from arithmoscope.report.style import CONTROL, escape_mathtext, nothing_to_show, nth_colour, wrap_name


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
HARMONIC_COLOURS = (0, 1, 2, 3, 4, 5, 6, 8)  # the palette's next is a grey, like that of the other harmonics
MARGIN = 0.6  # inches, that a panel's labels take
DASHES: tuple[LineStyleType, ...] = ("-", "--", ":", "-.")
STYLES = dict(zip(EVENTS, (":", "-.", "--"), strict=True))


def curve(runs: Mapping[str, xr.Dataset], name: str, sheet: Sheet) -> None:
    """Draw one panel of `curves`, for one run or several."""
    if lacking := [title for title, run in runs.items() if not _known(run, name)]:
        raise UserError(f"The checkpoints of {lacking[0]} do not give the {name.replace('_', ' ')}.")
    axes = sheet.axes((4.5, 3))
    if len(runs) == 1:
        key = _lines_of_one(axes, next(iter(runs.values())), name, sheet)
    else:
        key = _lines_of_several(axes, runs, name, sheet)
    _label(axes, name)
    axes.set_ylabel(sheet.wrap(axes.get_ylabel(), sheet.height_for(4.5, 3) - MARGIN))
    legend_above(axes, key, (sheet.width or 4.5) - MARGIN)


def curves(run: xr.Dataset, sheet: Sheet) -> None:
    """Accuracies, losses, harmonics, the first layer's form and the weights by step, with the events."""
    across = sheet.columns(2, narrowest=2.2)
    width = width_up_to(5 * across, sheet)
    height = max(1.5, 0.6 * width / across) if across > 1 else 1.5
    canvas = sheet.canvas((width, 6 / across * height), narrowest=2.2)
    panels = canvas.subplots(6 // across, across, sharex=True).ravel()
    accuracy, loss, harmonics, form, norm, order = panels
    subjects = dict(zip((accuracy, loss, form, norm, order), CURVES, strict=True))
    for axes, name in subjects.items():
        _lines_of_one(axes, run, name, sheet)
        _label(axes, name)
    _form_shares(form, run, sheet)
    _harmonics(harmonics, run, sheet)
    events = {name: float(run[name]) for name in STYLES if run[name].notnull()}
    marks = []
    for axes in panels:
        if not axes.lines:
            subject = subjects.get(axes, "harmonics").replace("_", " ")
            nothing_to_show(axes, f"These checkpoints do not give the {subject}.")
            continue
        legend_above(axes, axes.get_legend_handles_labels()[0], width / across - MARGIN)
        axes.set(xlabel="step", ylabel=sheet.wrap(axes.get_ylabel(), height - 0.4))
        axes.tick_params(labelbottom=True)
        marks = [
            axes.axvline(step, color="0.3", linestyle=STYLES[name], linewidth=0.8)
            for name, step in events.items()
        ]
    if marks:
        names = [name.replace("_", " ") for name in events]
        sheet.legend(marks, names)
        sheet.keep(panel="events", series=names, step=[*events.values()])


def _known(run: xr.Dataset, name: str) -> list[str]:
    """List a panel's variables that a run has. The accuracy on all pairs stands in for a split's."""
    known = [variable for variable in CURVES[name].labels if variable in run and run[variable].count()]
    return known[:2] if name == "accuracy" else known


def _label(axes: Axes, name: str) -> None:
    axes.set(xlabel="step", ylabel=CURVES[name].axis)
    axes.locator_params(axis="x", nbins=5)
    if name == "loss" and axes.lines:
        axes.set_yscale("log")
    if name in ("accuracy", "first_layer"):
        axes.set_ylim(-0.03, 1.03)


def _line(axes: Axes, values: xr.DataArray, colour: str, panel: str, label: str, sheet: Sheet) -> Line2D:
    sheet.keep(panel=panel.replace("_", " "), series=label, step=values.step, value=values)
    return axes.plot(values.step, values, ".-", color=colour, label=label)[0]


def _lines_of_one(axes: Axes, run: xr.Dataset, name: str, sheet: Sheet) -> list[Line2D]:
    """Draw each of a panel's variables in a colour of its own."""
    return [
        _line(axes, run[variable], nth_colour(index), name, CURVES[name].labels[variable], sheet)
        for index, variable in enumerate(_known(run, name))
    ]


def _lines_of_several(axes: Axes, runs: Mapping[str, xr.Dataset], name: str, sheet: Sheet) -> list[Line2D]:
    """Draw a panel's lines, and give their key. Colours tell the runs apart, and dashes the variables."""
    labels = CURVES[name].labels
    shown = [variable for variable in labels if any(variable in _known(run, name) for run in runs.values())]
    dashes = dict(zip(shown, DASHES, strict=False))
    by_run = []
    for index, (title, run) in enumerate(runs.items()):
        colour = nth_colour(index)
        by_run.append(Line2D([], [], color=colour, label=escape_mathtext(wrap_name(title, 36))))
        for variable in _known(run, name):
            label = f"{escape_mathtext(title)}, {labels[variable]}"
            axes.plot(run.step, run[variable], linestyle=dashes[variable], color=colour, label=label)
            sheet.keep(result=title, series=labels[variable], step=run.step, value=run[variable])
    by_variable = [
        Line2D([], [], color=CONTROL, linestyle=dashes[each], label=labels[each]) for each in shown
    ]
    return by_run + by_variable if len(shown) > 1 else by_run


def _form_shares(axes: Axes, run: xr.Dataset, sheet: Sheet) -> None:
    for index, name in enumerate(run.get("form", xr.DataArray([])).values, start=2):
        share = run.form_share.sel(form=name)
        if share.max() > 0:
            _line(axes, share, nth_colour(index), "first_layer", f"{name} share", sheet)


def _harmonics(axes: Axes, run: xr.Dataset, sheet: Sheet) -> None:
    if "is_key" not in run:
        return
    similarity, names = run.logit_similarity.transpose("step", "frequency"), run.harmonic.values
    keys = [index for index in np.argsort(-similarity.values[-1]) if run.is_key[index]]
    ranked = keys[: len(HARMONIC_COLOURS)]
    others = np.delete(similarity.values, ranked, axis=1)
    if others.size:
        axes.plot(run.step, others, color=CONTROL, linewidth=0.5)[0].set_label("the others")
        sheet.keep(panel="harmonics", series=np.delete(names, ranked)[:, None], step=run.step, value=others.T)
    for index, colour in zip(ranked, HARMONIC_COLOURS, strict=False):
        _line(axes, similarity[:, index], nth_colour(colour), "harmonics", names[index], sheet)
    axes.set_ylabel("logit similarity, by harmonic")


FIGURES = {
    curves: (
        "Through training",
        "The key harmonics are those of the last checkpoint. The restricted loss keeps only them, and is on "
        "all pairs. The excluded loss removes them, and is on the training pairs. While a circuit forms, "
        "the first falls and the second rises. Purity is the share of the neurons' power at their key "
        "harmonics, phase locking is 1 on a disc, and a form's share is that of the clusters' power. The "
        "Gini coefficient of the embedding's harmonics and the neurons' inverse participation ratio rise "
        "toward 1 as waves grow few, and the phase error falls from π/2 as a neuron's output comes to fit "
        "its input.",
    )
}
