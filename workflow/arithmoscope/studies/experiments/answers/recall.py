"""Does it compute, or remember?"""

from collections.abc import Iterator

import xarray as xr

from arithmoscope.claims.claim import Control, Finding, Reference, claim, control, reference
from arithmoscope.claims.criterion import above, at_least
from arithmoscope.claims.intervals import PERCENT, POSITIVE
from arithmoscope.report.sheet import Sheet
from arithmoscope.report.style import CONTROL, nth_colour
from arithmoscope.studies.experiments.answers.common import Panel, arm, finding
from arithmoscope.studies.manifolds.figures.panels import row_or_stack
from arithmoscope.studies.painting.selection import SIGN

ARMS = {"one_digit": "One-digit operands", "two_digits": "Two-digit operands"}
OPERATORS = {"all": "all", **SIGN}

TITLE = "Expressions that training never showed"
CAPTION = (
    "A painter that computes does as well on held-out expressions as on seen ones; one that remembers does "
    "not. Left and middle: accuracy on test handwriting, for expressions that phases 2 and 3 showed and for "
    "those held out, beside a memory that copies the result of the nearest seen expression. Right: on sums, "
    "the most that any unit of the last layer knows of the result modulo k, as Theil's U less its bias. Dots "
    "and lines are seeds, and bars 95% intervals."
)


def _kept(networks: xr.Dataset, variable: str = "accuracy") -> xr.DataArray:
    """The accuracy on unseen expressions, as a percentage of that on seen ones."""
    seen, unseen = (networks[variable].sel(split=split) for split in ("seen", "unseen"))
    return 100 * unseen / seen.where(seen > 0)


@claim("E3.computes", "a painter keeps half its accuracy on expressions that it never saw", evidence="recall")
def computes(recall: xr.Dataset) -> Iterator[Finding]:
    for name in ARMS:
        for op in OPERATORS:
            networks = arm(recall, name).sel(operator=op)
            learned = (networks["accuracy"] - networks["constant_accuracy"]).sel(split="seen")
            controls: list[Control | Reference] = [
                control(
                    "copying the nearest seen expression", _kept(networks, "neighbour_accuracy"), POSITIVE
                ),
                *(
                    reference(f"OCR, {split} (%)", networks["accuracy"].sel(split=split), within=PERCENT)
                    for split in ("seen", "unseen")
                ),
                reference(
                    "slot heads, unseen (%)", networks["slot_accuracy"].sel(split="unseen"), within=PERCENT
                ),
                # A painter that has learned nothing does as well on unseen expressions as on seen ones.
                reference("seen, over the best constant answer (points)", learned, must=at_least(10)),
            ]
            if name == "one_digit":
                saw_all = _kept(arm(recall, "all_seen").sel(operator=op))
                controls.append(
                    reference("a painter that saw them all", saw_all, must=at_least(50), within=POSITIVE)
                )
            measure = "accuracy on unseen expressions, as a share of that on seen ones (%)"
            yield finding(
                networks, f"{name}.{op}", measure, _kept(networks), at_least(50), *controls, within=POSITIVE
            )


@claim("E3.mod_11", "with two-digit operands, tagged units still prefer mod 11", evidence="recall")
def mod_11(recall: xr.Dataset) -> Iterator[Finding]:
    for version in recall["version"].values:
        two_digits = arm(recall, "two_digits").sel(version=version)
        one_digit = arm(recall, "all_seen").sel(version=version)
        yield finding(
            two_digits,
            str(version),
            "tagged units whose best modulus is 11 (%)",
            two_digits["prefers_11"].sel(source="units"),
            above(50),
            control("noise units", two_digits["prefers_11"].sel(source="noise"), PERCENT),
            reference("with one-digit operands", one_digit["prefers_11"].sel(source="units"), within=PERCENT),
            within=PERCENT,
        )


def draw(recall: xr.Dataset, sheet: Sheet) -> None:
    *accuracies, last = row_or_stack(sheet, (11, 3.5), (1, 1, 1))
    series = [
        ("seen", "accuracy", "seen", nth_colour(0)),
        ("unseen", "accuracy", "unseen", nth_colour(1)),
        ("unseen, copying the nearest", "neighbour_accuracy", "unseen", CONTROL),
    ]
    for axes, (name, title) in zip(accuracies, ARMS.items(), strict=True):
        panel = Panel(sheet, axes, "OCR accuracy (%)", title)
        networks = arm(recall, name)
        for index, (label, variable, split, shade) in enumerate(series):
            groups = {
                sign: networks[variable].sel(split=split, operator=op) for op, sign in OPERATORS.items()
            }
            panel.dots(groups, shade, 0.25 * (index - 1), label, PERCENT)
        panel.label()
        axes.set(title=title, ylim=(0, 100))
    _draw_residues(Panel(sheet, last, "greatest U of (a + b) mod k", "Residues of a sum"), recall)
    sheet.legend(*accuracies[0].get_legend_handles_labels())


def _draw_residues(panel: Panel, recall: xr.Dataset) -> None:
    """Draw the most that a unit knows of a sum's residues, beside what noise does."""
    for (name, title), colour in zip(ARMS.items(), (nth_colour(2), nth_colour(4)), strict=True):
        for source, shade, label in (
            ("units", colour, title.lower()),
            ("noise", CONTROL, f"noise, {title.lower()}"),
        ):
            curves = arm(recall, name)["best_u"].sel(source=source)
            panel.lines(curves, "modulus", label, color=shade, marker=".", linewidth=0.8)
    one_digit, noise, two_digits, _ = panel.axes.get_legend_handles_labels()[0]
    noise.set_label("noise units")
    panel.axes.legend(handles=[one_digit, two_digits, noise], handlelength=1)
    panel.axes.set(title=panel.about, xlabel="k", xticks=recall["modulus"])
    panel.label()
