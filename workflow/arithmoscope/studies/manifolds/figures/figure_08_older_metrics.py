"""Figure 8 of Manifolds: the two metrics of Zhong et al."""

import xarray as xr

from arithmoscope.report.sheet import Sheet
from arithmoscope.report.style import CONTROL
from arithmoscope.studies.manifolds.figures import panels
from arithmoscope.studies.manifolds.names import NAMES, PUBLISHED
from arithmoscope.studies.manifolds.selection import select

TITLE = "Figure 8. Gradient symmetricity and distance irrelevance"
CAPTION = (
    "See whether the architectures fall into separate groups, or overlap. Each point is one network with one "
    "hidden layer: the mean and standard deviation of gradient symmetricity over all n³ triples (left and "
    "middle), and of distance irrelevance over the n distances (right). Zhong et al.'s checkpoints appear "
    "where configured, and a cross marks one that gets some pair wrong. Your own models appear at any depth: "
    "on the left given their weights, on the right given their logits."
)
PANELS = {
    "Gradient symmetricity": "gradient_symmetricity",
    "Its corner, enlarged": "gradient_symmetricity",
    "Distance irrelevance": "distance_irrelevance",
}
MARKERS = dict(zip([*NAMES, *PUBLISHED], "osD^P*", strict=True))


def draw(behaviour: xr.Dataset, sheet: Sheet) -> None:
    row = panels.row_or_stack(sheet, (11, 3.8), (1, 1, 1))
    large = 45 if sheet.fits(9) else 22
    others = (behaviour.population == "published") & ~behaviour.architecture.isin(list(PUBLISHED))
    faultless = behaviour.accuracy == 1
    markers = MARKERS | panels.user_model_markers(behaviour)
    styled = []
    for architecture, marker in markers.items():
        networks = select(behaviour, architecture)
        label = panels.display_name(architecture)
        if architecture not in PUBLISHED:
            label += f" ({panels.count_caption(networks)})"
        styled.append((label, networks, panels.colour(architecture), marker))
    styled += [
        ("Zhong's others", behaviour.isel(network=(others & faultless).values), CONTROL, "h"),
        ("Zhong's others, with errors", behaviour.isel(network=(others & ~faultless).values), CONTROL, "X"),
    ]
    for axes, (title, metric) in zip(row, PANELS.items(), strict=True):
        for label, networks, colour, marker in styled:
            if count := networks.sizes["network"]:
                x, y = networks[metric].transpose("statistic", "network").values
                size, alpha = (large, 0.85) if count <= 30 else (10, 0.5)
                axes.scatter(x, y, size, color=colour, marker=marker, alpha=alpha, linewidths=0, label=label)
                sheet.keep(
                    panel=title,
                    series=label,
                    architecture=networks.architecture,
                    seed=networks.seed,
                    mean=x,
                    standard_deviation=y,
                )
        axes.set(title=title, xlabel="mean", ylabel="standard deviation")
    row[1].set(xlim=(0.955, 1.003), ylim=(-0.002, 0.036))
    sheet.legend(*row[0].get_legend_handles_labels())
