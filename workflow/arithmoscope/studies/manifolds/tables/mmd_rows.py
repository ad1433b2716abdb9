"""The rows that Tables 1–4 share."""

from collections.abc import Mapping, Sequence

import xarray as xr

from arithmoscope.measures.mmd import Discrepancy
from arithmoscope.report.tables import Rows
from arithmoscope.studies.manifolds.names import NAMES
from arithmoscope.studies.manifolds.selection import as_main

PAPERS_TEST = {"": ("plain", "points")}
METHOD = (
    "“MMD” is the root of the unbiased MMD², with a Gaussian kernel at the median distance. A p-value is at "
    "least 1/(1 + permutations). The last rows of each part split one architecture in halves, and should "
    "show nothing. “Networks” counts the smaller side, and “capped” the runs that ended with the stopping "
    "rule unmet."
)
COORDINATES = (
    "The paper's phases are raw inputs, and its centre of mass is that of Appendix G.1 as printed, which "
    "misses planted phases. In remapped coordinates, neighbouring cells are neighbouring phases. "
)


def phase_parts(
    quantity: str, by_maximum: Sequence[float], by_centre_of_mass: Sequence[float]
) -> dict[str, tuple[str, Sequence[float]]]:
    """The parts of a table of `pad` or of `distance`, given the paper's two sets of values."""
    return {
        f"raw_{quantity}_maximum": ("maximum, as published", by_maximum),
        f"printed_{quantity}": ("centre of mass, as published", by_centre_of_mass),
        f"raw_{quantity}_centre_of_mass": ("centre of mass, corrected", ()),
        f"{quantity}_maximum": ("maximum, remapped", ()),
        f"{quantity}_centre_of_mass": ("centre of mass, corrected and remapped", ()),
    }


def mmd_rows(
    discrepancies: xr.Dataset,
    parts: Mapping[str, tuple[str, Sequence[float]]],
    tests: Mapping[str, tuple[str, str]] = PAPERS_TEST,
) -> Rows:
    """A row for each quantity and pair of architectures, with three columns for each test.

    `parts` holds each quantity's heading and the paper's six values; `tests`, kernels and units.
    """
    discrepancies = as_main(discrepancies, "main")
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
                discrepancy = Discrepancy(test.squared.item(), test.p_value.item())
                row |= {
                    f"{prefix}MMD": discrepancy.root,
                    f"{prefix}MMD²": discrepancy.squared,
                    f"{prefix}p": discrepancy.p_value,
                }
            rows.append(row | {"networks": pair.networks.item(), "capped": pair.capped.item()})
    return rows
