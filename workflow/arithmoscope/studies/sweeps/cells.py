"""A sweep's cells: each combination of its values, as networks to train.

The papers, the experiments and a user's own sweeps all list their networks through `sweep_cells`.
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import Any

from arithmoscope.errors import UserError
from arithmoscope.studies.networks import Member, Networks
from arithmoscope.studies.settings.sweep import Sweep
from arithmoscope.studies.sweeps import modular_settings, painter_settings
from arithmoscope.studies.sweeps.arm import Arm, Cell
from arithmoscope.studies.sweeps.modular_cells import modular_cell
from arithmoscope.studies.sweeps.painter_cells import painter_cell
from arithmoscope.validation import did_you_mean

MOST_NETWORKS = 10_000
FAMILIES = {
    **dict.fromkeys([*modular_settings.RECIPES, modular_settings.CONFIGURED], "modular"),
    **dict.fromkeys([*painter_settings.RECIPES, painter_settings.CONFIGURED], "painting"),
}


def sweep_cells(sweep: Sweep, networks: Networks, folder: str = "") -> list[Cell]:
    """Enter each cell's networks. A `folder` such as `trunk_{trunk}` names the cells in place of digests."""
    combinations = [*_combinations(sweep)]
    recipes = [str(changes.pop("recipe", sweep.recipe)) for changes in combinations]
    if unknown := [recipe for recipe in recipes if recipe not in FAMILIES]:
        raise UserError(f"There is no recipe {unknown[0]!r}; {did_you_mean(unknown[0], FAMILIES)}")
    if len({FAMILIES[recipe] for recipe in recipes}) > 1:
        raise UserError("One sweep cannot have both modular networks and painters.")
    make_cell = modular_cell if FAMILIES[recipes[0]] == "modular" else painter_cell
    return [
        make_cell(recipe, changes, sweep.seeds, networks, folder)
        for recipe, changes in zip(recipes, combinations, strict=True)
    ]


def members_of(arms: Iterable[Arm], networks: Networks) -> list[Member]:
    """List the networks of a paper or an experiment, each with its arm's labels."""
    members = []
    for arm in arms:
        for cell in sweep_cells(arm.sweep, networks, arm.folder):
            labels = {name: text.format_map(cell.values) for name, text in arm.labels.items()}
            members += [replace(member, labels={**member.labels, **labels}) for member in cell.members]
    return members


def flatten_settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Write `phase2: {steps: 9}` as `phase2.steps: 9`."""
    flat: dict[str, Any] = {}
    for key, value in settings.items():
        if isinstance(value, dict):
            flat |= {f"{key}.{name}": inner for name, inner in value.items()}
        else:
            flat[key] = value
    return flat


def _combinations(sweep: Sweep) -> Iterator[dict[str, Any]]:
    fixed = flatten_settings(sweep.set)
    varied = flatten_settings(sweep.vary)
    task = {"task": sweep.task} if sweep.task else {}
    given = [*task, *fixed, *varied]
    if twice := [key for key in given if given.count(key) > 1]:
        raise UserError(f"{twice[0]} is given twice. Set it, or vary it.")
    if {"seed", "seeds"} & {*given}:
        raise UserError("Every sweep is crossed with seeds. Give their number beside `vary`, as in seeds: 5.")
    if listed := [key for key, value in fixed.items() if isinstance(value, list)]:
        raise UserError(f"set.{listed[0]} is a list. Put it under `vary`.")
    lists = {key: values if isinstance(values, list) else [values] for key, values in varied.items()}
    if empty := [key for key, values in lists.items() if not values]:
        raise UserError(f"vary.{empty[0]} needs a list of values, such as [0.3, 1].")
    if (count := sweep.seeds * math.prod(map(len, lists.values()))) > MOST_NETWORKS:
        raise UserError(f"It has {count:,} networks, past the limit of {MOST_NETWORKS:,}.")
    return (task | fixed | dict(zip(lists, values, strict=True)) for values in product(*lists.values()))
