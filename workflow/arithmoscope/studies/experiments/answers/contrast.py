"""The paper's proposed cure: a contrastive loss between − and ÷ (Section 7.5)."""

from collections.abc import Iterator

import xarray as xr

from arithmoscope.claims.claim import Finding, claim, control, reference
from arithmoscope.claims.criterion import above, below
from arithmoscope.claims.intervals import CORRELATION
from arithmoscope.report.sheet import Sheet
from arithmoscope.report.style import CONTROL, nth_colour
from arithmoscope.studies.experiments.answers.common import Panel, arm, finding
from arithmoscope.studies.manifolds.figures.panels import row_or_stack
from arithmoscope.studies.painting.selection import SIGN

ARMS = ("plain", "contrast")
ALIASED = ("minus", "divide")

TITLE = "Turning − and ÷ apart"
CAPTION = (
    "See whether pushing − and ÷ apart gives each a circuit of its own. Phased painters with and without a "
    "contrastive block in phase 1. Left: the cosine of the two signs' embeddings. Middle: the specificity of "
    "zeroing the rows that the paper's score tags with each operator. Right: how far that exceeds the 95th "
    "percentile of random subsets that are as active. Dots are seeds, and bars 95% intervals."
)


@claim("E2.cosine", "a contrastive loss lowers the cosine of − and ÷", evidence="contrast")
def cosine(circuits: xr.Dataset) -> Iterator[Finding]:
    plain, cured = (arm(circuits, name) for name in ARMS)
    references = (
        reference("without", plain["cosine"], within=CORRELATION),
        reference("with", cured["cosine"], within=CORRELATION),
    )
    yield finding(
        cured, "", "change in the cosine, by seed", cured["cosine"] - plain["cosine"], below(0), *references
    )


@claim("E2.circuit", "with it, − and ÷ have specific circuits", evidence="contrast")
def circuit(circuits: xr.Dataset) -> Iterator[Finding]:
    for op in ALIASED:
        plain, cured = (arm(circuits, name).sel(tagging="prototype", target=op) for name in ARMS)
        measure = f"Spec of ROW on {SIGN[op]}, less its null's 95th percentile (points)"
        yield finding(
            cured, op, measure, cured["excess"], above(0), control("without the loss", plain["excess"])
        )


@claim("E2.gain", "it makes their circuits more specific", evidence="contrast")
def gain(circuits: xr.Dataset) -> Iterator[Finding]:
    for op in ALIASED:
        plain, cured = (arm(circuits, name).sel(tagging="prototype", target=op) for name in ARMS)
        change = cured["specificity"] - plain["specificity"]
        without_loss = reference("Spec without the loss", plain["specificity"])
        yield finding(
            cured, op, f"change in Spec on {SIGN[op]}, by seed (points)", change, above(0), without_loss
        )


def draw(circuits: xr.Dataset, sheet: Sheet) -> None:
    first, *others = row_or_stack(sheet, (9, 3.1), (2.5, 4, 4))
    cosines = Panel(sheet, first, "cosine of − and ÷")
    cosines.dots({name: arm(circuits, name)["cosine"] for name in ARMS}, "0.2", within=CORRELATION)
    cosines.label()
    measures = {"specificity": "Spec of ROW (points)", "excess": "Spec less its null's 95th percentile"}
    for axes, (variable, measure) in zip(others, measures.items(), strict=True):
        panel = Panel(sheet, axes, measure)
        for name, colour, offset in zip(ARMS, (CONTROL, nth_colour(0)), (-0.15, 0.15), strict=True):
            values = arm(circuits, name)[variable].sel(tagging="prototype")
            panel.dots({sign: values.sel(target=op) for op, sign in SIGN.items()}, colour, offset, name)
        panel.criterion(0)
        panel.label()
        axes.set_xlabel("tag")
    sheet.legend(*others[0].get_legend_handles_labels())
