"""Is it the Yat layer?"""

from collections.abc import Iterator

import xarray as xr

from arithmoscope.claims.claim import Finding, claim, reference
from arithmoscope.claims.criterion import above, at_least
from arithmoscope.claims.intervals import PERCENT, POSITIVE
from arithmoscope.report.sheet import Sheet
from arithmoscope.report.style import nth_colour
from arithmoscope.studies.experiments.answers.common import Panel, arm, finding
from arithmoscope.studies.manifolds.figures.panels import row_or_stack
from arithmoscope.studies.painting.selection import SIGN

ARMS = {"yat": "Yat", "relu": "ReLU", "squared": "squared", "two_layers": "two Yat layers"}
SPECIFIC = 17  # half the paper's 33.8, as in P13

TITLE = "The knock-out circuit in four trunks"
CAPTION = (
    "See whether the × circuit needs the Yat layer, or appears in ordinary ones too. Phased painters on one "
    "encoder a seed. Left: accuracy. Middle: the specificity of zeroing the rows of the units most active on "
    "an operator, the same number in every trunk. Right: the same for ×, with units tagged by the paper's "
    "prototype score, which only a Yat layer has. Dots are seeds, bars 95% intervals, and the dotted line is "
    "P13's criterion."
)


@claim("E1.circuit", "a trunk has a specific × circuit, among units chosen by activation", evidence="trunks")
def circuit(circuits: xr.Dataset) -> Iterator[Finding]:
    for name in ARMS:
        networks = arm(circuits, name).sel(tagging="activation", target="times")
        accuracy = reference(
            "OCR on × before (%)", networks["baseline"].sel(operator="times"), within=PERCENT
        )
        yield finding(
            networks,
            f"{name}.size",
            "Spec of ROW on × (points)",
            networks["specificity"],
            at_least(SPECIFIC),
            accuracy,
        )
        yield finding(
            networks,
            f"{name}.null",
            "that Spec, less the 95th percentile of units as active on ×",
            networks["excess"],
            above(0),
        )


@claim("E1.yat_leads", "the Yat trunk's circuit is the more specific", evidence="trunks")
def yat_leads(circuits: xr.Dataset) -> Iterator[Finding]:
    times = circuits.sel(tagging="activation", target="times")
    for name in ("relu", "squared"):
        lead = arm(times, "yat")["specificity"] - arm(times, name)["specificity"]
        yield finding(arm(times, name), name, "Yat's Spec on × less this trunk's, by seed", lead, above(0))


@claim("E1.prototypes", "the paper's own tags find the × circuit", evidence="trunks")
def prototypes(circuits: xr.Dataset) -> Iterator[Finding]:
    for name, paper in (("yat", "33.8"), ("two_layers", "fails")):
        networks = arm(circuits.reindex(tagging=["prototype"]), name).sel(tagging="prototype", target="times")
        references = (
            reference("less its null's 95th percentile", networks["excess"]),
            reference("units", networks["units"], within=POSITIVE),
        )
        yield finding(
            networks,
            name,
            "Spec of ROW on × (points)",
            networks["specificity"],
            at_least(SPECIFIC),
            *references,
            paper=paper,
        )


def draw(circuits: xr.Dataset, sheet: Sheet) -> None:
    row = row_or_stack(sheet, (10, 3.3), (4, 5, 2.7))
    accuracy = Panel(sheet, row[0], "OCR accuracy (%)", "Before the knock-out")
    active = Panel(sheet, row[1], "Spec of ROW (points)", "Units chosen by activation")
    tagged = Panel(sheet, row[2], active.measure, "×, by the paper's tags")
    arms = {
        shown: arm(circuits.reindex(tagging=["activation", "prototype"]), name)
        for name, shown in ARMS.items()
    }
    baselines = {shown: networks["baseline"].mean("operator") for shown, networks in arms.items()}
    accuracy.dots(baselines, "0.2", within=PERCENT)
    for index, (target, sign) in enumerate(SIGN.items()):
        spec = {
            shown: networks["specificity"].sel(tagging="activation", target=target)
            for shown, networks in arms.items()
        }
        active.dots(spec, nth_colour(index), 0.18 * (index - 1.5), sign)
    with_yat = (ARMS["yat"], ARMS["two_layers"])
    spec = {shown: arms[shown]["specificity"].sel(tagging="prototype", target="times") for shown in with_yat}
    tagged.dots(spec, nth_colour(2))
    tagged.axes.sharey(active.axes)
    for panel in (active, tagged):
        panel.criterion(SPECIFIC)
    for panel in (accuracy, active, tagged):
        panel.label()
        panel.axes.set_title(sheet.wrap(panel.about, panel.axes.bbox.width / panel.axes.figure.dpi))
    active.axes.autoscale(axis="y")
    sheet.legend(*active.axes.get_legend_handles_labels(), title="operator")
