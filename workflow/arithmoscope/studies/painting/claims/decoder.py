"""Which slot of the answer each unit paints (Section 6)."""

from collections.abc import Iterator

import xarray as xr

from arithmoscope.claims.claim import Finding, control, reference
from arithmoscope.claims.criterion import above, below, between, paper_has, paper_reaches, paper_stays_under
from arithmoscope.claims.effects import with_effect
from arithmoscope.claims.intervals import PERCENT, Range, percent_of
from arithmoscope.studies.painting.claims.findings import (
    ONE_LAYER,
    PHASED,
    claim_on,
    finding,
    on_another_painter,
)
from arithmoscope.studies.painting.selection import SIGN

OTHERS = ["plus", "minus", "divide"]
SPECIALISTS = "about 30% of units paint the units slot, and 25% the tens"


@claim_on(ONE_LAYER, "P10.one_layer", SPECIALISTS, evidence="joint_decoder_atlas")
def one_layer_specialists(footprints: xr.Dataset) -> Iterator[Finding]:
    for stated in _specialists(footprints):
        yield from with_effect(stated)


@claim_on(PHASED, "P10", SPECIALISTS, evidence="figure_04_decoder_atlas")
def specialists(atlas: xr.Dataset) -> Iterator[Finding]:
    return map(on_another_painter, _specialists(atlas))


def _specialists(atlas: xr.Dataset) -> Iterator[Finding]:
    within = percent_of(int(atlas["units"].min()))
    for slot, figure in (("units", 30), ("tens", 25)):
        share, by_ink = (atlas[name].sel(slot=slot) for name in ("specialists", "ink_specialists"))
        yield finding(
            slot,
            f"units that specialise in the {slot} slot (%)",
            share.sel(probe="units"),
            between(figure - 10, figure + 10),
            control("random directions", share.sel(probe="random"), within),
            reference("units, counting only the ink that they add", by_ink.sel(probe="units"), within=within),
            reference("random directions, counted so", by_ink.sel(probe="random"), within=within),
            within=within,
            condition=f"the {slot} slot",
            number=paper_has(figure, 2.5),  # which it gives to the nearest 5
        )


@claim_on(
    PHASED,
    "P11",
    "units tagged × paint the tens slot, and the others do not",
    evidence="figure_05_jacobian_energy",
)
def division_of_labour(atlas: xr.Dataset) -> Iterator[Finding]:
    tens = atlas["energy"].sel(slot="tens")
    times = tens.sel(tag="times", drop=True)
    others = tens.sel(tag=OTHERS)
    empty = {sign: int((atlas["tagged"].sel(tag=op) == 0).sum()) for op, sign in SIGN.items()}
    untagged = " ".join(f"No unit is tagged {sign} in {n} of the networks." for sign, n in empty.items() if n)
    times_energy = times.sel(point="times")
    rivals = others.sel(point="times")
    yield finding(
        "times.as_published",
        "energy in the tens slot of the × units, at ×'s operating point (%)",
        times_energy,
        above(50),
        control("the other tags at that point, the least", rivals.min("tag"), PERCENT),
        within=PERCENT,
        primary=False,
        number=paper_reaches(74.7),
        note=untagged,
    )
    at_own_point = others.where(others["tag"] == others["point"])
    yield finding(
        "others.as_published",
        "the most of any other tag, at its own operating point (%)",
        at_own_point.max(["tag", "point"]),
        below(50),
        control("the × units at those points, the most", times.sel(point=OTHERS).max("point"), PERCENT),
        within=PERCENT,
        primary=False,
        number=paper_stays_under(28, 0.5),
        note=untagged,
    )
    yield finding(
        "effect",
        "the × units' lead in the tens slot over any other tag, each at its own operating point (points)",
        times_energy - at_own_point.max(["tag", "point"]),
        above(0),
        control(
            "the × units' lead over themselves at the other operating points",
            times_energy - times.sel(point=OTHERS).max("point"),
        ),
        number=paper_reaches(74.7 - 28, 0.5),
        note=untagged,
    )
    # Skipping an empty tag would leave one condition fewer to meet, so such a network has no margin.
    highest = rivals.max("tag", skipna=False)
    yield finding(
        "controlled",
        "margin by which × is over 50% and the other tags under, all at ×'s operating point (points)",
        (times_energy - 50).clip(max=50 - highest).where(highest.notnull()),
        above(0),
        reference("the × units' lead over the next tag there", times_energy - highest),
        within=Range(-50, 50),
        note=untagged,
    )
