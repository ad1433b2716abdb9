"""The parts of an inspection that its summary, its JSON object and its figures all read.

An inspection of format version 1 has shapes, but neither a task, forms nor harmonics.
"""

import math
from collections import Counter
from typing import Any

import numpy as np
import xarray as xr

from arithmoscope.instruments.stages import LOGITS

METRICS = ("distance_irrelevance", "gradient_symmetricity")
BASES = ("disc", "torus", "clock")


def describe_task(inspection: xr.Dataset) -> dict[str, Any]:
    """The task's name and order, and whether it was given, recognised or assumed."""
    n = int(inspection.modulus)
    attrs = inspection.attrs
    return {
        "name": attrs.get("task", f"a+b mod {n}"),
        "order": n,
        "source": attrs.get("task_source", "assumed"),
    }


def is_cyclic(inspection: xr.Dataset) -> bool:
    return inspection.attrs.get("harmonics", "frequencies") == "frequencies"


def verdict(inspection: xr.Dataset) -> dict[str, str] | None:
    """The first layer's form, and the reason for it. There is no verdict without pre-activations."""
    if "verdict" not in inspection:
        return None
    return {"form": inspection.verdict.item(), "because": inspection.because.item()}


def warnings(inspection: xr.Dataset) -> list[str]:
    return inspection.attrs["warnings"].splitlines()


def stages(inspection: xr.Dataset) -> list[xr.Dataset]:
    return [inspection.isel(stage=index) for index in range(inspection.sizes.get("stage", 0))]


def clusters(stage: xr.Dataset) -> list[xr.Dataset]:
    return [stage.isel(frequency=index) for index in np.flatnonzero(stage.neurons.notnull())]


def cluster_harmonic(cluster: xr.Dataset) -> str:
    return str(cluster.get("harmonic", cluster.frequency).item())


def cluster_name(cluster: xr.Dataset) -> str:
    """A cluster's form. Any logits that answer rightly have a Clock's, so there it is called a circle."""
    name = cluster.get("form", cluster.manifold).item()
    return "circle" if (name, cluster.stage.item()) == ("clock", LOGITS) else name


def ranked_harmonics(inspection: xr.Dataset) -> list[xr.Dataset]:
    """The harmonics in order of the logits' similarity to each, largest first."""
    harmonics = inspection[["logit_similarity", "is_key"]]
    ranking = np.argsort(-harmonics.logit_similarity.values, kind="stable")
    return [harmonics.isel(frequency=index) for index in ranking]


def metric_statistics(metric: xr.DataArray) -> dict[str, float] | None:
    """A metric's `avg` and `std`, or None if it was not measured."""
    return None if metric.isnull().any() else dict(zip(("avg", "std"), metric.values.tolist(), strict=True))


def describe_cosets(inspection: xr.Dataset) -> dict[str, Any] | None:
    """Medians over live first-layer neurons and both operands, and how often each order is the best."""
    if "coset_concentration" not in inspection or not inspection.coset_concentration.count():
        return None
    orders = inspection.subgroup_order.values
    return {
        "concentration": float(inspection.coset_concentration.median()),
        "shuffled": float(inspection.shuffled_concentration.median()),
        "subgroup_orders": dict(
            Counter(f"{order:.0f}" for order in orders[np.isfinite(orders)]).most_common()
        ),
    }


def percent(share: float) -> str:
    """A share as a percentage, rounded down so that one wrong pair is not 100%. NaN gives no text."""
    return "" if math.isnan(share) else f"{math.floor(1000 * share + 1e-6) / 10:g}%"
