"""Figure 2 of Manifolds: the principal components of first-layer clusters."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from arithmoscope.inspection import cluster_panels
from arithmoscope.report.sheet import Sheet, leftmost
from arithmoscope.report.style import nothing_to_show
from arithmoscope.studies.manifolds.figures import panels
from arithmoscope.studies.manifolds.selection import select

TITLE = "Figure 2. PCA of a frequency cluster"
CAPTION = (
    "Look at the middle row: it shrinks to a dot for a disc, and stays large for a torus. First-layer "
    "pre-activations of the first seed's largest cluster, in components 1 and 2 (top) and, at the same "
    "scale, 3 and 4 (middle). Each point is a pair (a, b). A disc lies in the first two alone; a torus needs "
    "all four. Bottom: the variance in each component, as a dot for every cluster of every one-layer "
    "network, over a bar at their mean."
)


def draw(examples: xr.Dataset, geometry: xr.Dataset, sheet: Sheet) -> None:
    architectures = panels.shown_architectures(examples)
    are_small = panels.are_small(sheet, len(architectures))
    size = (2.2, 2.15 if are_small else 1.8)
    grid = sheet.grid(3, len(architectures), size, narrowest=panels.NARROWEST, height_ratios=(1, 1, 0.8))
    for (*planes, bottom), architecture in zip(grid.T, architectures, strict=True):
        network = panels.example_network(examples, architecture)
        if network is None:
            panels.set_heading(sheet, planes[0], architecture)
            for axes in planes:
                nothing_to_show(axes, sheet.wrap(cluster_panels.NO_CLUSTER))
        else:
            panels.set_heading(sheet, planes[0], architecture, panels.example_caption(network))
            _planes(sheet, planes, network.sel(stage="layer 1"), architecture)
        _variance(sheet, bottom, select(geometry, architecture), architecture)
    for axes in leftmost(grid[2]):
        panels.set_ylabel(sheet, axes, "share of variance")
    if are_small:
        _thin_out_numbers(grid)
    panels.phase_bar(sheet, [*grid[:2].flat], [*grid[2]])


def _thin_out_numbers(grid: np.ndarray) -> None:
    """Leave out the planes' numbers, whose unit is arbitrary, and give the bars one scale."""
    for axes in grid[:2].flat:
        axes.set(xticks=[], yticks=[])
    top = max(axes.get_ylim()[1] for axes in grid[2])
    for axes in grid[2]:
        axes.set_ylim(0, top)
        axes.tick_params(labelleft=axes in leftmost(grid))


def _planes(sheet: Sheet, planes: list[Axes], cluster: xr.Dataset, architecture: str) -> None:
    """Draw an example's cluster in components 1 and 2, and in 3 and 4."""
    frequency = int(cluster.key_frequency)
    turns = cluster_panels.turns_of_sum(int(cluster.modulus), frequency)
    for axes, components in zip(planes, ([1, 2], [3, 4]), strict=True):
        cluster_panels.component_plane(axes, cluster, frequency, components, turns)
    about = panels.describe_example(cluster)
    panels.keep_cloud(sheet, cluster.scores.values, turns, panel="example", **about)
    sheet.keep(
        panel="example", **about, component=cluster.component, share_of_variance=cluster.variance_ratio
    )


def _variance(sheet: Sheet, axes: Axes, networks: xr.Dataset, architecture: str) -> None:
    """Draw the variance in each component: a dot for every cluster, over a bar at their mean."""
    components = networks.component.values
    ratios = (
        networks.variance_ratio.sel(stage="layer 1").transpose("network", "frequency", "component").values
    )
    of_network, of_frequency = np.nonzero(np.isfinite(ratios[..., 0]))
    ratios = ratios[of_network, of_frequency]
    if len(ratios):
        colour, means = panels.colour(architecture), ratios.mean(axis=0)
        axes.bar(components, means, color=colour, alpha=0.35, linewidth=0)
        x = components + np.random.default_rng(0).uniform(-0.25, 0.25, ratios.shape)
        axes.scatter(x, ratios, s=4, color=colour, linewidths=0, rasterized=True, clip_on=False)
        sheet.keep(
            panel="all clusters",
            architecture=architecture,
            seed=networks.seed.values[of_network, None],
            frequency=networks.frequency.values[of_frequency, None],
            component=components,
            share_of_variance=ratios,
            mean_share=means,
        )
    axes.set(xticks=components, xlabel="component", ylim=(0, max(0.65, 1.05 * ratios.max(initial=0))))
    axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
    panels.set_count(sheet, axes, networks)
