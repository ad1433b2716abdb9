"""A tracked run in words."""

import math
import textwrap

import numpy as np
import xarray as xr

from arithmoscope.inspection.parts import warnings
from arithmoscope.inspection.summary import WIDTH, align_columns, note_rows, task_label
from arithmoscope.inspection.tracking.events import EVENTS
from arithmoscope.report.tables import as_text

MOST_ROWS = 21
COLUMNS = {
    "accuracy": ("accuracy", ".1%"),
    "train_accuracy": ("train", ".1%"),
    "test_accuracy": ("test", ".1%"),
    "restricted_loss": ("restricted loss", ".3g"),
    "excluded_loss": ("excluded loss", ".3g"),
    "logits_explained": ("explained", ".0%"),
}


def summary(run: xr.Dataset) -> str:
    """What `arithmoscope track` prints. Warnings come first."""
    blocks = [textwrap.fill(f"WARNING: {warning}", WIDTH) for warning in warnings(run)]
    blocks.append("\n".join([run.attrs["source"], *align_columns(overview(run))]))
    shown = np.unique(np.linspace(0, run.sizes["step"] - 1, MOST_ROWS).round().astype(int))
    blocks.append("\n".join(align_columns(as_text(step_rows(run.isel(step=shown))))))
    return "\n\n".join(blocks)


def overview(run: xr.Dataset) -> list[list[str]]:
    """The facts about the whole run, as rows of a label and its text."""
    first, last = int(run.step[0]), int(run.step[-1])
    rows = [
        ["task", task_label(run.attrs["task"], run.attrs["task_source"])],
        ["checkpoints", f"{run.sizes['step']}, from step {first:,} to {last:,}"],
        *note_rows(run.attrs["notes"]),
    ]
    if "is_key" in run:
        rows.append(["key harmonics", ", ".join(run.harmonic.values[run.is_key.values]) or "none"])
    needs = {
        "memorised": run.train_accuracy,
        "generalised": run.test_accuracy,
        "circuit_formed": run.restricted_loss,
    }
    for name in sorted(EVENTS, key=lambda name: np.nan_to_num(float(run[name]), nan=math.inf)):
        missing = "not seen" if needs[name].count() else "cannot be told"
        rows.append(
            [name.replace("_", " "), missing if np.isnan(run[name]) else f"by step {int(run[name]):,}"]
        )
    return rows


def step_rows(run: xr.Dataset) -> list[dict[str, object]]:
    """The table of a run's checkpoints, with a column for each measure that it has."""
    known = {name: column for name, column in COLUMNS.items() if name in run and run[name].count()}
    rows: list[dict[str, object]] = []
    for index in range(run.sizes["step"]):
        checkpoint = run.isel(step=index)
        row: dict[str, object] = {"step": int(checkpoint.step)}
        for name, (title, spec) in known.items():
            row[title] = None if checkpoint[name].isnull() else format(float(checkpoint[name]), spec)
        if "verdict" in checkpoint:
            row["first layer"] = checkpoint.verdict.item()
        rows.append(row)
    return rows
