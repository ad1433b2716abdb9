"""Claims about gradient symmetricity and distance irrelevance: M12 to M14."""

from collections.abc import Iterator

import numpy as np
import xarray as xr

from arithmoscope.claims.claim import Finding, Reference, claim
from arithmoscope.claims.criterion import above, at_least
from arithmoscope.claims.estimate import over_networks, resampled
from arithmoscope.modular.analyses.selection import NAMES, select
from arithmoscope.modular.claims.findings import finding, smallest_margin
from arithmoscope.modular.claims.orderings import rank_findings

FIGURE = "figure_08_older_metrics"
# Appendix E.2 says which MLP is lowest and which highest.
EXTREMES = {
    "gradient_symmetricity": ("mlp_concat", "mlp_add"),
    "distance_irrelevance": ("mlp_add", "mlp_concat"),
}


@claim("M12", "The two MLPs sit at opposite extremes of both older metrics (Figure 8).", evidence=FIGURE)
def opposite_extremes(behaviour: xr.Dataset) -> Iterator[Finding]:
    for metric, (lowest, highest) in EXTREMES.items():
        values = _averages(behaviour, metric)
        for end, own, sign in (("lowest", lowest, -1), ("highest", highest, 1)):
            others = [other for other in NAMES if other != own]
            yield finding(
                select(behaviour),
                metric,
                end,
                measure=f"the margin by which {NAMES[own]} has the {end} mean",
                estimate=smallest_margin((sign * values[own], sign * values[other]) for other in others),
                criterion=above(0),
                controls=[Reference(NAMES[own], over_networks(values[own]))],
            )


@claim("M13", "Neither older metric always tells the attention pair apart (Appendix E).", evidence=FIGURE)
def overlapping_ranges(behaviour: xr.Dataset) -> Iterator[Finding]:
    networks = select(behaviour)
    for metric in EXTREMES:
        values = _averages(behaviour, metric)
        pair = [values[own][np.isfinite(values[own])] for own in ("attention_0", "attention_1")]
        yield finding(
            networks.isel(network=networks.architecture.isin(["attention_0", "attention_1"]).values),
            metric,
            measure="overlap of the two ranges, negative for a gap",
            estimate=resampled(_overlap, *pair),
            criterion=at_least(0),
            controls=[Reference("AUC, Attention 1.0 above 0.0", resampled(_auc, *pair, draws=500))],
            note="Ranges widen with more networks, so a gap among few is weak evidence.",
        )


@claim(
    "M14", "The attention pair is closest under the older metrics too (Tables 3 and 4).", evidence="table_3"
)
def closest_under_older_metrics(behaviour: xr.Dataset, discrepancies: xr.Dataset) -> Iterator[Finding]:
    for quantity in (f"{metric}{suffix}" for suffix in ("", "_avg") for metric in EXTREMES):
        table = discrepancies.sel(quantity=quantity, kernel="plain", unit="networks")
        yield from rank_findings(select(behaviour), table, quantity, farthest=False)


def _averages(behaviour: xr.Dataset, metric: str) -> dict[str, np.ndarray]:
    return {own: select(behaviour, own)[metric].sel(statistic="avg").values for own in NAMES}


def _overlap(x: np.ndarray, y: np.ndarray) -> float:
    return float(min(x.max(), y.max()) - max(x.min(), y.min()))


def _auc(x: np.ndarray, y: np.ndarray) -> float:
    """The chance that a draw from y exceeds one from x, a tie counting half."""
    return float(np.sign(y[:, None] - x).mean() + 1) / 2
