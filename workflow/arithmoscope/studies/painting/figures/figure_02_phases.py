"""Figure 2, from what each phase really changed."""

import matplotlib.pyplot as plt
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from arithmoscope.report.style import CONTROL, nothing_to_show
from arithmoscope.studies.painting import published
from arithmoscope.studies.painting.figures.blocks import PART_COLOUR, arrow, box
from arithmoscope.studies.painting.figures.drawing import first, name_of
from arithmoscope.studies.painting.selection import select_painters

TITLE = "Figure 2. Training in three phases"
CAPTION = (
    "Each phase should colour only the parts that it trains. A block is coloured if the phase changed any "
    "bit of its parameters, and grey and dashed if it changed none: the figure compares the checkpoints, and "
    "does not take the freezing on trust. Below each phase are its loss and its accuracy on test "
    "handwriting."
)

BLOCKS = {
    "encoder": ("encoder", (1.1, 4.4)),
    "symbol_head": ("symbol head", (3.5, 4.4)),
    "trunk": ("Yat trunk", (1.1, 3.1)),
    "trunk_heads": ("slot, modular heads", (3.5, 3.1)),
    "decoder": ("decoder", (1.1, 1.8)),
}
PHASES = {
    "phase_1": ("symbol block", "symbols read"),
    "phase_2": ("slot and modular blocks", "all three slots right"),
    "phase_3": ("pixel block", "OCR"),
}
STOP_GRADIENT_HEIGHT = {"phase_2": 3.75, "phase_3": 2.45}


def draw(performance: xr.Dataset) -> Figure:
    phased = select_painters(performance, "phased")
    figure, panels = plt.subplots(1, len(PHASES), figsize=(9.5, 4))
    for axes, stage in zip(panels, PHASES, strict=True):
        if phased.sizes["network"]:
            _phase(axes, first(phased).sel(stage=stage))
            figure.suptitle(name_of(first(phased)))
        else:
            nothing_to_show(axes, "This run has no phased painter.")
    return figure


def _phase(axes: Axes, phase: xr.Dataset) -> None:
    stage = phase["stage"].item()
    for part, (name, centre) in BLOCKS.items():
        moved = int(phase["moved"].sel(part=part))
        colour = PART_COLOUR[part] if moved else CONTROL
        box(axes, centre, (2, 0.85), f"{name}\n{moved:,} changed", colour, dashed=not moved)
    for height in (4.4, 3.1):
        arrow(axes, (2.1, height), (2.5, height))
        arrow(axes, (1.1, height - 0.425), (1.1, height - 0.875))
    if stage in STOP_GRADIENT_HEIGHT:
        cut = STOP_GRADIENT_HEIGHT[stage]
        axes.text(1.25, cut, "stop_gradient", va="center", fontsize="x-small", family="DejaVu Sans Mono")
    loss, scored = PHASES[stage]
    measure, paper = published.PHASE_ENDS[stage]
    accuracy = phase["accuracy"].sel(measure=measure).item()
    axes.text(
        2.3,
        0.7,
        f"loss: {loss}\n{scored}: {accuracy:.2f}% (paper: {paper}%)",
        ha="center",
        va="center",
        fontsize="small",
    )
    steps = int(phase["history"].sel(curve="step").max())
    axes.set(xlim=(0, 4.6), ylim=(0.2, 5), aspect="equal", title=f"Phase {stage[-1]}: {steps:,} steps")
    axes.set_axis_off()
