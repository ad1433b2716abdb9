"""Each cluster's principal components, and the sinusoids that explain it (Manifolds, Sections 3.1–4.2)."""

import numpy as np
import xarray as xr

from arithmoscope.instruments.stages import Cloud, Stages
from arithmoscope.measures.forms import ClusterWaves
from arithmoscope.measures.pca import pooled_r_squared, principal_components, radial_spread
from arithmoscope.measures.purity import weighted_purity
from arithmoscope.measures.sinusoids import BASES, fit_neurons

COMPONENTS = 6
FITS = ("disc", *BASES)  # a disc may have an offset between its phases, which the paper's aligned one lacks


def cluster_fits(stages: Stages) -> xr.Dataset:
    """PCA and Theorem 4.1's bases for each cluster; the neurons' fits and the counts for each layer."""
    pca = stages.each(lambda cloud: principal_components(cloud.points, COMPONENTS))
    medians = {stage: median_fits(stages, stage) for stage in stages.layers}
    layers = stages.layers

    def explained(cloud: Cloud) -> list[float]:
        waves = stages.as_waves(cloud)
        if not waves:
            return [np.nan] * len(FITS)
        bases = (basis(len(waves.points), waves.frequency) for basis in BASES.values())
        disc = ClusterWaves.of(waves.points, waves.frequency).explained("disc")
        return [disc, *(pooled_r_squared(waves.points, basis) for basis in bases)]

    return xr.Dataset(
        {
            "neurons": stages.sizes(),
            "variance_ratio": stages.by_cluster(
                lambda cloud: pca[cloud].variance_ratio,
                "share of the cluster's variance in a principal component",
                component=COMPONENTS,
            ),
            "radial_spread": stages.by_cluster(
                lambda cloud: radial_spread(pca[cloud].scores[:, :2]),
                "standard deviation of the radius over its mean, in the first two components",
            ),
            "explained": stages.by_cluster(
                explained, "share of the cluster's variance that a basis explains", basis=len(FITS)
            ),
            "simple_r2": stages.by_layer(lambda stage: medians[stage][0], "median R² of Eq. 4"),
            "second_order_r2": stages.by_layer(
                lambda stage: medians[stage][1], "median R² of Eq. 4 with the terms at (f, ±f)"
            ),
            "second_order_share": stages.by_layer(
                lambda stage: _second_order_share(stages, stage), "share of the clusters' power at (f, ±f)"
            ),
            "purity": stages.by_layer(
                lambda stage: weighted_purity(layers[stage].spectrum) if stages.task.harmonics else np.nan,
                "share of the live neurons' power that is at their key harmonics",
            ),
            "live_neurons": stages.by_layer(lambda stage: layers[stage].spectrum.live.sum(), "live neurons"),
            "dead_neurons": stages.by_layer(
                lambda stage: (~layers[stage].spectrum.live).sum(), "dead neurons"
            ),
            "stray_clusters": stages.by_layer(
                lambda stage: len(layers[stage].strays), "groups too small to be a cluster"
            ),
            "stray_neurons": stages.by_layer(
                lambda stage: sum(map(len, layers[stage].strays.values())), "live neurons in no cluster"
            ),
        },
        coords={**stages.coords, "component": np.arange(1, COMPONENTS + 1), "basis": list(FITS)},
    )


def median_fits(stages: Stages, stage: str) -> np.ndarray:
    """The median R² of a layer's clustered neurons, without and with second-order terms."""
    clouds = filter(None, map(stages.as_waves, stages.clouds[stage].values()))
    fits = [fit_neurons(cloud.points, cloud.frequency) for cloud in clouds]
    return np.median(np.hstack(fits), axis=1) if fits else np.full(2, np.nan)


def _second_order_share(stages: Stages, stage: str) -> float:
    spectrum = stages.layers[stage].spectrum
    members = stages.layers[stage].members
    if not members:
        return np.nan
    total = sum(spectrum.variance[neurons].sum() for neurons in members.values())
    return sum(spectrum.power[2:, f, neurons].sum() for f, neurons in members.items()) / total
