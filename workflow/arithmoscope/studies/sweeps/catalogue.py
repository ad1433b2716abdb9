"""A user's sweep as a study: its cells' networks, and what is made from them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from arithmoscope.errors import UserError
from arithmoscope.pipeline.resources import Cost
from arithmoscope.studies.catalogue import Analysis, Catalogue, Member
from arithmoscope.studies.settings.sweep import Sweep
from arithmoscope.studies.study import Study
from arithmoscope.studies.sweeps.cells import FAMILIES, Cell, Run, flatten_settings, sweep_cells
from arithmoscope.validation import refusal

PREFIX = "sweep_"


def sweep_study(name: str, sweep: Sweep, run: Run, own: Sequence[Path]) -> Study:
    """`own` has the files of the user's own analyses, which need a recording and so a modular network."""
    try:
        if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,39}", name, re.ASCII):
            raise UserError("A sweep's name must be up to 40 letters, digits, - and _.")
        cells = sweep_cells(sweep, run)
    except UserError as error:
        raise refusal([f"sweeps.{name}: {error}"]) from None
    family, varied = FAMILIES[cells[0].values["recipe"]], [*flatten_settings(sweep.vary)]
    modular = family == "modular"
    outcome = Analysis(f"sweeps.{family}_outcome", cost=Cost(0.15, 1200), dataset="outcome")
    return Study(
        PREFIX + name,
        f"Sweep: {name}",
        family,
        Catalogue([outcome], figures=["sweeps.learning"], by_value=["outcome"], own=own if modular else ()),
        _labelled_members(cells, varied),
        (run.networks if modular else run.painters).settings.analysis,
        question=_describe(cells[0], varied, sweep.seeds),
        dimensions=[*varied, "seed"],
    )


def _labelled_members(cells: Sequence[Cell], varied: Sequence[str]) -> list[Member]:
    """Each has its cell's values among its labels. A value that is listed twice counts once."""
    members: dict[tuple[Any, ...], Member] = {}
    for values, networks in cells:
        place = {key: _label(values[key]) for key in varied}
        for one in networks:
            labels = {**one.labels, "recipe": values["recipe"], **place}
            members.setdefault((*place.values(), labels["seed"]), replace(one, labels=labels))
    return [*members.values()]


def _label(value: Any) -> str | float:
    """NetCDF's coordinates are numbers or text."""
    return str(value).lower() if value is None or isinstance(value, bool) else value


def _describe(cell: Cell, varied: Sequence[str], seeds: int) -> str:
    fixed = ", ".join(f"{key} {_label(value)}" for key, value in cell.values.items() if key not in varied)
    parts = [
        f"All cells have {fixed}" * bool(fixed),
        f"The sweep varies {' and '.join(varied)}" * bool(varied),
        f"Each cell has {seeds} seed{'s' * (seeds != 1)}",
    ]
    return ". ".join(filter(None, parts)) + "."
