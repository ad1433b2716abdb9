"""Each cluster's form, Betti numbers and shape (Manifolds, Section 5), and the first layer's verdict."""

from collections.abc import Callable
from typing import Any

import numpy as np
import xarray as xr
from jaxtyping import Float

from arithmoscope.instruments.stages import Cloud, Stages
from arithmoscope.instruments.verdict import Verdict, layer_verdict
from arithmoscope.measures.cluster_geometry import ClusterGeometry
from arithmoscope.measures.forms import FORMS, Form
from arithmoscope.measures.homology import LONG, Persistence
from arithmoscope.modular.settings.analysis import HomologySettings
from arithmoscope.store.labelled import labelled

BARS = 8
SHAPES = ("disc", "circle", "torus", "other")


def geometry_of(cloud: Cloud, settings: HomologySettings) -> ClusterGeometry:
    """A cloud's geometry, under these settings of its homology."""
    return ClusterGeometry(cloud.points, cloud.frequency, settings.landmarks, settings.components)


def layer_forms(stages: Stages, stage: str, settings: HomologySettings) -> tuple[Form, dict[int, Form]]:
    """The form of one layer as a whole, and that of each of its clusters."""
    geometries = _geometries(stages, settings)
    forms = {number: _form(geometries, cloud) for number, cloud in stages.clouds[stage].items()}
    return _verdict(stages, stage, geometries).form, forms


def cluster_shapes(stages: Stages, settings: HomologySettings, formed_only: bool = False) -> xr.Dataset:
    """Each cluster's form, shape, Betti numbers and bars, with the first layer's verdict.

    A cluster whose harmonic is no frequency has the form `none`, and no shape.

    With `formed_only`, no cluster without a form has a shape. That spares an untrained network's dozens their
    homology.
    """
    geometries = _geometries(stages, settings)
    verdicts = {stage: _verdict(stages, stage, geometries) for stage in stages.layers}
    verdict = verdicts["layer 1"]
    shaped = {
        cloud: geometry
        for cloud, geometry in geometries.items()
        if not formed_only or geometry.form != "none"
    }

    def measure(
        quantity: Callable[[ClusterGeometry], Any], long_name: str, empty: Any = np.nan, **sizes: int
    ) -> xr.Variable:
        return stages.by_cluster(
            lambda cloud: quantity(shaped[cloud]) if cloud in shaped else empty, long_name, empty, **sizes
        )

    return xr.Dataset(
        {
            "verdict": labelled("", verdict.form, "the first layer's form, by the power that clusters carry"),
            "because": labelled("", verdict.because, "the reason for the verdict"),
            "layer_form": labelled(
                "stage", [verdicts[s].form if s in verdicts else "" for s in stages.clouds], "a layer's form"
            ),
            "neurons": stages.sizes(),
            "form": stages.by_cluster(
                lambda cloud: _form(geometries, cloud), "disc, torus, clock, mixed or none", ""
            ),
            "cluster_power": stages.by_cluster(_power, "the cluster's variance over all pairs"),
            "phase_locking": stages.by_cluster(
                lambda cloud: geometries[cloud].waves.locking.max() if cloud in geometries else np.nan,
                "how constant φa ∓ φb is in the cluster, 0 to 1",
            ),
            "amplitude_ratio": stages.by_cluster(
                lambda cloud: geometries[cloud].waves.amplitude_ratio if cloud in geometries else np.nan,
                "amplitude of the cluster's waves in b, over that of those in a",
            ),
            "manifold": measure(lambda geometry: geometry.shape, "disc, circle, torus or other", ""),
            "betti": measure(lambda geometry: geometry.persistence.betti, "Betti number", degree=3),
            "long_bar": measure(
                lambda geometry: np.multiply(LONG, geometry.persistence.resolution),
                "length beyond which a bar counts",
                degree=3,
            ),
            "bars": measure(
                lambda geometry: _longest(geometry.persistence),
                "the longest bars, in root-mean-square radii",
                degree=3,
                bar=BARS,
                end=2,
            ),
        },
        coords={**stages.coords, "degree": [0, 1, 2], "end": ["birth", "death"]},
    )


def _geometries(stages: Stages, settings: HomologySettings) -> dict[Cloud, ClusterGeometry]:
    return {
        cloud: geometry_of(waves, settings) for cloud, waves in stages.each(stages.as_waves).items() if waves
    }


def _verdict(stages: Stages, stage: str, geometries: dict[Cloud, ClusterGeometry]) -> Verdict:
    clouds = stages.clouds[stage].values()
    spectrum = stages.layers[stage].spectrum
    if stages.task.harmonics is None:
        return Verdict(
            "none", f"The task {stages.task.name} is no group, so it has no frequencies to make a form of."
        )
    if clouds and not any(cloud in geometries for cloud in clouds):
        return Verdict(
            "none", f"Forms are made of frequencies, and these harmonics of {stages.task.name} are not."
        )
    powers = {form: [_power(cloud) for cloud in clouds if _form(geometries, cloud) == form] for form in FORMS}
    return layer_verdict(powers, float(spectrum.variance[spectrum.live].sum()))


def _form(geometries: dict[Cloud, ClusterGeometry], cloud: Cloud) -> Form:
    return geometries[cloud].form if cloud in geometries else "none"


def _power(cloud: Cloud) -> float:
    return float(cloud.points.var(axis=(0, 1), dtype=float).sum())


def _longest(persistence: Persistence) -> Float[np.ndarray, "degree bar 2"]:
    padding = np.full((BARS, 2), np.nan)
    return np.stack([np.vstack([bars, padding])[:BARS] for bars in persistence.bars])
