"""What single units are and know (Proposition 1, Section 6 and the appendix)."""

from collections.abc import Iterator

import xarray as xr

from arithmoscope.claims.claim import Finding, NotRun, claim, control, reference
from arithmoscope.claims.criterion import (
    above,
    at_least,
    at_most,
    paper_has,
    paper_reaches,
    paper_stays_under,
)
from arithmoscope.claims.effects import with_effect
from arithmoscope.claims.estimate import exactly
from arithmoscope.claims.intervals import POSITIVE, Range, percent_of
from arithmoscope.studies.painting import published
from arithmoscope.studies.painting.claims.findings import PHASED, VERSIONS, caveats, claim_on, finding

HOW = {"as_published": "by U", "controlled": "by U less its bias"}
R_SQUARED = Range(high=1)  # on other handwriting it can be negative

NEEDS_OPERON = (
    "The search for formulas needs pyoperon, which was not installed. Install it, and run again with "
    "--forcerun analyse_painter."
)


@claim_on(PHASED, "P18", "255 of 256 units know op, a, b or r best", evidence="figure_11_knowledge")
def first_class_labels(knowledge: xr.Dataset) -> Iterator[Finding]:
    share = 100 * knowledge["best"].sel(label=["op", "a", "b", "r"]).sum("label").mean("unit")
    within = percent_of(knowledge.sizes["unit"])
    for version in VERSIONS:
        units, noise = (share.sel(version=version, source=source) for source in ("units", "noise"))
        measure = f"such units, {HOW[version]} (%)"
        stated = finding(
            version,
            measure,
            units,
            at_least(95),
            control("noise units", noise, within),
            within=within,
            number=paper_reaches(100 * 255 / published.UNITS),
        )
        yield from with_effect(stated)


@claim_on(PHASED, "P29", "95 units know op best, 12 a, 12 b and 136 r", evidence="figure_11_knowledge")
def shares_of_labels(knowledge: xr.Dataset) -> Iterator[Finding]:
    paper = xr.DataArray([95, 12, 12, 136], {"label": ["op", "a", "b", "r"]}) / published.UNITS * 100
    share = 100 * knowledge["best"].mean("unit")
    within = percent_of(knowledge.sizes["unit"])
    gap = abs(share - paper).max("label")
    for version in VERSIONS:
        units = share.sel(version=version, source="units")
        yield finding(
            version,
            f"largest gap between one of the four shares and the paper's, {HOW[version]} (points)",
            gap.sel(version=version, source="units"),
            at_most(10),
            control("noise units", gap.sel(version=version, source="noise"), POSITIVE),
            within=POSITIVE,
            primary=False,
            paper="0",
        )
        noise = share.sel(version=version, source="noise")
        for label in paper["label"].values:
            yield finding(
                f"{label}.{version}",
                f"units that know {label} best, {HOW[version]} (%)",
                units.sel(label=label),
                paper_has(paper.sel(label=label).item()),
                control("noise units", noise.sel(label=label), within),
                within=within,
                condition=f"the label {label}",
            )


@claim_on(
    PHASED,
    "P19",
    "the rows have effective rank 33, and their operator slots 12",
    evidence="figure_12_gram_matrices",
)
def effective_ranks(prototypes: xr.Dataset) -> Iterator[Finding]:
    for part, kernel, figure in (("rows", "cosine", 33), ("operator_slot", "operator_cosine", 12)):
        rank = prototypes["effective_rank"].sel(kernel=kernel)
        yield finding(
            part,
            "effective rank of the cosine Gram matrix",
            rank.sel(trunk="trained"),
            paper_has(figure, 0.5),
            control("untrained trunk", rank.sel(trunk="untrained"), POSITIVE),
            within=POSITIVE,
            condition=f"the {part.replace('_', ' ')}",
        )


@claim_on(PHASED, "P21", "no tagged unit has a simple formula in a and b", evidence="formulas")
def no_formula(knowledge: xr.Dataset) -> Iterator[Finding]:
    if knowledge["planted_r_squared"].isnull().all():
        raise NotRun(NEEDS_OPERON)
    best = knowledge["r_squared"].max(["operator", "place"])
    scores = (("fitted", "on the handwriting it was fitted to"), ("held_out", "on other handwriting"))
    for version, (score, where) in zip(VERSIONS, scores, strict=True):
        yield finding(
            version,
            f"best formula's R², {where}",
            best.sel(score=score),
            paper_stays_under(0.51, 0.005),
            reference(
                "a planted formula",
                knowledge["planted_r_squared"].sel(score=score),
                must=at_least(0.9),
                within=R_SQUARED,
            ),
            reference("the best plane in a and b", best.sel(score="plane"), within=R_SQUARED),
            within=R_SQUARED,
        )


@claim_on(PHASED, "P22", "of the moduli, tagged units prefer 11", evidence="figure_11_knowledge")
def prefer_eleven(knowledge: xr.Dataset) -> Iterator[Finding]:
    tagged = knowledge["tag"] >= 0
    fewest_tagged = int(tagged.sum("unit").min())
    for version in VERSIONS:
        eleven = 100 * knowledge["best_modulus"].sel(version=version, modulus=11)
        stated = finding(
            version,
            f"tagged units that prefer mod 11, {HOW[version]} (%)",
            eleven.sel(source="units").where(tagged).mean("unit"),
            above(50),
            control(
                "noise units", eleven.sel(source="noise").mean("unit"), percent_of(knowledge.sizes["unit"])
            ),
            within=percent_of(max(1, fewest_tagged)),
        )
        yield from with_effect(stated)


@claim("P23", "a unit's row is the peak of its response (Proposition 1)", evidence="proposition_1")
def peaks(proposition: xr.Dataset, prototypes: xr.Dataset) -> Iterator[Finding]:
    recipe = ", ".join(dict.fromkeys(prototypes["recipe"].values))
    measured = (
        f"The distances are the phased painter's, on the recipe {recipe}. {caveats(prototypes, PHASED)}"
    )
    nearness = (
        reference("nearest real input, ‖x − W‖ / ‖W‖", prototypes["nearest_input"], within=POSITIVE),
        reference("median ‖x‖", prototypes["input_length"], within=POSITIVE),
        reference("median ‖W‖", prototypes["row_length"], within=POSITIVE),
    )
    for statement in proposition["statement"].values:
        for version in VERSIONS:
            holds = proposition.sel(statement=statement, version=version)
            yield Finding(
                part=f"{statement}.{version}",
                measure=f"random units on which {holds['wording'].item()} (%)",
                estimate=exactly(holds["holds"].item()),
                criterion=at_least(100),
                recipe="",
                condition=f"({statement}) {'as printed' if version == 'as_published' else 'as corrected'}",
                paper="100",
                controls=nearness if statement == "iii" else (),
                note=measured.strip() if statement == "iii" else "",
            )


@claim_on(
    PHASED, "P26", "the tagged units are the ones that know the operator", evidence="figure_11_knowledge"
)
def tags_match_knowledge(knowledge: xr.Dataset) -> Iterator[Finding]:
    for version in VERSIONS:
        measured = knowledge.sel(version=version)
        yield finding(
            version,
            f"tagged units that know op best, {HOW[version]}, less the null's 95th percentile",
            (measured["overlap"] - measured["overlap_threshold"]).where((measured["tag"] >= 0).any("unit")),
            above(0),
            reference("their number", measured["overlap"], within=POSITIVE),
            reference("with shuffled tags", measured["overlap_mean"], within=POSITIVE),
        )
