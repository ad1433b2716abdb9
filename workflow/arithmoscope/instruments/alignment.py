"""Where the first layer fires: its neurons' phases (Manifolds, Section 5) and their sum (Figure 3)."""

import numpy as np
import xarray as xr
from jaxtyping import Float

from arithmoscope.instruments.stages import Stages
from arithmoscope.measures import phases
from arithmoscope.recordings.recording import Layer
from arithmoscope.store.labelled import labelled
from arithmoscope.tasks.task import harmonics_of

ESTIMATORS = {"maximum": phases.phase_by_maximum, "centre_of_mass": phases.phase_by_centre_of_mass}
BAND = 0.2  # "near" the diagonal and "farthest" from it are each this share of the distances


def phase_alignment(stages: Stages, post: Layer) -> xr.Dataset:
    """The first layer's phases, and how near they and its activation lie to the diagonal a = b.

    Phases are to the nearest cell, and NaN for a neuron in no cluster. `post` is the first layer's.
    """
    n = stages.modulus
    members = stages.layers["layer 1"].members
    harmonics = harmonics_of(stages.task, cyclic=True)
    cells, raw, operands = np.full((3, len(ESTIMATORS), post.shape[-1], 2), np.nan, np.float32)
    key_frequency = np.full(post.shape[-1], np.nan, np.float32)
    printed = np.full_like(cells[0], np.nan)
    for f, neurons in members.items():
        pre = stages.clouds["layer 1"][f].points
        estimates = np.array([estimator(pre, f) for estimator in ESTIMATORS.values()])
        cells[:, neurons] = np.rint(estimates) % n
        raw[:, neurons] = phases.raw_input(estimates, n, f)
        operands[:, neurons] = harmonics.operands_at(raw[:, neurons].astype(int))
        key_frequency[neurons] = f
        printed[neurons] = np.rint(phases.phase_as_printed(pre, f)) % n
    remapped = np.array([_distances(estimate, key_frequency, n) for estimate in cells])
    as_input = np.array([_distances(estimate, key_frequency, n) for estimate in raw])
    profile = _profile(harmonics.order_by_position(post), members)
    span = np.arange(len(profile)) / (n // 2)
    near = _mean(profile[span <= BAND])
    far = _mean(profile[span >= 1 - BAND])
    return xr.Dataset(
        {
            "key_frequency": labelled("neuron", key_frequency, "key frequency of a first-layer neuron"),
            "phase": labelled("estimator neuron operand", cells, "phase, as the remapped cell f·a mod n"),
            "raw_phase": labelled("estimator neuron operand", operands, "phase, as the input a or b itself"),
            "printed_phase": labelled("neuron operand", printed, "centre of mass by Appendix G.1 as printed"),
            "torus_distance": labelled(
                "estimator", remapped[:, 0], "mean torus distance over uniform phases'"
            ),
            "shuffled_distance": labelled(
                "estimator", remapped[:, 1], "torus_distance, with phases shuffled within each cluster"
            ),
            "raw_distance": labelled("estimator pairing", as_input, "torus_distance in raw coordinates"),
            "printed_distance": labelled(
                "pairing", _distances(printed, key_frequency, n), "torus_distance by Appendix G.1 as printed"
            ),
            "activation_profile": labelled(
                "distance", profile, "summed activation at a torus distance, over its mean on all pairs"
            ),
            "diagonal_ratio": labelled(
                "",
                near / far if far > 0 else np.nan,
                "summed activation near the diagonal over that farthest from it",
            ),
        },
        coords={
            "estimator": list(ESTIMATORS),
            "operand": ["a", "b"],
            "pairing": ["own", "shuffled"],
            "distance": np.arange(len(profile)),
        },
    )


def pads(phases: xr.DataArray) -> list[np.ndarray]:
    """Each network's phases, one row a clustered neuron. Networks without a cluster are left out."""
    by_network = phases.transpose("network", "neuron", "operand").values
    return [cells[np.isfinite(cells[:, 0])].astype(int) for cells in by_network if np.isfinite(cells).any()]


def phase_density(networks: xr.Dataset, estimator: str, variable: str = "phase") -> np.ndarray | None:
    """The PAD of Section 5: the chance of each cell, on drawing a network and then one of its neurons.

    The paper's is of `raw_phase`. That of `phase` is remapped.
    """
    by_network = pads(networks[variable].sel(estimator=estimator))
    if not by_network:
        return None
    density = np.zeros((int(networks.modulus[0]),) * 2)
    for cells in by_network:
        np.add.at(density, tuple(cells.T), 1 / len(cells) / len(by_network))
    return density


def _distances(cells: Float[np.ndarray, "neuron 2"], key_frequency: np.ndarray, n: int) -> np.ndarray:
    """The mean torus distance and that of shuffled phases, both as shares of uniform phases'."""
    frequencies = np.unique(key_frequency[np.isfinite(key_frequency)])
    clusters = [cells[key_frequency == f].astype(int) for f in frequencies]
    if not clusters:
        return np.full(2, np.nan)
    means = [
        (phases.torus_distance(cluster, n).mean(), phases.shuffled_distance(cluster, n))
        for cluster in clusters
    ]
    sizes = [len(cluster) for cluster in clusters]
    return np.average(means, axis=0, weights=sizes) / phases.distance_grid(n).mean()


def _profile(post: Layer, members: dict[int, np.ndarray]) -> Float[np.ndarray, " distance"]:
    """The clusters' summed activation by the torus distance of the remapped pair."""
    n = len(post)
    sums, pairs = np.zeros((2, n // 2 + 1))
    for f, neurons in members.items():
        remapped = f * np.arange(n) % n
        distance = phases.distance_grid(n)[np.ix_(remapped, remapped)].ravel()
        # GELU and tanh go below zero, where a ratio of activations has no meaning.
        sums += np.bincount(distance, post[..., neurons].clip(min=0).sum(axis=-1).ravel(), len(sums))
        pairs += len(neurons) * np.bincount(distance, minlength=len(sums))
    if not sums.any():
        return np.full_like(sums, np.nan)
    return sums / np.where(pairs > 0, pairs, np.nan) / (sums.sum() / pairs.sum())


def _mean(values: np.ndarray) -> float:
    return float(np.nanmean(values)) if np.isfinite(values).any() else np.nan
