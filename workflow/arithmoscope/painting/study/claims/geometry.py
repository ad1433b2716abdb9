"""How the encoder and the trunk lay out operators and results (Sections 5 and 7.5, Appendix A.4)."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import xarray as xr

from arithmoscope.claims.claim import Control, Finding, Reference, control, reference
from arithmoscope.claims.criterion import above, at_least, at_most
from arithmoscope.painting.study.claims.findings import JOINT, PHASED, VERSIONS, claim_on, finding
from arithmoscope.painting.study.selection import SIGN

VALUE_LINE = "each operator's results lie along a line in the trunk's plane"
DIRECTION = "an operator is a direction in the trunk"
UNPLANNED = "On the joint painter, which Section 5 may mean. The test was planned for the phased one alone."


def _against_untrained(values: xr.DataArray) -> tuple:
    return values.sel(trunk="trained"), control("untrained trunk", values.sel(trunk="untrained"))


@claim_on(PHASED, "P7", VALUE_LINE, evidence="figure_03_trunk_geometry")
def value_line(geometry: xr.Dataset) -> Iterator[Finding]:
    return _value_lines(geometry)


@claim_on(JOINT, "P7.joint", VALUE_LINE, evidence="joint_trunk_geometry")
def joint_value_line(joint_geometry: xr.Dataset) -> Iterator[Finding]:
    return (replace(found, note=UNPLANNED) for found in _value_lines(joint_geometry))


@claim_on(PHASED, "P8", DIRECTION, evidence="operator_directions")
def direction(geometry: xr.Dataset) -> Iterator[Finding]:
    return _directions(geometry)


@claim_on(JOINT, "P8.joint", DIRECTION, evidence="joint_trunk_geometry")
def joint_direction(joint_geometry: xr.Dataset) -> Iterator[Finding]:
    return (replace(found, note=UNPLANNED) for found in _directions(joint_geometry))


def _value_lines(geometry: xr.Dataset) -> Iterator[Finding]:
    for op, sign in SIGN.items():
        rho, untrained = _against_untrained(geometry["value_line"].sel(operator=op))
        wider = geometry["wider_value_line"].sel(operator=op)
        yield finding(
            op,
            f"Spearman's ρ of r and its best line, for {sign}",
            rho,
            at_least(0.7),
            untrained,
            reference("in ten components", wider.sel(trunk="trained")),
            reference("untrained, in ten", wider.sel(trunk="untrained")),
        )


def _directions(geometry: xr.Dataset) -> Iterator[Finding]:
    for version, svd in zip(VERSIONS, ("uncentred", "centred"), strict=True):
        share = geometry["direction_share"].sel(svd=svd)
        residual, untrained = _against_untrained((1 - share.sel(direction=1)).max("pair"))
        measure = f"largest η* of the six pairs, {svd}"
        yield finding(f"residual.{version}", measure, residual, at_most(0.56), untrained, paper="0.56")
        held, untrained = _against_untrained(
            100 * share.sel(direction=[1, 2, 3]).sum("direction").min("pair")
        )
        measure = f"least share in three directions, {svd} (%)"
        yield finding(f"three.{version}", measure, held, at_least(55), untrained, paper="55")


@claim_on(JOINT, "P9", "operators diverge more at each stage", evidence="operator_divergence")
def diverging(divergence: xr.Dataset) -> Iterator[Finding]:
    rise, untrained = _against_untrained(divergence["share"].mean("grid").diff("stage").min("stage"))
    yield finding("", "smallest rise in the operators' share of the variance", rise, above(0), untrained)


@claim_on(PHASED, "P16", "the encoder aliases − and ÷", evidence="figure_09_operator_geometry")
def aliased(prototypes: xr.Dataset) -> Iterator[Finding]:
    pair = prototypes["cosine"].sel(operator="minus", other_operator="divide", drop=True)
    others = [
        prototypes["cosine"].sel(operator=one, other_operator=other, drop=True)
        for one, other in combinations(SIGN, 2)
        if (one, other) != ("minus", "divide")
    ]
    margin = pair - xr.concat(others, "pair").max("pair")
    beside: dict[str, Control | Reference] = {
        "as_published": control(
            "closest pair of four digits", prototypes["digit_cosine"].mean("four_digits")
        ),
        "controlled": reference("centred on all 14 symbols", pair.sel(centre="symbols")),
    }
    for version, centre, how in zip(VERSIONS, ("none", "operators"), ("", ", centred"), strict=True):
        cosine, lead = pair.sel(centre=centre), margin.sel(centre=centre)
        yield finding(
            f"cosine.{version}", f"their cosine{how}", cosine, at_least(0.8), beside[version], paper="0.90"
        )
        yield finding(f"closest.{version}", f"their cosine less the next pair's{how}", lead, above(0))


@claim_on(PHASED, "P20", "answers lie on a number line", evidence="figure_13_answer_centroids")
def number_line(geometry: xr.Dataset) -> Iterator[Finding]:
    scopes = {"as_published": (["all"], ""), "controlled": ([*SIGN], ", the least within an operator")}
    for version, (scope, which) in scopes.items():
        own = geometry.sel(scope=scope)
        rho, untrained = _against_untrained(own["number_line"].min("scope"))
        each = [
            reference(f"within {SIGN[op]}", own["number_line"].sel(trunk="trained", scope=op))
            for op in scope
            if op in SIGN
        ]
        yield finding(
            f"rho.{version}", f"Spearman's ρ{which}", rho, at_least(0.5), untrained, *each, paper="0.69"
        )
        excess, untrained = _against_untrained((own["number_line"] - own["number_line_null"]).min("scope"))
        yield finding(
            f"null.{version}", f"ρ less its null's 95th percentile{which}", excess, above(0), untrained
        )
