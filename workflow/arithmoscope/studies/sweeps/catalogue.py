"""A user's sweep as a study: its cells' networks, and what is made from them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from arithmoscope.errors import UserError
from arithmoscope.studies.catalogue import Analysis, Catalogue
from arithmoscope.studies.cost import Cost
from arithmoscope.studies.networks import Member, Networks
from arithmoscope.studies.settings.sweep import Sweep
from arithmoscope.studies.study import Study
from arithmoscope.studies.sweeps.arm import Cell
from arithmoscope.studies.sweeps.cells import sweep_cells, varied_names
from arithmoscope.studies.sweeps.modular_settings import refuse_idle_settings
from arithmoscope.validation import refusal

PREFIX = "sweep_"


def sweep_study(name: str, sweep: Sweep, networks: Networks, user_analyses: Sequence[Path]) -> Study:
    """Make the study `sweep_NAME`. A user's analyses need a recording, and so a modular network."""
    try:
        cells = _checked_cells(name, sweep, networks)
    except UserError as error:
        raise refusal([f"sweeps.{name}: {error}"]) from None
    family = cells[0].design.family
    varied = varied_names(sweep)
    catalogue = Catalogue(
        analyses=[Analysis(f"sweeps.{family}_outcome", cost=Cost(0.15, 1200), dataset="outcome")],
        figures=[f"sweeps.{figure}" for figure in _figures(family, varied)],
        by_value=["outcome"],
        user_analyses=user_analyses if family == "modular" else (),
    )
    return Study(
        PREFIX + name,
        f"Sweep: {name}",
        family,
        catalogue,
        _labelled_members(cells, varied),
        getattr(networks, family).analysis,
        question=_describe(cells, varied, sweep.seeds),
        dimensions=[*varied, "seed"],
    )


def _figures(family: str, varied: Sequence[str]) -> list[str]:
    """With up to one varied setting, the first figure has the curves and what was learned in it."""
    is_modular, is_crossed = family == "modular", len(varied) > 1
    shown = {
        "learning": True,
        "curves": is_crossed,
        "learned": is_crossed and is_modular,
        "structure": is_modular,
    }
    return [name for name, is_shown in shown.items() if is_shown]


def _checked_cells(name: str, sweep: Sweep, networks: Networks) -> list[Cell]:
    """List the cells, unless a setting would seem to have been tried and to have had no effect."""
    if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,39}", name, re.ASCII):
        raise UserError("A sweep's name must be up to 40 letters, digits, - and _.")
    cells = sweep_cells(sweep, networks)
    if by_recipe := [cell for cell in cells if "training" in cell.design.settings]:
        changed = dict.fromkeys(key for cell in by_recipe for key in cell.values)
        refuse_idle_settings(changed, [cell.design for cell in by_recipe])
    steps_by_network: dict[str, int] = {}
    for cell in cells:
        steps = cell.values.get("steps", 0)
        earlier = steps_by_network.setdefault(cell.members[0].name, steps)
        if earlier != steps:
            raise UserError(f"steps {earlier} and {steps} are one cell, since training runs in whole epochs.")
    return cells


def _labelled_members(cells: Sequence[Cell], varied: Sequence[str]) -> list[Member]:
    """Give each network its cell's values as labels. A value that is listed twice counts once."""
    members: dict[tuple[Any, ...], Member] = {}
    for cell in cells:
        place = {key: _label(cell.values[key]) for key in varied}
        for member in cell.members:
            labels = {**member.labels, "recipe": cell.values["recipe"], **place}
            members.setdefault((*place.values(), labels["seed"]), replace(member, labels=labels))
    return [*members.values()]


def _label(value: Any) -> str | float:
    """Turn a value into a number or text, which is what NetCDF's coordinates can be."""
    if isinstance(value, list | dict):
        return str(value)
    return str(value).lower() if value is None or isinstance(value, bool) else value


def _describe(cells: Sequence[Cell], varied: Sequence[str], seeds: int) -> str:
    sentences = []
    fixed = [
        f"{key} {_label(value)}"
        for key, value in cells[0].values.items()
        if key not in varied and all(cell.values.get(key) == value for cell in cells)
    ]
    if fixed:
        sentences.append(f"All cells have {', '.join(fixed)}.")
    if varied:
        sentences.append(f"The sweep varies {' and '.join(varied)}.")
    sentences.append(f"Each cell has {seeds} {'seed' if seeds == 1 else 'seeds'}.")
    return " ".join(sentences)
