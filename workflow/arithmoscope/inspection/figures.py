"""The figures of one inspection. Each is None if the inspection has nothing for it."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from arithmoscope.inspection import cluster_panels
from arithmoscope.inspection.parts import cluster_harmonic, cluster_name, is_cyclic, stages
from arithmoscope.inspection.summary import has_shapes
from arithmoscope.instruments.alignment import phase_density
from arithmoscope.report.canvas import Canvas, new_axes, new_canvas, whole
from arithmoscope.report.style import CONTROL, PALETTE, nothing_to_show

MOST_TICKS = 30


def logit_harmonics(inspection: xr.Dataset, ax: Axes | None = None) -> Figure | None:
    if "logit_similarity" not in inspection:
        return None
    axes = new_axes(ax, (7, 2.4))
    numbers = inspection.frequency.values
    axes.bar(
        numbers,
        inspection.logit_similarity,
        color=np.where(inspection.is_key, PALETTE[0], CONTROL),
        linewidth=0,
    )
    named = inspection.is_key.values | (len(numbers) <= MOST_TICKS)
    if 0 < named.sum() <= MOST_TICKS:
        rotation = 90 if len(numbers) > MOST_TICKS else 0
        axes.set_xticks(numbers[named], inspection.harmonic.values[named], rotation=rotation)
    axes.set(
        xlabel="frequency" if is_cyclic(inspection) else "representation", ylabel="similarity to the logits"
    )
    return whole(axes)


def cosets(inspection: xr.Dataset, ax: Axes | None = None) -> Figure | None:
    if "coset_concentration" not in inspection:
        return None
    axes = new_axes(ax, (5, 3))
    purity = inspection.neuron_purity
    for variable, colour, label in (
        ("shuffled", CONTROL, "elements shuffled"),
        ("coset", PALETTE[0], "neurons"),
    ):
        values = inspection[f"{variable}_concentration"].mean("operand")
        axes.plot(purity, values, "o", color=colour, markersize=3, alpha=0.6, label=label, clip_on=False)
    axes.set(
        xlabel="share of the power in one representation",
        ylabel="coset concentration",
        xlim=(0, 1),
        ylim=(0, None),
    )
    axes.legend()
    return whole(axes)


def cluster_pca(inspection: xr.Dataset, ax: Axes | None = None) -> Figure | None:
    if "neurons" not in inspection or not inspection.neurons.count():
        return None
    figure, cells = _by_cluster(inspection, 2, ax)
    for (top, bottom), cluster in cells:
        turns = None if is_cyclic(inspection) else inspection.answer.values / int(inspection.modulus)
        for axes, plane in ((top, [1, 2]), (bottom, [3, 4])):
            cluster_panels.component_plane(axes, cluster, int(cluster.frequency), plane, turns)
    label = "phase of the answer c, f·c mod n" if is_cyclic(inspection) else "the answer, by its number"
    cluster_panels.phase_bar(figure, figure.axes, label, fraction=0.05)
    return whole(figure)


def persistence_diagrams(inspection: xr.Dataset, ax: Axes | None = None) -> Figure | None:
    if not has_shapes(inspection):
        return None
    figure, cells = _by_cluster(inspection, 1, ax)
    for (axes,), cluster in cells:
        if not cluster.manifold.item():
            nothing_to_show(axes, "not a frequency")
            continue
        cluster_panels.persistence_diagram(axes, cluster)
        axes.set(xlabel="birth", ylabel="death")
    legends = [axes.get_legend_handles_labels() for (axes,), _ in cells]
    handles, labels = max(legends, key=lambda legend: len(legend[0]))
    figure.legend(handles, labels, loc="outside lower center", ncols=4)
    return whole(figure)


def phase_alignment(inspection: xr.Dataset, ax: Axes | None = None) -> Figure | None:
    if "phase" not in inspection or not has_shapes(inspection):
        return None
    positions = inspection.attrs.get("group_order", int(inspection.modulus))
    figure = new_canvas(ax, (9, 2.9))
    *squares, profile = figure.subplots(1, 3)
    for axes, estimator in zip(squares, inspection.estimator.values, strict=True):
        density = phase_density(
            inspection[["phase"]].assign(modulus=positions).expand_dims("network"), estimator
        )
        if density is None:
            nothing_to_show(axes, cluster_panels.NO_CLUSTER)
            continue
        image = axes.imshow(np.ma.masked_equal(density.T, 0), origin="lower", norm=LogNorm(1e-4, 1e-1))
        axes.set(title=f"by {estimator.replace('_', ' ')}", xlabel="phase in a", ylabel="phase in b")
        axes.spines[:].set_visible(True)
        if axes is squares[-1]:
            figure.colorbar(image, ax=squares, label="share of neurons", shrink=0.8, extend="both")
    known = inspection.activation_profile.dropna("distance")
    profile.axhline(1, color=CONTROL, linestyle="--", linewidth=0.8)
    profile.plot(known.distance, known, color=PALETTE[0])
    profile.set(
        title="summed activation", xlabel="torus distance", ylabel="activation / mean", ylim=(0, None)
    )
    return whole(figure)


FIGURES = {
    logit_harmonics: (
        "Harmonics of the logits",
        "The cosine between the logits and each harmonic of the answer. The squares add up to the share "
        "explained, and the key harmonics, which explain 1% or more, are in blue.",
    ),
    cosets: (
        "Representations and cosets",
        "Each live first-layer neuron under the two accounts of how a network multiplies in a group. To the "
        "right, it lies in one irreducible representation. At the bottom, it is constant on the cosets of a "
        "subgroup. The two need not exclude each other.",
    ),
    cluster_pca: (
        "Principal components",
        "The largest clusters of each stage, in components 1 and 2 and, at the same scale below, 3 and 4. "
        "Each point is a pair (a, b). A disc or a circle lies in the first two; a torus needs all four.",
    ),
    phase_alignment: (
        "Phase alignment",
        "Where the first layer's clustered neurons fire most, in remapped coordinates: aligned phases lie on "
        "the diagonal. Right: their summed activation against the distance from it. Even firing would "
        "follow the grey line.",
    ),
    persistence_diagrams: (
        "Persistence diagrams",
        "The longest bars of each degree, in root-mean-square radii. A loop (H₁) or a void (H₂) counts if it "
        "lies above the grey band.",
    ),
}


def _by_cluster(
    inspection: xr.Dataset, rows: int, ax: Axes | None
) -> tuple[Canvas, list[tuple[np.ndarray, xr.Dataset]]]:
    """A column of `rows` panels for each drawn cluster, with the stages one under another."""
    shown = [stage for stage in stages(inspection) if stage.drawn_frequency.any()]
    columns = int((inspection.drawn_frequency > 0).sum("drawn").max())
    figure = new_canvas(ax, (max(2.4 * columns + 1.3, 4), 2.1 * rows * len(shown) + 0.4))
    grid = figure.subplots(rows * len(shown), columns, squeeze=False).reshape(len(shown), rows, columns)
    cells = []
    for stage, band in zip(shown, grid, strict=True):
        for index, column in enumerate(band.T):
            if f := int(stage.drawn_frequency[index]):
                cluster = stage.isel(drawn=index).sel(frequency=f)
                column[0].set_title(_title(cluster))
                cells.append((column, cluster))
            else:
                for axes in column:
                    axes.set_axis_off()
    return figure, cells


def _title(cluster: xr.Dataset) -> str:
    prefix = "f = " if is_cyclic(cluster) else ""
    title = f"{cluster.stage.item()}, {prefix}{cluster_harmonic(cluster)}"
    return f"{title}: {cluster_name(cluster)}" if cluster.manifold.item() else title
