"""A sweep's cells: each combination of its values, as networks to train.

The papers, the experiments and a user's own sweeps all list their networks through `sweep_cells`.
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import Any

from arithmoscope.errors import UserError
from arithmoscope.studies.cost import Cost
from arithmoscope.studies.networks import Member, Networks
from arithmoscope.studies.settings.sweep import Sweep
from arithmoscope.studies.sweeps import modular_settings, painter_settings
from arithmoscope.studies.sweeps.arm import Arm, Cell
from arithmoscope.studies.sweeps.loop_cells import loop_cell
from arithmoscope.studies.sweeps.modular_cells import modular_cell
from arithmoscope.studies.sweeps.own_parts import OPTIONS
from arithmoscope.studies.sweeps.painter_cells import painter_cell
from arithmoscope.validation import did_you_mean

MOST_NETWORKS = 10_000
CASE = "case"  # the dimension along which a sweep's `cases` lie
CELL_OF_RECIPE = {
    **dict.fromkeys([*modular_settings.RECIPES, modular_settings.CONFIGURED], modular_cell),
    **dict.fromkeys([*painter_settings.RECIPES, painter_settings.CONFIGURED], painter_cell),
}


def sweep_cells(sweep: Sweep, networks: Networks, folder: str = "") -> list[Cell]:
    """Enter each cell's networks. A `folder` such as `trunk_{trunk}` names the cells in place of digests."""
    cells = []
    for case, changes in _combinations(sweep):
        cell = _cell(sweep, changes, networks, folder)
        cells.append(cell._replace(values={CASE: case, **cell.values}) if case else cell)
    if len({cell.design.family for cell in cells}) > 1:
        raise UserError("One sweep cannot have both modular networks and painters.")
    return cells


def members_of(arms: Iterable[Arm], networks: Networks) -> list[Member]:
    """List the networks of a paper or an experiment, each with its arm's labels."""
    members = []
    for arm in arms:
        for cell in sweep_cells(arm.sweep, networks, arm.folder):
            labels = {name: text.format_map(cell.values) for name, text in arm.labels.items()}
            members += [replace(member, labels={**member.labels, **labels}) for member in cell.members]
    return members


def varied_names(sweep: Sweep) -> list[str]:
    """Name the dimensions of a sweep's cells."""
    varied = [*_flatten(sweep.vary)]
    return [CASE, *varied] if sweep.cases else varied


def _cell(sweep: Sweep, changes: dict[str, Any], networks: Networks, folder: str) -> Cell:
    seeds = range(sweep.first_seed, sweep.first_seed + sweep.seeds)
    if "train" in changes:
        if sweep.recipe != Sweep.recipe:
            raise UserError("Your own loop takes no recipe. Give its settings under `set`.")
        return loop_cell(changes, seeds, Cost(sweep.minutes, sweep.mem_mb), networks)
    if (sweep.minutes, sweep.mem_mb) != (Sweep.minutes, Sweep.mem_mb):
        raise UserError("minutes and mem_mb are for your own loop. A recipe's cost is worked out.")
    recipe = str(changes.pop("recipe", sweep.recipe))
    if recipe not in CELL_OF_RECIPE:
        raise UserError(f"There is no recipe {recipe!r}; {did_you_mean(recipe, CELL_OF_RECIPE)}")
    for key, value in changes.items():
        if isinstance(value, list) and key.partition(".")[0] not in OPTIONS.values():
            raise UserError(f"{key} is a list. To try each of its values, put it under `vary`.")
    return CELL_OF_RECIPE[recipe](recipe, changes, seeds, networks, folder)


def _flatten(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Write `phase2: {steps: 9}` as `phase2.steps: 9`."""
    flat: dict[str, Any] = {}
    for key, value in settings.items():
        if isinstance(value, dict):
            flat |= {f"{key}.{name}": inner for name, inner in value.items()}
        else:
            flat[key] = value
    return flat


def _combinations(sweep: Sweep) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield each cell's case, if the sweep has any, and its settings. A case overrides those of all cells."""
    heading = {key: value for key, value in (("task", sweep.task), ("train", sweep.train)) if value}
    fixed = _flatten(sweep.set)
    lists = {
        key: values if isinstance(values, list) else [values] for key, values in _flatten(sweep.vary).items()
    }
    cases = {name: _flatten(settings or {}) for name, settings in sweep.cases.items()} or {"": {}}
    in_cases = {key for settings in cases.values() for key in settings}
    given = [*heading, *fixed, *lists]
    if twice := [key for key in given if given.count(key) > 1 or (key in lists and key in in_cases)]:
        raise UserError(f"{twice[0]} is given twice. Set it, or vary it.")
    if {"seed", "seeds"} & {*given, *in_cases}:
        raise UserError("Every sweep is crossed with seeds. Give their number beside `vary`, as in seeds: 5.")
    if sweep.cases and CASE in (*given, *in_cases):
        raise UserError(f"A sweep with cases cannot have a setting named {CASE}.")
    if empty := [key for key, values in lists.items() if not values]:
        raise UserError(f"vary.{empty[0]} needs a list of values, such as [0.3, 1].")
    if (count := sweep.seeds * len(cases) * math.prod(map(len, lists.values()))) > MOST_NETWORKS:
        raise UserError(f"It has {count:,} networks, past the limit of {MOST_NETWORKS:,}.")
    for case, *values in product(cases, *lists.values()):
        yield case, heading | fixed | cases[case] | dict(zip(lists, values, strict=True))
