"""Figure 4 of Manifolds, from trained networks: one frequency from the embedding to the logits."""

import matplotlib.pyplot as plt
import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from arithmoscope.inspection import cluster_panels
from arithmoscope.report.style import nothing_to_show
from arithmoscope.studies.manifolds.figures import panels
from arithmoscope.studies.manifolds.names import NAMES
from arithmoscope.studies.manifolds.selection import DEEP, select, stage_names, user_model_names

TITLE = "Figure 4. From the torus to the circle"
CAPTION = (
    "Read each row from left to right: the paper expects a filled shape to open into a ring of answers. One "
    "frequency of the first seed, at depth 1 and at the greatest depth trained. The embedding is shown in "
    "that frequency's plane, coloured by the phase of its token; the two operands' circles make the torus. "
    "Each later panel holds all pairs in the cluster's first two principal components, whose share of the "
    "variance is the percentage: a torus shows only half. Each has its own scale. R² is the share of the "
    "stage's variance that Appendix H's map to the circle explains after a linear fit, and the black curve "
    "is that fit, drawn where R² is at least 0.1."
)


def draw(examples: xr.Dataset) -> Figure:
    depths = sorted({1, int(select(examples, None, DEEP).depth.values.max(initial=1))})
    blocks = [(f"Depth {depth}", depth, [*NAMES]) for depth in depths]
    user_models = user_model_names(examples)
    if user_models:
        deepest = max(int(select(examples, name).hidden_layers[0]) for name in user_models)
        blocks.append(("Yours", deepest, user_models))
    widths = [depth + 2 for _, depth, _ in blocks]
    rows = max(len(NAMES), len(user_models))
    figure = plt.figure(figsize=(1.45 * sum(widths) + 1.6, 1.6 * rows + 0.5))
    parts = figure.subfigures(1, len(blocks) + 1, squeeze=False, width_ratios=[*widths, 0.7])[0]
    for part, (title, depth, architectures) in zip(parts, blocks, strict=False):
        part.suptitle(title, fontweight="bold")
        stages = ["embedding", *stage_names(depth)]
        grid, spare = np.split(part.subplots(rows, len(stages)), [len(architectures)])
        for axes in spare.flat:
            axes.set_axis_off()
        for row, architecture in zip(grid, architectures, strict=True):
            network = panels.example_network(examples, architecture, depth)
            for axes, stage in zip(row, stages, strict=True):
                _stage(axes, network, stage)
            if not row[0].axison:  # an empty panel keeps the row's name
                row[0].set_axis_on()
                row[0].set(xticks=[], yticks=[], frame_on=False)
            row[0].set_ylabel(f"{panels.display_name(architecture)}\nPC 2", color=panels.colour(architecture))
        for top, bottom, stage in zip(grid[0], grid[-1], stages, strict=True):
            top.set_title(f"{stage}\n{top.get_title()}", fontsize="medium")
            bottom.set_xlabel("PC 1" if bottom.has_data() else "")
    host = parts[-1].subplots()
    host.set_axis_off()
    cluster_panels.phase_bar(figure, [host], fraction=0.8)
    return figure


def _stage(axes: Axes, network: xr.Dataset | None, stage: str) -> None:
    """Draw one stage of an example network, or say why there is nothing to draw."""
    if network is not None and network.recorded and stage in ("embedding", "logits"):
        nothing_to_show(axes, panels.NO_WEIGHTS)
        axes.set_title(panels.example_caption(network) if stage == "embedding" else "", fontsize="medium")
        return
    if network is not None and stage not in ("embedding", *stage_names(int(network.hidden_layers))):
        nothing_to_show(axes, "no such layer")
        return
    if network is None or (stage != "embedding" and network.circle_r2.sel(stage=stage).isnull()):
        nothing_to_show(axes, cluster_panels.NO_CLUSTER)
        return
    n, f = int(network.modulus), int(network.key_frequency)
    if stage == "embedding":
        cluster_panels.scatter_plane(axes, network.embedding.values, f * np.arange(n) % n / n, size=1.5)
        title = panels.example_caption(network)
    else:
        cluster = network.sel(stage=stage)
        cluster_panels.scatter_plane(
            axes, cluster.scores.values[:, :2], cluster_panels.turns_of_sum(n, f), size=1.5
        )
        title = f"{float(cluster.variance_ratio[:2].sum()):.0%}, R² {float(cluster.circle_r2):.2f}"
        if cluster.circle_r2 >= 0.1:
            angle = np.linspace(0, 2 * np.pi, 100)
            x, y = cluster.circle_image.values.T @ [np.cos(angle), np.sin(angle)]
            axes.plot(x, y, color="black", linewidth=1)
    axes.set(xticks=[], yticks=[])
    axes.set_title(title, fontsize="medium")
