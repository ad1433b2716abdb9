"""Whether the architectures make their discs and tori on other operations than addition."""

from collections.abc import Iterator
from dataclasses import replace

import xarray as xr

from arithmoscope.claims.claim import Finding, claim, control, reference
from arithmoscope.claims.criterion import above
from arithmoscope.claims.intervals import PERCENT, PERCENT_OF_FEW
from arithmoscope.report.sheet import Sheet, leftmost
from arithmoscope.report.style import nth_colour
from arithmoscope.studies.experiments.answers.common import Panel, arm, finding
from arithmoscope.studies.experiments.small_networks import TASKS
from arithmoscope.studies.manifolds.names import NAMES

TITLE = "Discs and tori beyond addition"
CAPTION = (
    "The law predicts tori in MLP-Concat, and discs in the other three. Top: the share of the first layer's "
    "power in clusters of each form. Bottom: test accuracy. Dots are seeds, and bars 95% intervals."
)
LEARNED = 90  # the mean test accuracy below which a form says nothing about the task


def _tasks(form_shares: xr.Dataset) -> list[str]:
    """The tasks of which the dataset has an arm."""
    return [task for task in TASKS if any(name.startswith(task) for name in form_shares["arm"].values)]


@claim("E8.law", "MLP-Concat makes tori, and the other three make discs", evidence="beyond_addition")
def law(form_shares: xr.Dataset) -> Iterator[Finding]:
    for task in _tasks(form_shares):
        for name in NAMES:
            networks = arm(form_shares, f"{task}_{name}")
            form = "torus" if name == "mlp_concat" else "disc"
            share = 100 * networks["form_share"]
            result = finding(
                networks,
                f"{task}.{name}",
                f"the first layer's power in clusters that are a {form} (%)",
                share.sel(form=form),
                above(50),
                control(
                    "untrained network", 100 * networks["untrained_form_share"].sel(form=form), PERCENT_OF_FEW
                ),
                *(
                    reference(f"{other} (%)", share.sel(form=other), within=PERCENT_OF_FEW)
                    for other in share["form"].values
                    if other != form
                ),
                reference("test accuracy (%)", networks["accuracy"], within=PERCENT),
                within=PERCENT_OF_FEW,
            )
            if networks.sizes["seed"] and networks["accuracy"].mean() < LEARNED:
                result = replace(result, unsettled="The networks did not learn the task.")
            yield result


def draw(form_shares: xr.Dataset, sheet: Sheet) -> None:
    tasks = _tasks(form_shares)
    size = (3.2, 2.1 if sheet.fits(2.4 * len(tasks) + 1) else 1.15)
    grid = sheet.grid(2, len(tasks), size, narrowest=2.4, sharex="col", sharey="row", height_ratios=(5, 2))
    for task, (top, bottom) in zip(tasks, grid.T, strict=True):
        forms = Panel(sheet, top, "first layer's power (%)", task)
        accuracy = Panel(sheet, bottom, "accuracy (%)", task)
        groups = {shown: arm(form_shares, f"{task}_{name}") for name, shown in NAMES.items()}
        for at, form in enumerate(form_shares["form"].values):
            shares = {
                shown: 100 * networks["form_share"].sel(form=form) for shown, networks in groups.items()
            }
            forms.dots(shares, nth_colour(at), 0.2 * at - 0.3, form, PERCENT_OF_FEW)
        forms.criterion(50)
        accuracy.dots(
            {shown: networks["accuracy"] for shown, networks in groups.items()}, "0.2", within=PERCENT
        )
        top.set(title=f"{task}: {TASKS[task]}", ylim=(-3, 103))
        bottom.set_ylim(-3, 103)
        if top in leftmost(grid):
            forms.label()
            accuracy.label()
    sheet.legend(*grid[0, 0].get_legend_handles_labels())
