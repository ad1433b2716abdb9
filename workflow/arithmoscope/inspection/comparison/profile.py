"""What a network does, in numbers that do not depend on which frequencies its seed drew."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np


class Measure(NamedTuple):
    """A measure's name in words, and the least standard deviation that seeds are taken to have in it."""

    title: str
    spread: float
    spec: str = ".0%"
    is_logarithmic: bool = False

    def on_its_scale(self, values: np.ndarray) -> np.ndarray:
        return np.log(values) if self.is_logarithmic else values


MEASURES = {
    "harmonics": Measure("harmonics in the logits", 0.3, ".1f", is_logarithmic=True),
    "logits_explained": Measure("logits explained", 0.08),
    "disc": Measure("power in discs", 0.15),
    "torus": Measure("power in tori", 0.15),
    "clock": Measure("power in Clocks", 0.15),
    "purity": Measure("purity", 0.08),
    "phase_locking": Measure("phase locking", 0.12, ".2f"),
    "output_phase_error": Measure("output phase error", 0.15, ".2f"),
    "without_layer": Measure("accuracy without the layer", 0.15),
    "form_only": Measure("accuracy with the form alone", 0.15),
    "form_removed": Measure("accuracy without the form", 0.15),
}


def described_layer(inspection: Mapping[str, Any]) -> Mapping[str, Any]:
    """Pick the first layer that is needed, or else the first, out of the object of `inspect --json`."""
    needed = (inspection["verdict"] or {}).get("needed_layers") or [1]
    return inspection["layers"][needed[0] - 1] if inspection["layers"] else {}


def profile(inspection: Mapping[str, Any]) -> list[float]:
    """Give each of `MEASURES` from the object of `inspect --json`, and NaN where that lacks it."""
    layer = described_layer(inspection)
    values = {"purity": layer.get("purity"), **inspection.get("structure", {}), **(layer.get("causal") or {})}
    if logits := inspection["logits"]:
        shares = np.square([harmonic["similarity"] for harmonic in logits["harmonics"]])
        values["logits_explained"] = logits["explained"]
        values["harmonics"] = shares.sum() ** 2 / np.square(shares).sum() if shares.any() else None
    clusters = [cluster for cluster in layer.get("clusters", ()) if cluster.get("phase_locking") is not None]
    if clusters:
        power = [cluster["cluster_power"] for cluster in clusters]
        values["phase_locking"] = np.average(
            [cluster["phase_locking"] for cluster in clusters], weights=power
        )
        for form in ("disc", "torus", "clock"):
            values[form] = np.average([cluster["form"] == form for cluster in clusters], weights=power)
    return [np.nan if values.get(name) is None else float(values[name]) for name in MEASURES]
