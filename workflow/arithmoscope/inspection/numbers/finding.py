"""What `numbers` found, in sentences."""

import numpy as np
import xarray as xr

from arithmoscope.inspection.causal_parts import PLURALS
from arithmoscope.interventions.causal import listing, percent
from arithmoscope.interventions.layer_tests import FORMS, NEEDED_DROP

WORDS = {
    "a+b": ("sums", "the units digit of the sum", "add"),
    "a-b": ("differences", "the units digit of the difference", "subtract"),
    "weekdays": ("questions on weekdays", "the day", "count days"),
    "months": ("questions on months", "the month", "count months"),
}
MOST_LISTED = 8
NEARLY = 0.9  # of the best patch. The first block that gets there is named, since the last one always does.


def held_periods(result: xr.Dataset) -> list[float]:
    """List the periods that pass their controls at some site, longest first."""
    periods = result.period.values[result.is_held.any("site").values].tolist()
    return [int(period) if period.is_integer() else period for period in periods]


def can_add(result: xr.Dataset) -> bool:
    return "share" in result


def is_verified(result: xr.Dataset) -> bool:
    """Whether there is a form, whose removal costs over ten points more than its control's does."""
    removed, control = (result.edited_accuracy.sel(test=test) for test in ("form_removed", "control"))
    return result.verdict.item() in FORMS and bool(removed < control - NEEDED_DROP)


def sentences(result: xr.Dataset) -> list[str]:
    """Give the answer, and then what supports it."""
    name, (questions, part, verb) = result.attrs["source"], WORDS[result.attrs["task"]]
    score = f"{percent(float(result.accuracy))} of {int(result.prompts):,} {questions}"
    if not can_add(result):
        return [
            f"{name} {_holding(result)}.",
            f"It cannot {verb} with this prompt: it gets {score} right, so how it does that is not measured.",
        ]
    return [
        f"{name} gets {score} right, and {_making(result, part)}.",
        *_evidence(result),
        f"It {_holding(result)}.",
    ]


def _holding(result: xr.Dataset) -> str:
    periods = [f"{period:g}" for period in held_periods(result)]
    beyond = " beyond those of its tokens for digits" if result.is_by_digit else ""
    if not periods:
        return f"holds numbers by no period{beyond} that passes the controls"
    listed = listing(
        [*periods[:MOST_LISTED], f"{len(periods) - MOST_LISTED} more"] if periods[MOST_LISTED:] else periods
    )
    return (
        f"holds numbers by the {'periods' if periods[1:] else 'period'} {listed}{',' * bool(beyond)}{beyond}"
    )


def _making(result: xr.Dataset, part: str) -> str:
    blocks = [str(block) for block in result.block.values[result.is_making.values]]
    if not blocks:
        return f"no block's stream clearly holds {part}"
    made = f"makes {part} in {'blocks' if blocks[1:] else 'block'} {listing(blocks)}"
    form = result.verdict.item()
    if form not in FORMS:
        return (
            f"{made}, whose neurons have {'several forms' if form == 'mixed' else 'no form that we can name'}"
        )
    return (
        f"{made}, through {PLURALS[form]}"
        if is_verified(result)
        else f"{made}, whose neurons have {PLURALS[form]} that are not shown to be needed"
    )


def _evidence(result: xr.Dataset) -> list[str]:
    best = result.isel(block=int(np.argmax(result.patched.values >= NEARLY * result.patched.values.max())))
    said = [
        f"The operands have arrived by block {int(result.arrival)}.",
        f"Patching the stream after block {int(best.block)} moves the answer where it is aimed in "
        f"{percent(float(best.patched))} of held-out prompts, and a random vector does in "
        f"{percent(float(best.patch_control))}.",
    ]
    if result.edited_accuracy.notnull().all():
        intact, removed, control = map(percent, result.edited_accuracy.values)
        what = PLURALS.get(result.verdict.item(), "tuned neurons' waves")
        said.append(
            f"Without those blocks' {what}, {intact} right becomes {removed}, and under a control edit "
            f"{control}."
        )
    return said
