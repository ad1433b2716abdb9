"""The headline numbers, the errors and the phases (Sections 3, 4.1 and 9)."""

from collections.abc import Iterator

import xarray as xr

from arithmoscope.claims.claim import Control, Finding, Reference, reference
from arithmoscope.claims.criterion import PapersNumber, above, at_most, paper_has, paper_reaches
from arithmoscope.claims.estimate import by_construction
from arithmoscope.claims.intervals import PERCENT
from arithmoscope.painting.data.task import MODULI
from arithmoscope.studies.painting import published
from arithmoscope.studies.painting.claims.findings import JOINT, PHASED, claim_on, finding
from arithmoscope.studies.painting.selection import SIGN, select_painters


def _reaches(accuracy: float, share_of_sample: float = 1) -> PapersNumber:
    return paper_reaches(
        accuracy, published.sampling_error(accuracy, share_of_sample * published.TEST_SAMPLE)
    )


def _attainable(networks: xr.Dataset) -> str:
    if "pooled" not in networks["recipe"].values:
        return ""
    return (
        "The pooled recipe is tuned for accuracy, so this can show that the figure is attainable, "
        "not that it replicates."
    )


@claim_on(
    JOINT, "P1", "the joint painter reaches 96.91% OCR, and 96.0–98.3% by operator", evidence="headline"
)
def ocr(performance: xr.Dataset) -> Iterator[Finding]:
    joint = select_painters(performance, "joint")
    for part, name in {"all": "answer", **{op: f"answer_{op}" for op in SIGN}}.items():
        yield finding(
            part,
            f"OCR accuracy on {SIGN.get(part, 'all operators')} (%)",
            joint["accuracy"].sel(measure=name),
            _reaches(published.ACCURACY[name], 1 if part == "all" else 1 / len(SIGN)),
            Control("best constant answer", by_construction(joint["constant_accuracy"].sel(measure=name))),
            within=PERCENT,
            condition=SIGN.get(part, "all operators"),
            note=_attainable(joint),
        )


@claim_on(
    JOINT,
    "P2",
    "it reads 99.3% of symbols, bears noisy operators, and knows the residues",
    evidence="headline",
)
def heads(performance: xr.Dataset) -> Iterator[Finding]:
    joint = select_painters(performance, "joint")
    symbol, noisy = published.ACCURACY["symbol"], published.ACCURACY["noisy_answer"]
    parts = [
        ("symbols", "symbol", "the symbol head's accuracy", symbol, str(symbol)),
        ("noisy_operator", "noisy_answer", "OCR accuracy with augmented glyphs", noisy, str(noisy)),
        *(
            (f"mod_{k}", f"modular_mod_{k}", f"the mod {k} head's accuracy", 96, published.MODULAR_HEADS)
            for k in MODULI
        ),
    ]
    for part, name, measure, figure, paper in parts:
        accuracy = joint["accuracy"].sel(measure=name)
        yield finding(
            part,
            f"{measure} (%)",
            accuracy,
            _reaches(figure),
            within=PERCENT,
            condition=part.replace("_", " "),
            paper=paper,
            note=_attainable(joint),
        )


@claim_on(JOINT, "P3", "the joint painter's errors are off by one", evidence="errors")
def off_by_one(performance: xr.Dataset) -> Iterator[Finding]:
    share = select_painters(performance, "joint")["error_share"]
    yield finding(
        "",
        "errors that are off by one (%)",
        share.sel(kind="off_by_one"),
        above(50),
        reference("errors with a misread digit (%)", share.sel(kind="misread_digit"), within=PERCENT),
        reference(
            "errors that are right for the symbols as read (%)",
            share.sel(kind="right_as_read"),
            within=PERCENT,
        ),
        within=PERCENT,
        paper="all",
    )


@claim_on(
    PHASED,
    "P4",
    "the phases end at 98.96%, 63.2% and 88.78%, and frozen parts stay put",
    evidence="figure_02_phases",
)
def phases(performance: xr.Dataset) -> Iterator[Finding]:
    phased = select_painters(performance, "phased")
    strayed = xr.concat(
        [
            phased["moved"].sel(stage=stage).drop_sel(part=[*trained_parts]).sum("part")
            for stage, trained_parts in published.TRAINED_IN.items()
        ],
        "stage",
    ).sum("stage")
    names = {"symbol": "symbols read", "slots": "all three slots right", "answer": "OCR accuracy"}
    note = ""
    if "pooled" in phased["recipe"].values:
        note = "The pooled recipe is tuned for accuracy, and need not end where the paper's does."
    for stage, (name, figure) in published.PHASE_ENDS.items():
        yield finding(
            stage,
            f"{names[name]} (%)",
            phased["accuracy"].sel(measure=name),
            paper_has(figure, published.sampling_error(figure)),
            # It is measured on the finished painter, which is the phase's only if later phases left it alone.
            Reference("frozen parameters that changed", by_construction(strayed), must=at_most(0)),
            within=PERCENT,
            condition=stage.replace("_", " "),
            note=note,
        )
    yield finding(
        "frozen",
        "frozen parameters of which any bit changed",
        strayed,
        at_most(0),
        condition="the frozen parts",
        paper="0",
        estimate=by_construction(strayed),
    )
