"""Figure 1, from a trained painter's own sizes and one of its answers."""

import matplotlib.pyplot as plt
import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from arithmoscope.painting.data.task import SLOTS
from arithmoscope.report.style import nothing_to_show
from arithmoscope.studies.painting.figures.blocks import PART_COLOUR, arrow, box
from arithmoscope.studies.painting.figures.drawing import first, name_of
from arithmoscope.studies.painting.selection import headline_painters

TITLE = "Figure 1. Architecture"
CAPTION = (
    "Follow one sum from its three pictures, on the left, to the painted answer. Three images share one "
    "encoder. Their embeddings are joined and pass through the Yat trunk, whose output t the decoder paints "
    "as [sign | tens | units]. Dashed heads are used only in training. The sizes, the inputs and the "
    "painting are those of a trained network."
)


def draw(performance: xr.Dataset) -> Figure:
    figure, axes = plt.subplots(figsize=(9, 3.7))
    painters = [*headline_painters(performance).values()]
    if not painters:
        nothing_to_show(axes, "This run has no joint or phased painter.")
        return figure
    painter = first(painters[-1])
    _example(axes, painter)
    embedding, units, depth = (int(painter[name]) for name in ("embedding", "units", "depth"))
    widths = " → ".join(map(str, [3 * embedding, *[units] * depth]))
    blocks = {
        "encoder": ((2.7, 3.1), (1.9, 3.2), "shared encoder\n4 convolutions,\nmean, linear"),
        "trunk": (
            (6.7, 3.1),
            (2.3, 1.7),
            f"Yat trunk, {widths}\n" r"$\alpha\,\dfrac{(x \cdot W + b)^2}{\Vert x - W\Vert^2 + \varepsilon}$",
        ),
        "decoder": ((9.5, 3.1), (1.9, 1.7), "decoder\nlinear map,\n2 upsamplings"),
        "symbol_head": ((2.7, 0.55), (2.4, 0.9), "symbol head, 14-way"),
        "trunk_heads": ((8.2, 0.55), (4.6, 0.9), "heads: mod 2, 5, 11, sign; slots sign, tens, units"),
    }
    for part, (centre, size, text) in blocks.items():
        count = int(painter["parameters"].sel(part=part))
        box(axes, centre, size, f"{text}\n{count:,} parameters", PART_COLOUR[part], dashed="head" in part)
    box(axes, (4.7, 3.1), (0.5, 3.2), "", "0.5")
    axes.text(4.7, 3.1, f"join: 3 × {embedding}", rotation=90, ha="center", va="center", fontsize="small")
    for height, name in ((4.2, "$e_a$"), (3.1, "$e_{op}$"), (2.0, "$e_b$")):
        arrow(axes, (1.15, height), (1.75, height))
        arrow(axes, (3.65, height), (4.45, height))
        axes.text(4.05, height + 0.12, name, ha="center")
    for start, end in ((4.95, 5.55), (7.85, 8.55), (10.45, 10.95)):
        arrow(axes, (start, 3.1), (end, 3.1))
    axes.text(8.2, 3.22, "$t$", ha="center")
    arrow(axes, (2.7, 1.5), (2.7, 1.0), PART_COLOUR["symbol_head"])
    arrow(axes, (8.2, 3.1), (8.2, 1.0), PART_COLOUR["trunk_heads"])
    title = f"{name_of(painter)}: {int(painter['parameters'].sum()):,} parameters"
    axes.set(xlim=(0, 13.6), ylim=(0, 4.8), aspect="equal", title=title)
    axes.set_axis_off()
    return figure


def _example(axes: Axes, painter: xr.Dataset) -> None:
    """Draw the right answer with the largest result, which fills the most slots."""
    right = (painter["answer"] == painter["result"]).values
    example = painter.isel(example=int(np.where(right, painter["result"], -99).argmax()))
    for image, height, name in zip(
        np.hsplit(example["inputs"].values, 3), (4.2, 3.1, 2.0), ("a", "op", "b"), strict=True
    ):
        axes.imshow(image, cmap="gray", vmin=0, vmax=255, extent=(0.3, 1.15, height - 0.425, height + 0.425))
        axes.text(0.2, height, name, ha="right", va="center", style="italic")
    axes.imshow(example["painted"], cmap="gray", vmin=0, vmax=1, extent=(10.95, 13.5, 2.675, 3.525))
    for index, slot in enumerate(SLOTS):
        axes.text(11.375 + 0.85 * index, 2.55, slot, ha="center", va="top", fontsize="small")
