"""A tracked run in words, and as the JSON object that scripts read."""

import json
import math
import textwrap
from typing import Any

import numpy as np
import xarray as xr

from arithmoscope.inspection.parts import warnings
from arithmoscope.inspection.summary import WIDTH, align_columns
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


def as_json(run: xr.Dataset) -> dict[str, Any]:
    return {
        "steps": run.step.values.tolist(),
        "checkpoints": [json.loads(text) for text in run.inspection.values],
        "events": {name: None if np.isnan(run[name]) else int(run[name]) for name in EVENTS},
        "warnings": warnings(run),
    }


def summary(run: xr.Dataset) -> str:
    blocks = [textwrap.fill(f"WARNING: {warning}", WIDTH) for warning in warnings(run)]
    blocks.append("\n".join([run.attrs["source"], *align_columns(overview(run))]))
    shown = np.unique(np.linspace(0, run.sizes["step"] - 1, MOST_ROWS).round().astype(int))
    blocks.append("\n".join(align_columns(as_text(step_rows(run.isel(step=shown))))))
    return "\n\n".join(blocks)


def overview(run: xr.Dataset) -> list[list[str]]:
    source, first, last = run.attrs["task_source"], int(run.step[0]), int(run.step[-1])
    rows = [
        ["task", run.attrs["task"] + f" ({source})" * (source != "given")],
        ["checkpoints", f"{run.sizes['step']}, from step {first:,} to {last:,}"],
        *(["read" * (not index), note] for index, note in enumerate(run.attrs["notes"].splitlines())),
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
    known = {name: column for name, column in COLUMNS.items() if name in run and run[name].count()}
    rows: list[dict[str, object]] = []
    for one in (run.isel(step=index) for index in range(run.sizes["step"])):
        numbers = {
            title: None if one[name].isnull() else format(float(one[name]), spec)
            for name, (title, spec) in known.items()
        }
        rows.append(
            {
                "step": int(one.step),
                **numbers,
                **({"first layer": one.verdict.item()} if "verdict" in one else {}),
            }
        )
    return rows
