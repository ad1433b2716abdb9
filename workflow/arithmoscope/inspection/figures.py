"""The figures of one inspection. Each leaves its sheet blank if the inspection has nothing for it."""

import math

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.image import AxesImage

from arithmoscope.inspection import cluster_panels
from arithmoscope.inspection.parts import cluster_harmonic, cluster_name, is_cyclic, stages
from arithmoscope.inspection.summary import has_shapes
from arithmoscope.instruments.alignment import phase_density
from arithmoscope.report.room import text_height, text_width, width_up_to
from arithmoscope.report.sheet import AXIS_LABELS, Sheet, leftmost
from arithmoscope.report.style import CONTROL, nothing_to_show, nth_colour

MOST_TICKS = 30
BESIDE = 1.3  # inches, for the labels and the colour bar beside the clusters' panels
WIDE = 5.5  # inches, under which a figure takes its arrangement for one column


def logit_harmonics(inspection: xr.Dataset, sheet: Sheet) -> None:
    if "logit_similarity" not in inspection:
        return
    width = width_up_to(7, sheet)
    axes = sheet.axes((width, 2.4 if sheet.fits(WIDE) else 2))
    numbers, names = inspection.frequency.values, inspection.harmonic.values
    similarity, is_key = inspection.logit_similarity.values, inspection.is_key.values
    axes.bar(numbers, similarity, color=np.where(is_key, nth_colour(0), CONTROL), linewidth=0)
    sheet.keep(harmonic=names, similarity=similarity, is_key=is_key)
    bar = 0.9 * (width - 0.6) / len(numbers)
    if len(numbers) <= MOST_TICKS and text_width(names) < bar:
        axes.set_xticks(numbers, names)
    elif 0 < is_key.sum() <= MOST_TICKS:
        named = _apart(np.flatnonzero(is_key), 0.65 * text_height(names) / bar)
        axes.set_xticks(numbers[named], names[named], rotation=90)
    axes.set(
        xlabel="frequency" if is_cyclic(inspection) else "representation", ylabel="similarity to the logits"
    )


def cosets(inspection: xr.Dataset, sheet: Sheet) -> None:
    if "coset_concentration" not in inspection:
        return
    axes = sheet.axes((5, 3))
    purity = inspection.neuron_purity
    for variable, colour, label in (
        ("shuffled", CONTROL, "elements shuffled"),
        ("coset", nth_colour(0), "neurons"),
    ):
        values = inspection[f"{variable}_concentration"].mean("operand")
        axes.plot(purity, values, "o", color=colour, markersize=3, alpha=0.6, label=label, clip_on=False)
        sheet.keep(series=label, purity=purity, coset_concentration=values)
    axes.set(
        xlabel=sheet.wrap("share of the power in one representation"),
        ylabel="coset concentration",
        xlim=(0, 1),
        ylim=(0, None),
    )
    axes.legend()


def cluster_pca(inspection: xr.Dataset, sheet: Sheet) -> None:
    if "neurons" not in inspection or not inspection.neurons.count():
        return
    cells, is_tight = _by_cluster(inspection, sheet, rows=2), _is_tight(inspection, sheet)
    for column, cluster in cells:
        frequency, scores = int(cluster.frequency), cluster.scores.values
        if is_cyclic(inspection):
            turns = cluster_panels.turns_of_sum(math.isqrt(len(scores)), frequency)
        else:
            turns = inspection.answer.values / int(inspection.modulus)
        for axes, plane in zip(column, ([1, 2], [3, 4]), strict=True):
            cluster_panels.component_plane(axes, cluster, frequency, plane, turns)
            if is_tight:
                axes.set(xticks=[], yticks=[])
        components = [1, 2, 3, 4]
        points = {f"PC_{k}": scores[:, k - 1] for k in components}
        sheet.keep(**_about(cluster), point=np.arange(len(scores)), colour_in_turns=turns, **points)
        shares = cluster.variance_ratio.sel(component=components)
        sheet.keep(**_about(cluster), component=components, share_of_variance=shares)
    label = "phase of the answer c, f·c mod n" if is_cyclic(inspection) else "the answer, by its number"
    canvas, location = cells[0][0][0].figure, "bottom" if is_tight else "right"
    cluster_panels.phase_bar(canvas, canvas.axes, label, fraction=0.05, location=location)


def persistence_diagrams(inspection: xr.Dataset, sheet: Sheet) -> None:
    if not has_shapes(inspection):
        return
    cells = _by_cluster(inspection, sheet, rows=1)
    for (axes,), cluster in cells:
        if not cluster.manifold.item():
            nothing_to_show(axes, "not a frequency")
            continue
        cluster_panels.persistence_diagram(axes, cluster)
        axes.set(xlabel="birth", ylabel="death" if leftmost([axes]) else "")
        if _is_tight(inspection, sheet):
            axes.set_aspect("auto")  # a square's margins are misjudged where room is this tight
        _keep_bars(cluster, sheet)
    legends = [axes.get_legend_handles_labels() for (axes,), _ in cells]
    sheet.legend(*max(legends, key=lambda legend: len(legend[0])))


def phase_alignment(inspection: xr.Dataset, sheet: Sheet) -> None:
    if "phase" not in inspection or not has_shapes(inspection):
        return
    if sheet.fits(WIDE):
        canvas = sheet.canvas((9, 2.9))
        *squares, profile = canvas.subplots(1, 3)
    else:
        canvas = sheet.canvas((3.25, 3.5), narrowest=2.6)
        above, below = canvas.subfigures(2, height_ratios=(3, 2), squeeze=False).flat
        squares, profile = [*above.subplots(1, 2)], below.subplots()
    images = [
        _phase_square(axes, inspection, estimator, sheet)
        for axes, estimator in zip(squares, inspection.estimator.values, strict=True)
    ]
    if image := images[-1]:
        location = "right" if sheet.fits(WIDE) else "bottom"
        squares[-1].figure.colorbar(
            image, ax=squares, label="share of neurons", shrink=0.8, extend="both", location=location
        )
    known = inspection.activation_profile.dropna("distance")
    profile.axhline(1, color=CONTROL, linestyle="--", linewidth=0.8)
    profile.plot(known.distance, known, color=nth_colour(0))
    sheet.keep(panel="summed activation", torus_distance=known.distance, activation_over_mean=known)
    profile.set(
        title="summed activation", xlabel="torus distance", ylabel="activation / mean", ylim=(0, None)
    )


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


def _apart(places: np.ndarray, gap: float) -> list[int]:
    """Thin rising places out, until each is at least `gap` after the one before."""
    kept: list[int] = []
    for place in places:
        if not kept or place - kept[-1] >= gap:
            kept.append(place)
    return kept


def _phase_square(axes: Axes, inspection: xr.Dataset, estimator: str, sheet: Sheet) -> AxesImage | None:
    """Draw the share of the neurons at each pair of phases, if any neuron is in a cluster."""
    positions = inspection.attrs.get("group_order", int(inspection.modulus))
    density = phase_density(inspection[["phase"]].assign(modulus=positions).expand_dims("network"), estimator)
    if density is None:
        nothing_to_show(axes, cluster_panels.NO_CLUSTER)
        return None
    title = f"by {estimator.replace('_', ' ')}"
    image = axes.imshow(np.ma.masked_equal(density.T, 0), origin="lower", norm=LogNorm(1e-4, 1e-1))
    in_a, in_b = np.nonzero(density)
    sheet.keep(panel=title, phase_in_a=in_a, phase_in_b=in_b, share_of_neurons=density[in_a, in_b])
    axes.set(title=title, xlabel="phase in a", ylabel="phase in b")
    axes.spines[:].set_visible(True)
    return image


def _by_cluster(inspection: xr.Dataset, sheet: Sheet, rows: int) -> list[tuple[np.ndarray, xr.Dataset]]:
    """Give a column of `rows` panels for each drawn cluster. Each stage begins a band of them."""
    by_stage = [_drawn_clusters(stage) for stage in stages(inspection)]
    across = sheet.columns(max(map(len, by_stage)), narrowest=0.95)
    bands = [
        clusters[start : start + across] for clusters in by_stage for start in range(0, len(clusters), across)
    ]
    width = width_up_to(max(2.4 * across + BESIDE, 4), sheet)
    side = min(2.1, (width - (AXIS_LABELS if _is_tight(inspection, sheet) else BESIDE)) / across)
    band_height = max(rows * side + 0.2, 1.45)
    canvas = sheet.canvas((width, len(bands) * band_height + AXIS_LABELS), narrowest=1.5)
    grid = canvas.subplots(rows * len(bands), across, squeeze=False).reshape(len(bands), rows, across)
    cells = []
    for clusters, band in zip(bands, grid, strict=True):
        for axes in band[:, len(clusters) :].flat:
            axes.set_axis_off()
        for cluster, column in zip(clusters, band.T, strict=False):
            column[0].set_title(sheet.wrap(_title(cluster), side + 0.1))
            cells.append((column, cluster))
    return cells


def _is_tight(inspection: xr.Dataset, sheet: Sheet) -> bool:
    """Tell whether the sheet is too narrow for a stage's clusters to lie in one row with their ticks."""
    most = int((inspection.drawn_frequency > 0).sum("drawn").max())
    return not sheet.fits(BESIDE + 1.35 * most)


def _drawn_clusters(stage: xr.Dataset) -> list[xr.Dataset]:
    frequencies = enumerate(map(int, stage.drawn_frequency.values))
    return [stage.isel(drawn=index).sel(frequency=f) for index, f in frequencies if f]


def _keep_bars(cluster: xr.Dataset, sheet: Sheet) -> None:
    about = _about(cluster) | {"shape": cluster.manifold.item()}
    band = cluster.long_bar.sel(degree=1)
    for degree, (bars, betti) in enumerate(zip(cluster.bars.values, cluster.betti.values, strict=True)):
        birth, death = bars[~np.isnan(bars[:, 0])].T
        sheet.keep(**about, degree=degree, betti_number=betti, grey_band=band, birth=birth, death=death)


def _about(cluster: xr.Dataset) -> dict[str, str]:
    """Give the columns that say which cluster a row is of."""
    form = cluster_name(cluster) if cluster.manifold.item() else ""
    return {"stage": cluster.stage.item(), "harmonic": cluster_harmonic(cluster), "form": form}


def _title(cluster: xr.Dataset) -> str:
    prefix = "f = " if is_cyclic(cluster) else ""
    title = f"{cluster.stage.item()}, {prefix}{cluster_harmonic(cluster)}"
    return f"{title}: {cluster_name(cluster)}" if cluster.manifold.item() else title
