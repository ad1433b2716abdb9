"""How the encoder and the trunk lay out operators and results (Sections 5 and 7.5, Appendix A.4)."""

from collections.abc import Iterator
from itertools import combinations

import xarray as xr

from arithmoscope.claims.claim import Control, Finding, Reference, control, reference
from arithmoscope.claims.criterion import (
    Criterion,
    PapersNumber,
    above,
    at_least,
    at_most,
    paper_reaches,
    paper_stays_under,
)
from arithmoscope.claims.effects import reported, with_effect
from arithmoscope.claims.intervals import CORRELATION, PERCENT, SHARE, UNBOUNDED, Range
from arithmoscope.studies.painting.claims.findings import (
    JOINT,
    ONE_LAYER,
    PHASED,
    VERSIONS,
    claim_on,
    finding,
    on_another_painter,
)
from arithmoscope.studies.painting.selection import SIGN, select_painters

VALUE_LINE = "each operator's results lie along a line in the trunk's plane"
DIRECTION = "an operator is a direction in the trunk"


def _against_untrained(
    part: str,
    measure: str,
    values: xr.DataArray,
    criterion: Criterion,
    *beside: Reference,
    within: Range = UNBOUNDED,
    condition: str = "",
    number: PapersNumber | None = None,
) -> Finding:
    """A finding on the trained trunk, with the untrained one as its control."""
    untrained = control("untrained trunk", values.sel(trunk="untrained"), within)
    return finding(
        part,
        measure,
        values.sel(trunk="trained"),
        criterion,
        untrained,
        *beside,
        within=within,
        condition=condition,
        number=number,
    )


@claim_on(ONE_LAYER, "P7.one_layer", VALUE_LINE, evidence="joint_trunk_geometry")
def one_layer_value_line(joint_geometry: xr.Dataset) -> Iterator[Finding]:
    for stated in _value_lines(select_painters(joint_geometry, "ablation", "v3_one_layer")):
        yield from with_effect(stated)


@claim_on(PHASED, "P7", VALUE_LINE, evidence="figure_03_trunk_geometry")
def value_line(geometry: xr.Dataset) -> Iterator[Finding]:
    return map(on_another_painter, _value_lines(geometry))


@claim_on(JOINT, "P7.joint", VALUE_LINE, evidence="joint_trunk_geometry")
def joint_value_line(joint_geometry: xr.Dataset) -> Iterator[Finding]:
    return map(on_another_painter, _value_lines(select_painters(joint_geometry, "joint")))


@claim_on(ONE_LAYER, "P8.one_layer", DIRECTION, evidence="joint_trunk_geometry")
def one_layer_direction(joint_geometry: xr.Dataset) -> Iterator[Finding]:
    for stated in _directions(select_painters(joint_geometry, "ablation", "v3_one_layer")):
        yield from with_effect(stated)


@claim_on(PHASED, "P8", DIRECTION, evidence="operator_directions")
def direction(geometry: xr.Dataset) -> Iterator[Finding]:
    return map(on_another_painter, _directions(geometry))


@claim_on(JOINT, "P8.joint", DIRECTION, evidence="joint_trunk_geometry")
def joint_direction(joint_geometry: xr.Dataset) -> Iterator[Finding]:
    return map(on_another_painter, _directions(select_painters(joint_geometry, "joint")))


def _value_lines(geometry: xr.Dataset) -> Iterator[Finding]:
    for op, sign in SIGN.items():
        wider = geometry["wider_value_line"].sel(operator=op)
        yield _against_untrained(
            op,
            f"Spearman's ρ of r and its best line, for {sign}",
            geometry["value_line"].sel(operator=op),
            at_least(0.7),
            reference("in ten components", wider.sel(trunk="trained"), within=CORRELATION),
            reference("untrained, in ten", wider.sel(trunk="untrained"), within=CORRELATION),
            within=CORRELATION,
            condition=sign,
        )


def _directions(geometry: xr.Dataset) -> Iterator[Finding]:
    for version, svd in zip(VERSIONS, ("uncentred", "centred"), strict=True):
        share = geometry["direction_share"].sel(svd=svd)
        residual = (1 - share.sel(direction=1)).max("pair")
        measure = f"largest η* of the six pairs, {svd}"
        yield _against_untrained(
            f"residual.{version}",
            measure,
            residual,
            at_most(0.56),
            within=SHARE,
            condition="one direction",
            number=paper_stays_under(0.56, 0.005),
        )
        held = 100 * share.sel(direction=[1, 2, 3]).sum("direction").min("pair")
        measure = f"least share in three directions, {svd} (%)"
        yield _against_untrained(
            f"three.{version}",
            measure,
            held,
            at_least(55),
            within=PERCENT,
            condition="three directions",
            number=paper_reaches(55, 0.5),
        )


@claim_on(JOINT, "P9", "operators diverge more at each stage", evidence="operator_divergence")
def diverging(divergence: xr.Dataset) -> Iterator[Finding]:
    rise = divergence["share"].mean("grid").diff("stage").min("stage")
    yield _against_untrained("", "smallest rise in the operators' share of the variance", rise, above(0))


@claim_on(PHASED, "P16", "the encoder aliases − and ÷", evidence="figure_09_operator_geometry")
def aliased(prototypes: xr.Dataset) -> Iterator[Finding]:
    pair = prototypes["cosine"].sel(operator="minus", other_operator="divide", drop=True)
    others = [
        prototypes["cosine"].sel(operator=first, other_operator=second, drop=True)
        for first, second in combinations(SIGN, 2)
        if (first, second) != ("minus", "divide")
    ]
    margin = pair - xr.concat(others, "pair").max("pair")
    beside: dict[str, Control | Reference] = {
        "as_published": control(
            "closest pair of four digits", prototypes["digit_cosine"].mean("four_digits"), CORRELATION
        ),
        "controlled": reference("centred on all 14 symbols", pair.sel(centre="symbols"), within=CORRELATION),
    }
    for version, centre, how in zip(VERSIONS, ("none", "operators"), ("", ", centred"), strict=True):
        cosine = pair.sel(centre=centre)
        lead = margin.sel(centre=centre)
        yield finding(
            f"cosine.{version}",
            f"their cosine{how}",
            cosine,
            at_least(0.8),
            beside[version],
            within=CORRELATION,
            primary=False,
            number=paper_reaches(0.9, 0.005),
        )
        yield finding(f"closest.{version}", f"their cosine less the next pair's{how}", lead, above(0))


@claim_on(PHASED, "P20", "answers lie on a number line", evidence="figure_13_answer_centroids")
def number_line(geometry: xr.Dataset) -> Iterator[Finding]:
    scopes = {"as_published": (["all"], ""), "controlled": ([*SIGN], ", the least within an operator")}
    for version, (scope, which) in scopes.items():
        in_scope = geometry.sel(scope=scope)
        rho = in_scope["number_line"]
        by_operator = [
            reference(f"within {SIGN[op]}", rho.sel(trunk="trained", scope=op), within=CORRELATION)
            for op in scope
            if op in SIGN
        ]
        stated = _against_untrained(
            f"rho.{version}",
            f"Spearman's ρ{which}",
            rho.min("scope"),
            at_least(0.5),
            *by_operator,
            within=CORRELATION,
            number=paper_reaches(0.69, 0.005),
        )
        yield reported(stated)
        excess = (rho - in_scope["number_line_null"]).min("scope")
        yield _against_untrained(
            f"null.{version}", f"ρ less its null's 95th percentile{which}", excess, above(0)
        )


@claim_on(
    PHASED,
    "P28",
    "one plane holds 95% of the four operators' variance",
    evidence="figure_09_operator_geometry",
)
def operator_plane(prototypes: xr.Dataset) -> Iterator[Finding]:
    digits = 100 * prototypes["digit_variance"]
    within = Range(200 / 3, 100)  # four points span three dimensions
    stated = finding(
        "",
        "the clean glyphs' variance in two components (%)",
        100 * prototypes["glyph_variance"].sum("component", skipna=False),
        at_least(90),
        control("sets of four digit classes", digits.mean("four_digits"), within),
        reference("their 95th percentile", digits.quantile(0.95, "four_digits"), within=within),
        within=within,
        number=paper_reaches(95, 0.5),
    )
    yield from with_effect(stated)
