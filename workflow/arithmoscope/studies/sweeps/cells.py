"""A sweep's cells: each combination of its values, as networks to train.

A cell's name is a digest of its whole settings. So it is the same cell however its values are written,
whatever else the sweep holds, and in whichever sweep it occurs.
"""

import json
import math
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any, NamedTuple

from arithmoscope.errors import UserError
from arithmoscope.pipeline.results import plain_settings
from arithmoscope.store.memo import digest
from arithmoscope.studies.catalogue import Member
from arithmoscope.studies.settings.sweep import Sweep
from arithmoscope.studies.sweeps import modular_settings as modular
from arithmoscope.studies.sweeps import painter_settings as painting
from arithmoscope.studies.sweeps.modular_cells import Trainings as ModularTrainings
from arithmoscope.studies.sweeps.painter_cells import Trainings as PaintingTrainings
from arithmoscope.validation import did_you_mean

MOST_NETWORKS = 10_000
FAMILIES = {
    **dict.fromkeys([*modular.RECIPES, modular.CONFIGURED], "modular"),
    **dict.fromkeys([*painting.RECIPES, painting.CONFIGURED], "painting"),
}


class Run(NamedTuple):
    """What this run trains already, so that no network is trained twice."""

    networks: ModularTrainings
    painters: PaintingTrainings


class Cell(NamedTuple):
    """`values` has the recipe and each setting that is set or varied, as understood."""

    values: dict[str, Any]
    members: list[Member]


def sweep_cells(sweep: Sweep, run: Run, folder: str = "") -> list[Cell]:
    """`folder` names the cells in place of their digests, as in `trunk_{trunk}`."""
    combinations = [*_combinations(sweep)]
    recipes = [str(changes.pop("recipe", sweep.recipe)) for changes in combinations]
    if unknown := [recipe for recipe in recipes if recipe not in FAMILIES]:
        raise UserError(f"There is no recipe {unknown[0]!r}; {did_you_mean(unknown[0], FAMILIES)}")
    if len({FAMILIES[recipe] for recipe in recipes}) > 1:
        raise UserError("One sweep cannot have both modular networks and painters.")
    cell = _modular_cell if FAMILIES[recipes[0]] == "modular" else _painter_cell
    cells = [cell(*one, sweep.seeds, run, folder) for one in zip(recipes, combinations, strict=True)]
    if cell is _modular_cell and not folder:
        modular.refuse_idle_settings(combinations[0], [one.members[0].trainings[0].settings for one in cells])
    lengths: dict[str, int] = {}
    for values, (member, *_) in cells:
        if (other := lengths.setdefault(member.name, values.get("steps", 0))) != values.get("steps", 0):
            raise UserError(
                f"steps {other} and {values['steps']} are one cell, since training runs in whole epochs."
            )
    return cells


def flatten_settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    """`phase2: {steps: 9}` is `phase2.steps: 9`."""
    flat: dict[str, Any] = {}
    for key, value in settings.items():
        flat |= (
            {f"{key}.{name}": own for name, own in value.items()} if isinstance(value, dict) else {key: value}
        )
    return flat


def _combinations(sweep: Sweep) -> Iterator[dict[str, Any]]:
    fixed, varied = flatten_settings(sweep.set), flatten_settings(sweep.vary)
    given = [*["task"] * bool(sweep.task), *fixed, *varied]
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
    fixed = ({"task": sweep.task} if sweep.task else {}) | fixed
    return (fixed | dict(zip(lists, values, strict=True)) for values in product(*lists.values()))


def _modular_cell(recipe: str, changes: Mapping[str, Any], seeds: int, run: Run, folder: str) -> Cell:
    model, training, _, table, values = modular.plan_network(
        recipe, changes, run.networks, limited=not folder
    )
    group = folder.format_map(values).replace(".", "_") or _cell_name(
        {"model": model, "training": training, "table": table and str(table)}
    )
    architecture, population = values.get("architecture", model.kind), "experiment" if folder else "sweep"
    members = run.networks.members(group, architecture, population, seeds, model, training, table)
    return Cell({"recipe": recipe, **values}, [*members])


def _painter_cell(recipe: str, changes: Mapping[str, Any], seeds: int, run: Run, folder: str) -> Cell:
    model, stages, values = painting.plan_painter(recipe, changes, run.painters)
    group, population = folder.format_map(values) or _cell_name, values.get("training", "phased")
    named = "" if recipe == painting.CONFIGURED else recipe
    members = [
        run.painters.member(group, population, model.variant, seed, model, stages, named)
        for seed in range(seeds)
    ]
    return Cell({"recipe": recipe, **values}, members)


def _cell_name(settings: Mapping[str, Any]) -> str:
    return f"cell_{digest(json.dumps(plain_settings(settings)))[:10]}"
