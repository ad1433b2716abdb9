"""The parts of a sweep: its cells, and the named sweeps in which the papers and the experiments come."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from arithmoscope.studies.networks import Member
from arithmoscope.studies.settings.sweep import Sweep
from arithmoscope.studies.specification import Design


class Arm(NamedTuple):
    """A sweep whose cells have names. `folder` and `labels` may hold a setting's name in braces."""

    folder: str
    sweep: Sweep
    labels: Mapping[str, str]


class Cell(NamedTuple):
    """One combination of a sweep. `values` has the recipe and each setting that it changes, as understood."""

    values: dict[str, Any]
    members: list[Member]
    design: Design  # of a phased painter, the last phase's


def cell_folder(folder: str, values: Mapping[str, Any], design: Design) -> str:
    """Name a cell by its arm's `folder`, or else by its design, so that it is the same in every sweep."""
    return folder.format_map(values).replace(".", "_") or f"cell_{design.key[:10]}"
