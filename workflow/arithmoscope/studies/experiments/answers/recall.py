"""Does it compute, or remember?"""

from collections.abc import Iterator

import matplotlib.pyplot as plt
import xarray as xr
from matplotlib.figure import Figure

from arithmoscope.claims.claim import Control, Finding, Reference, claim, control, reference
from arithmoscope.claims.criterion import above, at_least
from arithmoscope.claims.intervals import PERCENT, POSITIVE
from arithmoscope.report.style import CONTROL, PALETTE
from arithmoscope.studies.experiments.answers.common import arm, dots, finding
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


def draw(recall: xr.Dataset) -> Figure:
    figure, (*panels, right) = plt.subplots(1, 3, figsize=(11, 3.5))
    series = [
        ("seen", "accuracy", "seen", PALETTE[0]),
        ("unseen", "accuracy", "unseen", PALETTE[1]),
        ("unseen, copying the nearest", "neighbour_accuracy", "unseen", CONTROL),
    ]
    for axes, (name, title), colour in zip(panels, ARMS.items(), (PALETTE[2], PALETTE[4]), strict=True):
        networks = arm(recall, name)
        for index, (label, variable, split, shade) in enumerate(series):
            columns = {
                sign: networks[variable].sel(split=split, operator=op) for op, sign in OPERATORS.items()
            }
            dots(axes, columns, shade, 0.25 * (index - 1), label, PERCENT)
        axes.set(title=title, ylabel="OCR accuracy (%)", ylim=(0, 100))
        for source, shade, label in (("units", colour, title.lower()), ("noise", CONTROL, "noise units")):
            right.plot(
                networks["modulus"], networks["best_u"].sel(source=source).T, ".-", color=shade, linewidth=0.8
            )
            right.plot([], [], color=shade, label=label if (name, source) != ("one_digit", "noise") else None)
    right.set(
        title="Residues of a sum", xlabel="k", ylabel="greatest U of (a + b) mod k", xticks=recall["modulus"]
    )
    right.legend()
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower left", ncols=3)
    return figure
