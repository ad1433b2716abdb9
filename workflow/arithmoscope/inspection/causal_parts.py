"""An inspection's interventions, as tables and as JSON."""

from typing import Any

import numpy as np
import xarray as xr

from arithmoscope.inspection.parts import cluster_harmonic, percent, stages
from arithmoscope.interventions.causal import HEADLINE_TESTS

PLURALS = {"disc": "discs", "torus": "tori", "clock": "Clocks"}
# What each edit is called, and the name of its control.
EDITS = {
    "intact": ("none", None),
    "without_layer": ("the layer at its mean", "layer_control"),
    "form_only": ("{account} alone", "only_control"),
    "form_removed": ("{account} removed", "control"),
    **{f"{form}_only": (f"rival {plural} alone", None) for form, plural in PLURALS.items()},
    **{f"{form}_removed": (f"rival {plural} removed", None) for form, plural in PLURALS.items()},
    "cosets_only": ("coset means alone", "cosets_only_control"),
    "cosets_removed": ("coset means removed", "cosets_control"),
}


def is_tested(inspection: xr.Dataset) -> bool:
    return "edited_accuracy" in inspection and bool(inspection.edited_accuracy.count())


def finding(inspection: xr.Dataset) -> str:
    """Say what the interventions show, or why there are none."""
    if is_tested(inspection):
        return inspection.finding.item()
    why = inspection.attrs.get("untested", "the source cannot be run")
    return f"The verdict is untested by intervention, since {why}."


def needed_layers(inspection: xr.Dataset) -> list[int] | None:
    if not is_tested(inspection):
        return None
    return [depth for depth, stage in enumerate(stages(inspection), start=1) if stage.needed == 1]


def edit_rows(stage: xr.Dataset) -> list[dict[str, object]]:
    """The table of a layer's edits, each beside its control."""
    if not is_tested(stage):
        return []
    account = PLURALS.get(stage.account.item(), stage.account.item())
    rows: list[dict[str, object]] = []
    for test in stage.test.values.tolist():
        if test in EDITS and stage.edited_accuracy.sel(test=test).notnull():
            label, control = EDITS[test]
            row: dict[str, object] = {"edit": label.format(account=account), **_scores(stage, test, "")}
            rows.append(row | (_scores(stage, control, "control's ") if control else {}))
    return [{name: row.get(name) for name in rows[1]} for row in rows]


def single_cluster_rows(stage: xr.Dataset) -> list[dict[str, object]]:
    """The table of the edits of one cluster at a time."""
    rows: list[dict[str, object]] = []
    for cluster in _tested_clusters(stage):
        row: dict[str, object] = {"cluster": cluster_harmonic(cluster)}
        for kept in ("alone", "without"):
            accuracy, loss = (
                float(cluster[name].sel(kept=kept)) for name in ("cluster_accuracy", "cluster_loss")
            )
            row[kept] = f"{percent(accuracy)} ({loss:.2g})"
        if stage.steering.count():
            columns = ("its wave, turned by 90°", "other waves", "control")
            degrees = [None if np.isnan(turn) else f"{round(turn)}°" for turn in cluster.steering.values]
            row |= dict(zip(columns, degrees, strict=True))
        rows.append(row)
    return rows


def causal_object(stage: xr.Dataset) -> dict[str, Any] | None:
    """A layer's `causal` in JSON: the four headline accuracies, and then all that was measured."""
    if not is_tested(stage):
        return None
    accuracies, losses = (_by_name(stage[name]) for name in ("edited_accuracy", "edited_loss"))
    return {
        **{test: accuracies.get(test) for test in HEADLINE_TESTS},
        "account": stage.account.item() or None,
        "needed": bool(stage.needed),
        "verified": bool(stage.passes),
        "accuracy": accuracies,
        "loss": losses,
        "clusters": [
            {
                "harmonic": cluster_harmonic(cluster),
                "accuracy": _by_name(cluster.cluster_accuracy),
                "loss": _by_name(cluster.cluster_loss),
                "steering": _by_name(cluster.steering) or None,
            }
            for cluster in _tested_clusters(stage)
        ],
    }


def _scores(stage: xr.Dataset, test: str, prefix: str) -> dict[str, object]:
    accuracy, loss = (float(stage[name].sel(test=test)) for name in ("edited_accuracy", "edited_loss"))
    return {f"{prefix}accuracy": percent(accuracy), f"{prefix}loss": f"{loss:.2g}"}


def _tested_clusters(stage: xr.Dataset) -> list[xr.Dataset]:
    if not is_tested(stage):
        return []
    return [stage.isel(frequency=index) for index in np.flatnonzero(stage.cluster_accuracy.count("kept"))]


def _by_name(values: xr.DataArray) -> dict[str, float]:
    return values.to_series().replace([np.inf, -np.inf], np.nan).dropna().to_dict()
