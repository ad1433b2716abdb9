"""Where one pair of architectures ranks among the six MMDs of a table."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import xarray as xr

from arithmoscope.claims.claim import Control, Finding, Reference
from arithmoscope.claims.criterion import above, at_least
from arithmoscope.claims.estimate import Estimate, from_draws
from arithmoscope.studies.manifolds.claims.findings import finding
from arithmoscope.studies.manifolds.names import NAMES
from arithmoscope.studies.manifolds.selection import PAIRS

CLOSEST = ("attention_0", "attention_1")
FARTHEST = ("mlp_add", "mlp_concat")


def rank_findings(
    networks: xr.Dataset,
    table: xr.Dataset,
    *part: str,
    condition: str,
    farthest: bool = True,
    primary: bool = True,
    note: str = "",
) -> Iterator[Finding]:
    """Test that the attention pair's MMD is the smallest and, if asked, the two MLPs' the largest.

    `table` is `discrepancies` at one quantity, kernel and unit. Margins are in MMD², which has the MMD's
    order and no floor at zero.
    """
    six_pairs = table.isel(pair=slice(len(PAIRS)))
    halves = table.overall.values[len(PAIRS) :]
    squared = np.column_stack([six_pairs.overall, six_pairs.resampled])
    count = int(six_pairs.networks.min())
    floor = Estimate(float(np.nanmax(halves)) if np.isfinite(halves).any() else None)
    undefined = min(int((networks.architecture == architecture).sum()) for architecture in NAMES) - count
    too_few = table.unit.item() == "networks" and count == 1 and not undefined
    if too_few:
        note = f"{note} An MMD between whole networks needs two of each architecture.".strip()
    ranks = [("closest", CLOSEST, 1, "the next smallest MMD², less the attention pair's")]
    if farthest:
        ranks.append(("farthest", FARTHEST, -1, "the two MLPs' MMD², less the next largest"))
    for name, pair, sign, measure in ranks:
        row = PAIRS.index(pair)
        margin = _margin(squared, row, sign)
        one_kernel_margin = _margin(six_pairs.on_one_kernel.values, row, sign)
        pair_mmd = from_draws(squared[row, 0], squared[row, 1:], count)
        estimate = Estimate(None, networks=count) if too_few else from_draws(margin[0], margin[1:], count)
        # Halves of one architecture differ by chance alone. A margin no larger than that shows little.
        chance = at_least(abs(float(margin[0])))
        yield finding(
            networks,
            part[0],
            name,
            *part[1:],
            measure=measure,
            estimate=replace(estimate, undefined=estimate.undefined + undefined),
            criterion=above(0),
            primary=primary,
            condition=f"the {name} pair by {condition}",
            controls=[
                Reference(f"MMD² of {NAMES[pair[0]]} and {NAMES[pair[1]]}", pair_mmd),
                Control("largest MMD² between the halves of one architecture", floor, criterion=chance),
                Reference(
                    "the margin between networks at one bandwidth for all pairs",
                    Estimate(float(one_kernel_margin) if np.isfinite(one_kernel_margin) else None),
                ),
            ],
            note=note,
        )


def _margin(squared: np.ndarray, row: int, sign: int) -> np.ndarray:
    """By how much one row is the smallest (sign 1) or the largest (sign −1) of all."""
    return (sign * (np.delete(squared, row, axis=0) - squared[row])).min(axis=0)
