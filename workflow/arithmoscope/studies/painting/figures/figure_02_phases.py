"""Figure 2, from what each phase really changed."""

import xarray as xr
from matplotlib.axes import Axes

from arithmoscope.report.sheet import Sheet
from arithmoscope.report.style import CONTROL, nothing_to_show
from arithmoscope.studies.painting import published
from arithmoscope.studies.painting.figures.blocks import arrow, box, part_colour
from arithmoscope.studies.painting.figures.drawing import add_heading, first, name_of
from arithmoscope.studies.painting.selection import select_painters

TITLE = "Figure 2. Training in three phases"
CAPTION = (
    "The phased painter learns one part at a time, so each phase should colour only the parts that it "
    "trains. A block is coloured if the phase changed any of its parameters, and grey and dashed if it "
    "changed none. The counts come from comparing the checkpoints bit by bit. The trunk's heads are the "
    "classifiers of the answer's slots and of its remainders. No gradient passes back through an arrow "
    "marked stop_gradient. Below each phase are the terms of the loss that it trains on, and its accuracy "
    "on test handwriting."
)

BLOCKS = {
    "encoder": ("encoder", (1.1, 4.4)),
    "symbol_head": ("symbol head", (3.5, 4.4)),
    "trunk": ("Yat trunk", (1.1, 3.1)),
    "trunk_heads": ("trunk's heads", (3.5, 3.1)),
    "decoder": ("decoder", (1.1, 1.8)),
}
PHASES = {
    "phase_1": ("symbol block", "symbols read"),
    "phase_2": ("slot and modular blocks", "all three slots right"),
    "phase_3": ("pixel block", "painted answers right"),
}
STOP_GRADIENT_HEIGHT = {"phase_2": 3.75, "phase_3": 2.45}


def draw(performance: xr.Dataset, sheet: Sheet) -> None:
    phased = select_painters(performance, "phased")
    if not phased.sizes["network"]:
        nothing_to_show(sheet.axes((6, 1)), "This run has no phased painter.")
        return
    painter = first(phased)
    panels = sheet.panels(len(PHASES), (2.9, 2.6), narrowest=2.1)
    for axes, stage in zip(panels, PHASES, strict=True):
        _phase(sheet, axes, painter.sel(stage=stage))
    add_heading(sheet, panels[0].figure, name_of(painter))


def _phase(sheet: Sheet, axes: Axes, phase: xr.Dataset) -> None:
    stage = phase["stage"].item()
    for part, (name, centre) in BLOCKS.items():
        moved = int(phase["moved"].sel(part=part))
        colour = part_colour(part) if moved else CONTROL
        box(axes, centre, (2, 0.85), f"{name}\n{moved:,} changed", colour, dashed=not moved)
        sheet.keep(stage=stage, part=name, parameters_changed=moved)
    for height in (4.4, 3.1):
        arrow(axes, (2.1, height), (2.5, height))
        arrow(axes, (1.1, height - 0.425), (1.1, height - 0.875))
    if stage in STOP_GRADIENT_HEIGHT:
        cut = STOP_GRADIENT_HEIGHT[stage]
        axes.text(1.25, cut, "stop_gradient", va="center", fontsize="x-small", family="DejaVu Sans Mono")
    loss, scored = PHASES[stage]
    measure, paper = published.PHASE_ENDS[stage]
    accuracy = phase["accuracy"].sel(measure=measure).item()
    summary = f"loss: {loss}\n{scored}: {accuracy:.2f}%\n(paper: {paper}%)"
    axes.text(2.3, 1.15, summary, ha="center", va="top", fontsize="small")
    steps = int(phase["history"].sel(curve="step").max())
    sheet.keep(stage=stage, steps=steps, loss=loss, measure=scored, accuracy=accuracy, paper_accuracy=paper)
    axes.set(xlim=(0, 4.6), ylim=(0.1, 4.9), title=f"Phase {stage[-1]}: {steps:,} steps")
    axes.set_axis_off()
