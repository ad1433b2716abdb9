"""One frequency followed from the embedding to the logits, as points to draw (Manifolds, Figures 2–4)."""

import numpy as np
import xarray as xr
from jaxtyping import Float

from arithmoscope.instruments.stages import Stages
from arithmoscope.measures.pca import centre_points, pooled_r_squared, principal_components
from arithmoscope.measures.remapping import remap
from arithmoscope.measures.sinusoids import clock_basis, wave
from arithmoscope.recordings.recording import Layer
from arithmoscope.store.labelled import labelled
from arithmoscope.tasks.task import harmonics_of

COMPONENTS = 4


def portrait(
    stages: Stages, post: Layer, embedding: Float[np.ndarray, "token feature"] | None = None
) -> xr.Dataset:
    """The first-layer cluster that is largest among those lasting the most stages. All NaN if there is none.

    `post` holds the first layer's activations.
    """
    n = stages.modulus
    first = stages.layers["layer 1"].members
    harmonics = harmonics_of(stages.task, cyclic=True)
    lasting = {f: sum(f in clouds for clouds in stages.clouds.values()) for f in first}
    f = max(first, key=lambda f: (lasting[f], len(first[f])), default=0)
    count = len(stages.clouds)
    scores = np.full((count, n * n, COMPONENTS), np.nan, np.float32)
    ratio = np.full((count, COMPONENTS), np.nan)
    fit = np.full(count, np.nan)
    image = np.full((count, 2, 2), np.nan)
    plane = np.full((n, 2), np.nan)
    summed = np.full((n, n), np.nan)
    for row, clouds in enumerate(stages.clouds.values()):
        if f in clouds:
            scores[row], ratio[row] = principal_components(clouds[f].points, COMPONENTS)
            circle = centre_points(clock_basis(n, f))
            fit[row] = pooled_r_squared(clouds[f].points, circle)
            image[row] = np.linalg.lstsq(circle, scores[row, :, :2], rcond=1e-9)[0]
    if f:
        remapped = remap(harmonics.order_by_position(post[..., first[f]].sum(axis=-1)), f)
        cell = np.ones((n // len(remapped),) * 2)
        summed = np.kron(remapped / (np.abs(remapped).max() or 1), cell)
    if f and embedding is not None:
        plane = _in_plane(embedding[harmonics.left], f)
    return xr.Dataset(
        {
            "key_frequency": labelled("", f, "the cluster's frequency; 0 if the network has no cluster"),
            "scores": labelled(
                "stage pair component", scores, "principal component of a pair, by its positions"
            ),
            "variance_ratio": labelled("stage component", ratio, "share of the variance in a component"),
            "circle_r2": labelled("stage", fit, "share of the variance that Appendix H's circle explains"),
            "circle_image": labelled(
                "stage circle_axis plane_axis",
                image,
                "fitted map from that circle to the first two components",
            ),
            "embedding": labelled("token plane_axis", plane, "embedding, in the plane of the frequency"),
            "summed_activation": labelled("i j", summed, "the cluster's summed activation, remapped, peak 1"),
        },
        coords={"stage": list(stages.clouds), "component": np.arange(1, COMPONENTS + 1)},
    )


def _in_plane(embedding: Float[np.ndarray, "token feature"], frequency: int) -> Float[np.ndarray, "token 2"]:
    """The embedding itself, projected on the plane in which it turns at this frequency."""
    table = centre_points(embedding)
    plane, _ = np.linalg.qr(table.T @ wave(len(table), frequency, 0)[:, 0])
    return principal_components(table @ plane, 2).scores
