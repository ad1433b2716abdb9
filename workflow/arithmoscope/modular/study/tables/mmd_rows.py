"""The rows that Tables 1–4 share."""

from collections.abc import Mapping, Sequence

import xarray as xr

from arithmoscope.measures.mmd import Discrepancy
from arithmoscope.modular.study.selection import NAMES
from arithmoscope.report.tables import Rows

PAPERS_TEST = {"": ("plain", "points")}
METHOD = (
    "“MMD” is the root of the unbiased MMD², with a Gaussian kernel at the median distance. A p-value is at "
    "least 1/(1 + permutations). The last rows of each part split one architecture in halves, and should "
    "show nothing. “Networks” counts the smaller side, and “capped” the runs that ended with the stopping "
    "rule unmet."
)


def mmd_rows(
    discrepancies: xr.Dataset,
    parts: Mapping[str, tuple[str, Sequence[float]]],
    tests: Mapping[str, tuple[str, str]] = PAPERS_TEST,
) -> Rows:
    """`parts` holds each quantity's heading and the paper's six values; `tests`, kernels and units."""
    rows = []
    for quantity, (heading, paper) in parts.items():
        for index in range(discrepancies.sizes["pair"]):
            pair = discrepancies.sel(quantity=quantity).isel(pair=index)
            first, second = NAMES[pair["first"].item()], NAMES[pair["second"].item()]
            row: dict[str, object] = {
                "part": heading,
                "comparison": f"{first}, halves" if first == second else f"{first} vs {second}",
                "paper": paper[index] if index < len(paper) else None,
            }
            for prefix, (kernel, unit) in tests.items():
                test = pair.sel(kernel=kernel, unit=unit)
                found = Discrepancy(test.squared.item(), test.p_value.item())
                row |= {
                    f"{prefix}MMD": found.root,
                    f"{prefix}MMD²": found.squared,
                    f"{prefix}p": found.p_value,
                }
            rows.append(row | {"networks": pair.networks.item(), "capped": pair.capped.item()})
    return rows
