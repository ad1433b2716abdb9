"""An inspection as the JSON object that scripts read, with None for what the input cannot give."""

from typing import Any

import numpy as np
import xarray as xr

from arithmoscope.inspection.causal_parts import causal_object, finding, needed_layers
from arithmoscope.inspection.parts import (
    BASES,
    METRICS,
    cluster_harmonic,
    clusters,
    describe_cosets,
    describe_task,
    metric_statistics,
    ranked_harmonics,
    stages,
    verdict,
    warnings,
)
from arithmoscope.instruments.curves import STRUCTURE
from arithmoscope.instruments.stages import LOGITS

PROGRESS = ("train_accuracy", "test_accuracy", "restricted_loss", "excluded_loss")


def as_json(inspection: xr.Dataset) -> dict[str, Any]:
    """The object that `arithmoscope inspect --json` prints, with None for what the input cannot give."""
    return {
        "task": describe_task(inspection),
        "modulus": int(inspection.modulus),
        "accuracy": _number(inspection.accuracy),
        **{name: metric_statistics(inspection[name]) for name in METRICS},
        "verdict": _verdict(inspection),
        "layers": [_layer(stage) for stage in stages(inspection) if stage.stage != LOGITS],
        "logits": _logits(inspection),
        "progress": {name: _number(inspection.get(name)) for name in PROGRESS},
        "structure": {name: _number(inspection.get(name)) for name in STRUCTURE},
        "cosets": describe_cosets(inspection),
        "read": inspection.attrs.get("notes", "").splitlines(),
        "warnings": warnings(inspection),
    }


def _verdict(inspection: xr.Dataset) -> dict[str, Any] | None:
    first_layer = verdict(inspection)
    if first_layer is None:
        return None
    needed = needed_layers(inspection)
    verified = None if needed is None else bool(inspection.verified)
    return {**first_layer, "verified": verified, "needed_layers": needed, "finding": finding(inspection)}


def _layer(stage: xr.Dataset) -> dict[str, Any]:
    parts = stage.get("function_of")
    shares = None
    if parts is not None:
        shares = {part: _number(parts.sel(part=part)) for part in parts.part.values.tolist()}
    return {
        "form": stage.layer_form.item() if "layer_form" in stage else None,
        "purity": _number(stage.get("purity")),
        "clusters": [_cluster(cluster) for cluster in clusters(stage)],
        "function_of": shares,
        "causal": causal_object(stage),
    }


def _cluster(cluster: xr.Dataset) -> dict[str, Any]:
    has_shape = bool(cluster.manifold.item())
    return {
        "frequency": int(cluster.frequency) if cluster_harmonic(cluster).isdecimal() else None,
        "harmonic": cluster_harmonic(cluster),
        "neurons": int(cluster.neurons),
        "variance_ratio": [round(share, 7) for share in cluster.variance_ratio.values.tolist()],
        "betti": cluster.betti.values.astype(int).tolist() if has_shape else None,
        "shape": cluster.manifold.item() if has_shape else None,
        "form": cluster.form.item() if "form" in cluster else None,
        **{
            name: _number(cluster.get(name)) for name in ("cluster_power", "phase_locking", "amplitude_ratio")
        },
        "explained": {basis: _number(cluster.explained.sel(basis=basis)) for basis in BASES},
    }


def _logits(inspection: xr.Dataset) -> dict[str, Any] | None:
    if "logit_similarity" not in inspection:
        return None
    return {
        "explained": float(inspection.logits_explained),
        "harmonics": [
            {
                "name": entry.harmonic.item(),
                "dimension": int(entry.dimension),
                "similarity": float(entry.logit_similarity),
            }
            for entry in ranked_harmonics(inspection)
        ],
    }


def _number(value: xr.DataArray | None) -> float | None:
    return None if value is None or np.isnan(value) else float(value)
