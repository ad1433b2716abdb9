"""Claims about gradient symmetricity and distance irrelevance: M12 to M14, and M20."""

from collections.abc import Iterator

import numpy as np
import xarray as xr

from arithmoscope.claims.claim import Finding, Reference
from arithmoscope.claims.criterion import above, at_least
from arithmoscope.claims.estimate import (
    FEWEST_FOR_INTERVAL,
    Estimate,
    by_construction,
    over_networks,
    resampled,
)
from arithmoscope.claims.intervals import CORRELATION, SHARE
from arithmoscope.claims.margin import smallest_margin
from arithmoscope.studies.manifolds.claims.findings import claim_at_each_length, finding
from arithmoscope.studies.manifolds.claims.orderings import rank_findings
from arithmoscope.studies.manifolds.names import NAMES
from arithmoscope.studies.manifolds.selection import select

FIGURE = "figure_08_older_metrics"
# Appendix E.2 says which MLP is lowest and which highest.
EXTREMES = {
    "gradient_symmetricity": ("mlp_concat", "mlp_add"),
    "distance_irrelevance": ("mlp_add", "mlp_concat"),
}
RANGES = {"gradient_symmetricity": CORRELATION, "distance_irrelevance": SHARE}
SYMMETRIC = "by construction MLP-Add has 1, the greatest possible value, so only a tie would do it."
PAPERS_COUNT = 703  # networks of each architecture
GAP = f"A gap among fewer networks than the paper's {PAPERS_COUNT} refutes nothing."


@claim_at_each_length(
    "M12", "The two MLPs sit at opposite extremes of both older metrics (Figure 8).", evidence=FIGURE
)
def opposite_extremes(behaviour: xr.Dataset) -> Iterator[Finding]:
    for metric, (lowest, highest) in EXTREMES.items():
        values = _averages(behaviour, metric)
        for end, architecture, sign in (("lowest", lowest, -1), ("highest", highest, 1)):
            others = [other for other in NAMES if other != architecture]
            symmetric = (metric, architecture) == ("gradient_symmetricity", "mlp_add")
            mean = (
                by_construction(values[architecture])
                if symmetric
                else over_networks(values[architecture], RANGES[metric])
            )
            yield finding(
                select(behaviour),
                metric,
                end,
                measure=f"the margin by which {NAMES[architecture]} has the {end} mean",
                estimate=smallest_margin(
                    (sign * values[architecture], sign * values[other]) for other in others
                ),
                criterion=above(0),
                condition=f"the {end} {_in_words(metric)}",
                controls=[Reference(NAMES[architecture], mean)],
                cannot_fail=SYMMETRIC if symmetric else "",
            )


@claim_at_each_length(
    "M13", "Neither older metric always tells the attention pair apart (Appendix E).", evidence=FIGURE
)
def overlapping_ranges(behaviour: xr.Dataset) -> Iterator[Finding]:
    networks = select(behaviour)
    for metric in EXTREMES:
        values = _averages(behaviour, metric)
        sides = [values["attention_0"], values["attention_1"]]
        pair = [side[np.isfinite(side)] for side in sides]
        count = min(map(len, pair))
        undefined = max(int((~np.isfinite(side)).sum()) for side in sides)
        overlap = _overlap(*pair) if count >= FEWEST_FOR_INTERVAL else None
        # More networks can only widen an overlap, and resampling only shrinks it: it has no interval.
        certain = note = ""
        if overlap is None:
            note = f"A range needs {FEWEST_FOR_INTERVAL} networks."
        elif overlap >= 0:
            certain = "one overlap shows that the metric can fail"
        elif count >= PAPERS_COUNT:
            certain = "the networks are as many as the paper's"
        else:
            note = GAP
        yield finding(
            networks.isel(network=networks.architecture.isin(["attention_0", "attention_1"]).values),
            metric,
            measure="overlap of the two ranges, negative for a gap",
            estimate=Estimate(overlap, networks=count, undefined=undefined, certain=certain),
            criterion=at_least(0),
            controls=[Reference("AUC, Attention 1.0 above 0.0", resampled(_auc, *pair, draws=500))],
            note=note,
            condition=_in_words(metric),
        )


@claim_at_each_length(
    "M14",
    "The attention pair is closest under the older metrics too (Tables 3 and 4).",
    evidence="table_3",
    each_optimiser=True,
)
def closest_under_older_metrics(behaviour: xr.Dataset, discrepancies: xr.Dataset) -> Iterator[Finding]:
    for suffix, which in (("", ""), ("_avg", ", on its mean alone")):
        for metric in EXTREMES:
            quantity = f"{metric}{suffix}"
            table = discrepancies.sel(quantity=quantity, kernel="plain", unit="networks")
            yield from rank_findings(
                select(behaviour), table, quantity, condition=_in_words(metric) + which, farthest=False
            )


@claim_at_each_length(
    "M20",
    "Attention 1.0 spans a wide range between the MLPs, and Attention 0.0 lies nearer MLP-Add (Appendix E).",
    evidence=FIGURE,
)
def between_the_mlps(behaviour: xr.Dataset) -> Iterator[Finding]:
    networks = select(behaviour)
    values = {
        metric: {name: side[np.isfinite(side)] for name, side in _averages(behaviour, metric).items()}
        for metric in EXTREMES
    }
    symmetricity = values["gradient_symmetricity"]
    sides = [symmetricity[name] for name in ("attention_1", "mlp_add", "mlp_concat")]
    too_few = 0 < len(sides[0]) < FEWEST_FOR_INTERVAL
    note = f"A range needs {FEWEST_FOR_INTERVAL} networks." if too_few else ""
    no_range = Estimate(None, networks=len(sides[0]))
    yield finding(
        networks,
        "wide",
        measure="Attention 1.0's 10th to 90th percentile of gradient symmetricity, over the MLPs' gap",
        estimate=no_range if too_few else resampled(_span, *sides, draws=1000),
        criterion=at_least(0.25),
        primary=False,
        paper="a wide range",
        note=note,
    )
    yield finding(
        networks,
        "wide",
        "effect",
        measure="that range of Attention 1.0's, less the wider MLP's",
        estimate=no_range if too_few else resampled(_wider, *sides, draws=1000),
        criterion=above(0),
        condition="the wide range",
        note=note,
    )
    for metric, averages in values.items():
        add = averages["mlp_add"].mean() if averages["mlp_add"].size else np.nan
        learned, constant = (abs(averages[name] - add) for name in ("attention_1", "attention_0"))
        yield finding(
            networks,
            "nearer",
            metric,
            measure="Attention 1.0's distance from MLP-Add's mean, less Attention 0.0's",
            estimate=smallest_margin([(learned, constant)]),
            criterion=above(0),
            condition=f"Attention 0.0 being nearer by {_in_words(metric)}",
        )


def _in_words(metric: str) -> str:
    return metric.replace("_", " ")


def _spread(values: np.ndarray) -> float:
    return float(np.ptp(np.percentile(values, [10, 90])))


def _span(learned: np.ndarray, add: np.ndarray, concat: np.ndarray) -> float:
    return _spread(learned) / (abs(add.mean() - concat.mean()) or np.nan)


def _wider(learned: np.ndarray, add: np.ndarray, concat: np.ndarray) -> float:
    return _spread(learned) - max(_spread(add), _spread(concat))


def _averages(behaviour: xr.Dataset, metric: str) -> dict[str, np.ndarray]:
    """Each architecture's values of a metric's average, one for each network."""
    return {name: select(behaviour, name)[metric].sel(statistic="avg").values for name in NAMES}


def _overlap(x: np.ndarray, y: np.ndarray) -> float:
    return float(min(x.max(), y.max()) - max(x.min(), y.min()))


def _auc(x: np.ndarray, y: np.ndarray) -> float:
    """The chance that a draw from y exceeds one from x, a tie counting half."""
    return float(np.sign(y[:, None] - x).mean() + 1) / 2
