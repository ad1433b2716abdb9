"""Figure 4 of Manifolds, from trained networks: one frequency from the embedding to the logits."""

from typing import Any, NamedTuple

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from arithmoscope.inspection import cluster_panels
from arithmoscope.report.sheet import Canvas, Sheet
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
PANEL = 1.45  # inches that a panel would like to be wide
NARROWEST = 0.55  # and that it needs
NARROWEST_BESIDE = 0.72  # and that it needs for blocks to lie side by side
ROW_NAMES = 0.4  # inches that the names of a block's rows take
HEADINGS, BAR = 0.45, 0.65  # inches of height for a block's headings, and for the colour bar under them all


class Block(NamedTuple):
    """Some architectures at one depth, with a row of stages for each."""

    title: str
    depth: int
    architectures: list[str]

    @property
    def stages(self) -> list[str]:
        return ["embedding", *stage_names(self.depth)]


def draw(examples: xr.Dataset, sheet: Sheet) -> None:
    blocks = _blocks(examples)
    panels_across = sum(len(block.stages) for block in blocks)
    if sheet.fits(max(5, NARROWEST_BESIDE * panels_across + ROW_NAMES * len(blocks))):
        _side_by_side(sheet, examples, blocks)
    else:
        _stacked(sheet, examples, blocks)


def _blocks(examples: xr.Dataset) -> list[Block]:
    depths = sorted({1, int(select(examples, None, DEEP).depth.values.max(initial=1))})
    blocks = [Block(f"Depth {depth}", depth, [*NAMES]) for depth in depths]
    if user_models := user_model_names(examples):
        deepest = max(int(select(examples, name).hidden_layers[0]) for name in user_models)
        blocks.append(Block("Yours", deepest, user_models))
    return blocks


def _side_by_side(sheet: Sheet, examples: xr.Dataset, blocks: list[Block]) -> None:
    widths = [PANEL * len(block.stages) + ROW_NAMES for block in blocks]
    rows = max(len(block.architectures) for block in blocks)
    canvas = sheet.canvas((sum(widths) + 1, 1.6 * rows + 0.5))
    if panels.is_narrowed(sheet):
        canvas, key = canvas.subfigures(2, squeeze=False, height_ratios=(rows, BAR)).flat
    else:
        canvas, key = canvas.subfigures(1, 2, squeeze=False, width_ratios=(sum(widths), 1)).flat
    parts = canvas.subfigures(1, len(blocks), squeeze=False, width_ratios=widths)
    for part, block in zip(parts.flat, blocks, strict=True):
        _block(sheet, part, examples, block, rows)
    _phase_bar(key)


def _stacked(sheet: Sheet, examples: xr.Dataset, blocks: list[Block]) -> None:
    assert sheet.width is not None
    sides = [min(0.65, (sheet.width - ROW_NAMES) / len(block.stages)) for block in blocks]
    heights = [
        len(block.architectures) * (side + 0.3) + HEADINGS for block, side in zip(blocks, sides, strict=True)
    ]
    needed = NARROWEST * max(len(block.stages) for block in blocks) + ROW_NAMES
    canvas = sheet.canvas((sheet.width, sum(heights) + BAR), needed)
    *parts, key = canvas.subfigures(len(blocks) + 1, squeeze=False, height_ratios=[*heights, BAR]).flat
    for part, block in zip(parts, blocks, strict=True):
        _block(sheet, part, examples, block, len(block.architectures))
    _phase_bar(key)


def _phase_bar(key: Canvas) -> None:
    """Give a strip of the figure to the colour bar."""
    host = key.subplots()
    host.set_axis_off()
    location = "bottom" if key.bbox.width > key.bbox.height else "right"
    cluster_panels.phase_bar(key, [host], fraction=0.8, location=location)


def _block(sheet: Sheet, part: Canvas, examples: xr.Dataset, block: Block, rows: int) -> None:
    """Draw a block in a part of the figure that has room for so many rows."""
    part.suptitle(block.title, fontweight="bold")
    inches = (part.bbox.width / part.dpi - ROW_NAMES) / len(block.stages)
    grid, spare = np.split(part.subplots(rows, len(block.stages), squeeze=False), [len(block.architectures)])
    for axes in spare.flat:
        axes.set_axis_off()
    for row, architecture in zip(grid, block.architectures, strict=True):
        network = panels.example_network(examples, architecture, block.depth)
        for axes, stage in zip(row, block.stages, strict=True):
            if reason := _why_empty(network, stage):
                nothing_to_show(axes, sheet.wrap(reason, inches))
            elif network is not None:
                _stage(sheet, axes, network, stage)
            caption = panels.wrap_caption(sheet, _caption(network, stage), inches)
            heading = f"{stage}\n" if axes in grid[0] else ""
            axes.set_title(heading + caption, fontsize="medium" if inches > 1 else "small")
        if not row[0].axison:  # an empty panel keeps the row's name
            row[0].set_axis_on()
            row[0].set(xticks=[], yticks=[], frame_on=False)
        name = panels.display_name(architecture, inches)
        row[0].set_ylabel(f"{name}\nPC 2", color=panels.colour(architecture))
    for bottom in grid[-1]:
        bottom.set_xlabel("PC 1" if bottom.has_data() else "")


def _why_empty(network: xr.Dataset | None, stage: str) -> str:
    """Say why a stage of an example has nothing to draw, if it has not."""
    if network is None:
        return cluster_panels.NO_CLUSTER
    if network.recorded and stage in ("embedding", "logits"):
        return panels.NO_WEIGHTS
    if stage == "embedding":
        return ""
    if stage not in stage_names(int(network.hidden_layers)):
        return "no such layer"
    return cluster_panels.NO_CLUSTER if network.circle_r2.sel(stage=stage).isnull() else ""


def _caption(network: xr.Dataset | None, stage: str) -> str:
    if network is not None and stage == "embedding":
        return panels.example_caption(network)
    if network is None or _why_empty(network, stage):
        return ""
    cluster = network.sel(stage=stage)
    return f"{float(cluster.variance_ratio[:2].sum()):.0%}, R² {float(cluster.circle_r2):.2f}"


def _stage(sheet: Sheet, axes: Axes, network: xr.Dataset, stage: str) -> None:
    """Draw one stage of an example network."""
    n, f = int(network.modulus), int(network.key_frequency)
    about: dict[str, Any] = {
        **panels.describe_example(network),
        "depth": int(network.hidden_layers),
        "stage": stage,
    }
    if stage == "embedding":
        points, tokens = network.embedding.values, np.arange(n)
        turns = f * tokens % n / n
        sheet.keep(
            **about, series="tokens", a=tokens, phase_in_turns=turns, PC_1=points[:, 0], PC_2=points[:, 1]
        )
    else:
        cluster = network.sel(stage=stage)
        points, turns = cluster.scores.values[:, :2], cluster_panels.turns_of_sum(n, f)
        about |= {
            "share_of_variance": float(cluster.variance_ratio[:2].sum()),
            "R²": float(cluster.circle_r2),
        }
        panels.keep_cloud(sheet, points, turns, **about, series="pairs")
        if cluster.circle_r2 >= 0.1:
            angle = np.linspace(0, 2 * np.pi, 100)
            x, y = cluster.circle_image.values.T @ [np.cos(angle), np.sin(angle)]
            axes.plot(x, y, color="black", linewidth=1)
            sheet.keep(**about, series="fitted circle", PC_1=x, PC_2=y)
    cluster_panels.scatter_plane(
        axes, points, turns, size=1.5 * min(1, axes.bbox.width / axes.figure.dpi) ** 2
    )
    axes.set(xticks=[], yticks=[])
