"""The MMDs of Tables 1–4, between each two architectures and between the halves of each."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import xarray as xr

from arithmoscope.instruments.alignment import pads
from arithmoscope.measures import mmd
from arithmoscope.measures.phases import torus_distance
from arithmoscope.modular.settings.analysis import MMDSettings
from arithmoscope.store.labelled import labelled
from arithmoscope.studies.manifolds.names import NAMES
from arithmoscope.studies.manifolds.selection import ONE_OPTIMISER, OTHER_LENGTHS, PAIRS, as_main, select

Population = Sequence[mmd.Sample]  # each network's points

KERNELS = ["plain", "wrapping"]
UNITS = ["points", "networks"]
COMPARED = (*PAIRS, *((architecture, architecture) for architecture in NAMES))


def summarise(geometry: xr.Dataset, behaviour: xr.Dataset, mmd_settings: MMDSettings) -> xr.Dataset:
    """Test each pair of architectures on each quantity, with each kernel and unit.

    `unit` says what is taken as independent. An MMD is NaN where a side has fewer than two of those.
    The pairs of the main networks come first, and then those that were trained otherwise.
    """
    populations = [
        "main",
        *(name for name in (*OTHER_LENGTHS, ONE_OPTIMISER) if name in geometry.population.values),
    ]
    tables = [
        _table(as_main(geometry, name), as_main(behaviour, name), mmd_settings).assign_coords(
            population=("pair", [name] * len(COMPARED))
        )
        for name in populations
    ]
    return xr.concat(tables, "pair")


def _table(geometry: xr.Dataset, behaviour: xr.Dataset, mmd_settings: MMDSettings) -> xr.Dataset:
    """The MMDs among the main networks."""
    samples = list(_samples(geometry, behaviour))
    quantities = list(dict.fromkeys(quantity for quantity, _, _ in samples))
    shape = (len(quantities), len(KERNELS), len(COMPARED))
    results = np.full((*shape, len(UNITS), 3 + mmd_settings.resamples), np.nan)
    on_shared_kernel = np.full(shape, np.nan)
    networks = np.zeros((len(quantities), len(COMPARED)), int)
    for quantity, kernel, populations in samples:
        row = quantities.index(quantity)
        on_shared_kernel[row, KERNELS.index(kernel), : len(PAIRS)] = on_one_kernel(
            populations, mmd_settings.points
        )
        for column, (first, second) in enumerate(COMPARED):
            x, y = populations[first], populations[second]
            seeds = list(NAMES).index(first), list(NAMES).index(second)
            if first == second:
                x, y = x[::2], y[1::2]
                seeds = (seeds[0], seeds[0] + len(NAMES))
            networks[row, column] = min(len(x), len(y))
            results[row, KERNELS.index(kernel), column] = _compare(x, y, seeds, mmd_settings)
    capped = {architecture: int(select(geometry, architecture).capped.sum()) for architecture in NAMES}
    dims = "quantity kernel pair unit"
    return xr.Dataset(
        {
            "squared": labelled(
                dims, results[..., 0], "unbiased MMD² of the points drawn, or of the networks"
            ),
            "p_value": labelled(dims, results[..., 1], "permutation p-value"),
            "overall": labelled(dims, results[..., 2], "unbiased MMD² of all the points, or of the networks"),
            "resampled": labelled(
                f"{dims} resample", results[..., 3:].astype(np.float32), "overall, on resampled networks"
            ),
            "on_one_kernel": labelled(
                "quantity kernel pair",
                on_shared_kernel,
                "MMD² of the networks, at one bandwidth for all six pairs",
            ),
            "networks": labelled("quantity pair", networks, "networks on the smaller side"),
            "capped": labelled(
                "pair",
                [sum(capped[architecture] for architecture in set(pair)) for pair in COMPARED],
                "capped runs, both sides",
            ),
        },
        coords={
            "quantity": quantities,
            "kernel": KERNELS,
            "unit": UNITS,
            "first": ("pair", [first for first, _ in COMPARED]),
            "second": ("pair", [second for _, second in COMPARED]),
        },
    )


def on_one_kernel(populations: Mapping[str, Population], points: int) -> np.ndarray:
    """The six pairs' MMD² between networks, at one bandwidth. With one each, near MMDs can swap places."""
    if min(map(len, populations.values())) < 2:
        return np.full(len(PAIRS), np.nan)
    rng = np.random.default_rng(0)
    first, *rest = (_draw(population, max(1, points // 2), rng) for population in populations.values())
    networks = [network for population in populations.values() for network in population]
    kernel = mmd.network_kernel(networks, mmd.median_bandwidth(first, np.vstack(rest)))
    owners = np.repeat(list(populations), [len(population) for population in populations.values()])
    squared = []
    for pair in PAIRS:
        x, y = (np.flatnonzero(owners == name) for name in pair)
        both = kernel[np.ix_([*x, *y], [*x, *y])]
        squared.append(mmd.reweighted_squared(both, np.ones((1, len(x))), np.ones((1, len(y))))[0])
    return np.array(squared)


def _samples(
    geometry: xr.Dataset, behaviour: xr.Dataset
) -> Iterator[tuple[str, str, Mapping[str, Population]]]:
    """Each quantity and kernel, with every architecture's points."""
    n = int(max(select(geometry).modulus.values, default=1))
    phases = {"printed_{}": geometry.printed_phase}
    for estimator in geometry.estimator.values:
        phases[f"{{}}_{estimator}"] = geometry.phase.sel(estimator=estimator)
        phases[f"raw_{{}}_{estimator}"] = geometry.raw_phase.sel(estimator=estimator)
    for template, phase in phases.items():
        cells = {name: pads(select(phase.to_dataset(name="cell"), name).cell) for name in NAMES}
        for quantity, kernel, coordinates in (
            ("pad", "plain", lambda pad: pad),
            ("pad", "wrapping", lambda pad: mmd.on_circles(pad, n)),
            ("distance", "plain", lambda pad: torus_distance(pad, n)[:, None]),
        ):
            points = {name: [coordinates(pad) for pad in cells[name]] for name in NAMES}
            yield template.format(quantity), kernel, points
    for metric in ("gradient_symmetricity", "distance_irrelevance"):
        values = {name: select(behaviour[[metric]], name)[metric].dropna("network").values for name in NAMES}
        yield metric, "plain", {name: list(values[name][:, None]) for name in NAMES}
        yield f"{metric}_avg", "plain", {name: list(values[name][:, None, :1]) for name in NAMES}


def _compare(x: Population, y: Population, seeds: tuple[int, int], settings: MMDSettings) -> np.ndarray:
    """For each unit: the tested MMD², its p-value, the MMD² of everything, and its resampled values."""
    results = np.full((len(UNITS), 3 + settings.resamples), np.nan)
    if min(sum(map(len, x)), sum(map(len, y))) < 2:
        return results
    rng = np.random.default_rng(seeds)
    drawn_x, drawn_y = _draw(x, settings.points, rng), _draw(y, settings.points, rng)
    bandwidth = mmd.median_bandwidth(drawn_x, drawn_y)
    kernel = mmd.network_kernel([*x, *y], bandwidth)
    # An architecture is resampled alike in every pair, so that differences between pairs have an interval.
    counts = [_counts(len(side), seed, settings.resamples) for side, seed in zip((x, y), seeds, strict=True)]
    sizes = np.array([len(points) for points in (*x, *y)])
    results[0, :2] = mmd.point_test(drawn_x, drawn_y, settings.permutations, rng, bandwidth)
    results[0, 2:] = mmd.reweighted_squared(kernel, counts[0], counts[1], sizes)
    if min(len(x), len(y)) >= 2:
        results[1, :2] = mmd.network_test(kernel, len(x), settings.permutations, rng)
        results[1, 2:] = mmd.reweighted_squared(kernel, counts[0], counts[1])
    return results


def _draw(networks: Population, most: int, rng: np.random.Generator) -> mmd.Sample:
    """Draw up to `most` points, each by choosing a network and then one of its neurons (Section 5).

    None is drawn twice, which would pass for fresh evidence.
    """
    points = np.vstack(networks)
    chance = np.concatenate([np.full(len(network), 1 / len(network) / len(networks)) for network in networks])
    return rng.choice(points, min(most, len(points)), replace=False, p=chance)


def _counts(networks: int, seed: int, resamples: int) -> np.ndarray:
    """How often each network is taken: once in the first row, and at random in the rest."""
    resampled = np.random.default_rng(seed).multinomial(networks, np.full(networks, 1 / networks), resamples)
    return np.vstack([np.ones(networks), resampled])
