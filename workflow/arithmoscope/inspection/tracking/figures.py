"""The figure of a tracked run."""

from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from arithmoscope.inspection.tracking.events import EVENTS
from arithmoscope.report.style import CONTROL, PALETTE, nothing_to_show

MOST_NAMED = 8
ABOVE: dict[str, Any] = {
    "loc": "lower left",
    "bbox_to_anchor": (0, 1),
    "columnspacing": 1,
    "borderaxespad": 0,
}
STYLES = dict(zip(EVENTS, (":", "-.", "--"), strict=True))
ORDER = {
    "gini": "Gini",
    "inverse_participation": "inverse participation",
    "output_phase_error": "phase error",
}


def curves(run: xr.Dataset) -> Figure:
    """Accuracies, losses, harmonics, the first layer's form and the weights by step, with the events."""
    figure = Figure(figsize=(10, 9))
    (accuracy, loss), (harmonics, form), (norm, order) = panels = figure.subplots(3, 2, sharex=True)
    sides = (
        {"train_accuracy": "train", "test_accuracy": "test"}
        if run.train_accuracy.count()
        else {"accuracy": "all pairs"}
    )
    _lines(accuracy, run, sides, "accuracy")
    _lines(
        loss,
        run,
        {f"{name}_loss": name for name in ("train", "test", "restricted", "excluded")},
        "cross-entropy",
    )
    _lines(form, run, {"purity": "purity", "phase_locking": "phase locking"}, "first layer")
    _lines(norm, run, {"weight_norm": "all weights"}, "norm")
    _lines(order, run, ORDER, "sparsity, and phase error in radians")
    if loss.lines:
        loss.set_yscale("log")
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
    for axes in (accuracy, form):
        axes.set_ylim(-0.03, 1.03)
    return figure


def _lines(axes: Axes, run: xr.Dataset, labels: dict[str, str], measure: str) -> None:
    for (name, label), colour in zip(labels.items(), PALETTE, strict=False):
        if name in run and run[name].count():
            axes.plot(run.step, run[name], ".-", color=colour, label=label)
    axes.set_ylabel(measure)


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
