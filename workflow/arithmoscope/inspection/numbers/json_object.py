"""The result of `numbers` as the JSON object that scripts read."""

from typing import Any

import numpy as np
import xarray as xr

from arithmoscope.inspection.numbers.finding import can_add, held_periods, is_verified, sentences
from arithmoscope.inspection.parts import warnings

CLUSTER_MEASURES = ("form", "cluster_power", "first_order", "second_order", "phase_locking")


def as_json(result: xr.Dataset) -> dict[str, Any]:
    """The object that `arithmoscope numbers --json` prints.

    A model that cannot add has null for that half.
    """
    blocks = range(1, result.sizes["site"])
    unmeasured = dict.fromkeys(("a", "b", "answer", "form", "patched", "control"))
    return {
        "model": result.attrs["source"],
        **{name: result.attrs[name] for name in ("task", "prompt", "range")},
        "finding": " ".join(sentences(result)),
        "accuracy": float(result.accuracy),
        "periods": held_periods(result),
        "sites": [_site(result.isel(site=index)) for index in range(result.sizes["site"])],
        "verdict": _verdict(result) if can_add(result) else None,
        "layers": [
            {"block": block, **(_block(result.sel(block=block)) if can_add(result) else unmeasured)}
            for block in blocks
        ],
        "warnings": warnings(result),
    }


def as_inspection(result: xr.Dataset) -> dict[str, Any]:
    """Describe the blocks that make the answer as one layer of `inspect --json`, which `compare` reads."""
    layers = []
    if can_add(result):
        making = [_block(result.sel(block=block)) for block in result.block.values[result.is_making.values]]
        clusters = [cluster for block in making for cluster in block["clusters"] if cluster["form"] != "none"]
        verdict = _verdict(result)
        layers = [{"form": verdict["form"], "clusters": clusters, "causal": verdict}]
    return {
        "task": {"name": f"{result.attrs['task']} on {result.attrs['range']}"},
        "accuracy": float(result.accuracy),
        "layers": layers,
        "progress": {"test_accuracy": None},
        **dict.fromkeys(("verdict", "logits")),
    }


def _site(site: xr.Dataset) -> dict[str, Any]:
    return {
        "after_block": int(site.site),
        "periods": site.period.values[site.is_held.values].tolist(),
        "helix_r2": _by_name(site.helix_r2),
        "readout": {
            control: _by_name(site.readout.sel(control=control)) for control in site.control.values.tolist()
        },
    }


def _verdict(result: xr.Dataset) -> dict[str, Any]:
    return {
        "form": result.verdict.item(),
        "verified": is_verified(result),
        "arrival": int(result.arrival),
        "blocks": result.block.values[result.is_making.values].tolist(),
        **_by_name(result.edited_accuracy),
    }


def _block(block: xr.Dataset) -> dict[str, Any]:
    tuned = (block.isel(frequency=index) for index in np.flatnonzero(block.neurons))
    return {
        **_by_name(block.share),
        "form": block.block_form.item(),
        "patched": float(block.patched),
        "control": float(block.patch_control),
        "clusters": [
            {
                "period": round(int(block.order) / int(cluster.frequency), 2),
                **{name: int(cluster[name]) for name in ("neurons", "shuffled_neurons")},
                **{name: cluster[name].item() for name in CLUSTER_MEASURES},
            }
            for cluster in tuned
        ],
    }


def _by_name(values: xr.DataArray) -> dict[str, float | None]:
    return {name: None if np.isnan(value) else float(value) for name, value in values.to_series().items()}
