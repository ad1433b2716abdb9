"""Figure 1, from a trained painter's own sizes and one of its answers."""

from dataclasses import dataclass

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from arithmoscope.painting.data.task import SLOTS
from arithmoscope.report.sheet import Sheet
from arithmoscope.report.style import nothing_to_show
from arithmoscope.studies.painting.figures.blocks import Point, arrow, box, part_colour
from arithmoscope.studies.painting.figures.drawing import first, name_of, wide_or_tall
from arithmoscope.studies.painting.selection import headline_painters

TITLE = "Figure 1. Architecture"
CAPTION = (
    "Follow one sum from its three pictures to the painted answer. One encoder turns each picture into a "
    "vector, its embedding e. The three embeddings are joined and pass through the trunk, whose Yat units "
    "compute the formula shown from their input x and weights W. The decoder paints the trunk's output t in "
    "three slots: the sign, the tens and the units. The dashed heads are classifiers that are used only in "
    "training. The sizes, the pictures and the painting are those of a trained network."
)

PICTURE = 0.85  # the side of an input, and of a slot of the painting
YAT = r"$\alpha\,\dfrac{(x \cdot W + b)²}{\Vert x - W\Vert² + \varepsilon}$"
INPUTS = ("a", "op", "b")
ACROSS_NEEDS = 6.5  # inches


@dataclass(frozen=True)
class Layout:
    """Where everything in the diagram is. A box is a centre and a size, and an arrow a start and an end."""

    size: Point
    inputs: list[Point]
    painting: Point
    boxes: dict[str, tuple[Point, Point]]
    join: tuple[Point, Point]
    arrows: list[tuple[Point, Point]]
    head_arrows: dict[str, tuple[Point, Point]]
    labels: dict[str, Point]


ROWS = (4.2, 3.1, 2.0)
ACROSS = Layout(
    size=(13.6, 4.8),
    inputs=[(0.8, y) for y in ROWS],
    painting=(12.275, 3.1),
    boxes={
        "encoder": ((2.65, 3.1), (2.1, 3.2)),
        "trunk": ((6.575, 3.1), (2.65, 2.0)),
        "decoder": ((9.55, 3.1), (2.2, 2.0)),
        "symbol_head": ((2.65, 0.6), (2.6, 1.1)),
        "trunk_heads": ((8.15, 0.6), (3.4, 1.1)),
    },
    join=((4.65, 3.1), (0.5, 3.2)),
    arrows=[
        *(((start, y), (end, y)) for start, end in ((1.225, 1.6), (3.7, 4.4)) for y in ROWS),
        *(((start, 3.1), (end, 3.1)) for start, end in ((4.9, 5.25), (7.9, 8.45), (10.65, 11))),
    ],
    head_arrows={"symbol_head": ((2.65, 1.5), (2.65, 1.15)), "trunk_heads": ((8.15, 3.1), (8.15, 1.15))},
    labels={
        **{f"${name}$": (0.18, y) for name, y in zip(INPUTS, ROWS, strict=True)},
        **{f"$e_{{{name}}}$": (4.05, y + 0.25) for name, y in zip(INPUTS, ROWS, strict=True)},
        "$t$": (8.15, 3.3),
    },
)
COLUMNS = (0.6, 1.7, 2.8)
DOWN = Layout(
    size=(6.7, 10.3),
    inputs=[(x, 9.35) for x in COLUMNS],
    painting=(1.7, 0.825),
    boxes={
        "encoder": ((1.7, 7.85), (3.3, 1.3)),
        "trunk": ((1.7, 4.675), (3.3, 1.95)),
        "decoder": ((1.7, 2.35), (3.3, 1.3)),
        "symbol_head": ((5.15, 7.85), (3, 1.3)),
        "trunk_heads": ((5.15, 3.4), (3, 1.3)),
    },
    join=((1.7, 6.3), (3.3, 0.5)),
    arrows=[
        *(((x, start), (x, end)) for start, end in ((8.925, 8.5), (7.2, 6.55)) for x in COLUMNS),
        *(((1.7, start), (1.7, end)) for start, end in ((6.05, 5.65), (3.7, 3.0), (1.7, 1.25))),
    ],
    head_arrows={"symbol_head": ((3.35, 7.85), (3.65, 7.85)), "trunk_heads": ((1.7, 3.4), (3.65, 3.4))},
    labels={
        **{f"${name}$": (x, 10) for name, x in zip(INPUTS, COLUMNS, strict=True)},
        **{f"$e_{{{name}}}$": (x + 0.38, 6.9) for name, x in zip(INPUTS, COLUMNS, strict=True)},
        "$t$": (1.5, 3.4),
    },
)


def draw(performance: xr.Dataset, sheet: Sheet) -> None:
    axes = wide_or_tall(sheet, (9, 3.6), 5.2, ACROSS_NEEDS).subplots()
    painters = [*headline_painters(performance).values()]
    if not painters:
        nothing_to_show(axes, "This run has no joint or phased painter.")
        return
    painter = first(painters[-1])
    layout = ACROSS if sheet.fits(ACROSS_NEEDS) else DOWN
    _example(sheet, axes, painter, layout)
    _parts(sheet, axes, painter, layout)
    for start, end in layout.arrows:
        arrow(axes, start, end)
    for head, (start, end) in layout.head_arrows.items():
        arrow(axes, start, end, part_colour(head))
    for label, place in layout.labels.items():
        axes.text(*place, label, ha="center", va="center")
    total = int(painter["parameters"].sum())
    sheet.keep(panel="diagram", part="all", parameters=total)
    axes.set_title(sheet.wrap(f"{name_of(painter)}: {total:,} parameters"))
    axes.set(xlim=(0, layout.size[0]), ylim=(0, layout.size[1]), aspect="equal")
    axes.set_axis_off()


def _parts(sheet: Sheet, axes: Axes, painter: xr.Dataset, layout: Layout) -> None:
    """Draw a box for each part of the painter, with its number of parameters."""
    embedding, units, depth = (int(painter[name]) for name in ("embedding", "units", "depth"))
    widths = " → ".join(map(str, [3 * embedding, *[units] * depth]))
    texts = {
        "encoder": "shared encoder\n4 convolutions,\nmean, linear",
        "trunk": f"Yat trunk\n{widths}\n{YAT}",
        "decoder": "decoder\nlinear map,\n2 upsamplings",
        "symbol_head": "symbol head, 14-way",
        "trunk_heads": "heads: mod 2, 5, 11, sign;\nslots sign, tens, units",
    }
    for part, text in texts.items():
        count = int(painter["parameters"].sel(part=part))
        box(
            axes,
            *layout.boxes[part],
            f"{text}\n{count:,} parameters",
            part_colour(part),
            dashed="head" in part,
        )
        sheet.keep(panel="diagram", part=part, label=text.replace("\n", " "), parameters=count)
    centre, size = layout.join
    label = f"join: 3 × {embedding}"
    box(axes, centre, size, "", "0.5")
    axes.text(*centre, label, rotation=90 if layout is ACROSS else 0, ha="center", va="center", size="small")
    sheet.keep(panel="diagram", part="join", label=label)


def _example(sheet: Sheet, axes: Axes, painter: xr.Dataset, layout: Layout) -> None:
    """Draw the right answer with the largest result, which fills the most slots."""
    right = (painter["answer"] == painter["result"]).values
    example = painter.isel(example=int(np.where(right, painter["result"], -99).argmax()))
    images = np.hsplit(example["inputs"].values, len(INPUTS))
    for image, centre, name in zip(images, layout.inputs, INPUTS, strict=True):
        _picture(axes, image, centre, 255)
        sheet.keep_picture(image, panel=f"input {name}")
    _picture(axes, example["painted"].values, layout.painting, 1)
    sheet.keep_picture(example["painted"], panel="painting")
    x, y = layout.painting
    for index, slot in enumerate(SLOTS):
        axes.text(x + PICTURE * (index - 1), y - 0.55, slot, ha="center", va="top", fontsize="small")


def _picture(axes: Axes, image: np.ndarray, centre: Point, white: float) -> None:
    x, y = centre
    half_height = PICTURE / 2
    half_width = half_height * image.shape[1] / image.shape[0]
    extent = (x - half_width, x + half_width, y - half_height, y + half_height)
    axes.imshow(image, cmap="gray", vmin=0, vmax=white, extent=extent)
