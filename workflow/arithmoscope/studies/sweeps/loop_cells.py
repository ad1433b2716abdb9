"""The networks of a cell that a user's own loop trains."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from arithmoscope.errors import UserError
from arithmoscope.recordings.limits import limit_exceeded
from arithmoscope.source.user_code import UserCode
from arithmoscope.studies.cost import Cost
from arithmoscope.studies.networks import Member, Networks
from arithmoscope.studies.specification import Design, answers_digest
from arithmoscope.studies.sweeps.arm import Cell, cell_folder
from arithmoscope.studies.sweeps.cell_task import CellTask, cell_task
from arithmoscope.studies.sweeps.modular_cells import network_labels
from arithmoscope.validation import checked_value

OWN_LOOP = "your own loop"  # stands for the recipe
TAKEN = ("network", "recipe", "step", "frequency")  # as labels or dimensions of the sweep's dataset


class LoopPlan(NamedTuple):
    """A loop's task, and the settings that it is given: the user's, with `task` and `modulus`."""

    named: CellTask
    settings: dict[str, Any]


def plan_loop(changes: Mapping[str, Any]) -> LoopPlan:
    """Read the task among a loop's settings. All the others are the user's to name."""
    for key in changes:
        if key in TAKEN or not all(part.replace("-", "_").isidentifier() for part in key.split(".")):
            raise UserError(f"{key} cannot be the name of a setting for your loop. Choose another word.")
    if "task" not in changes and "modulus" not in changes:
        raise UserError("Your own loop needs a task, such as `task: a+b mod 23`.")
    modulus = checked_value(int | None, changes.get("modulus"), "modulus")
    named = cell_task(changes.get("task"), modulus, modulus is not None)
    if why := limit_exceeded(named.task.order, []):
        raise UserError(f"A network for {named.task.name} {why}")
    settings: dict[str, Any] = {}
    for key, value in changes.items():
        outer, dot, inner = key.partition(".")
        settings[outer] = {**settings.get(outer, {}), inner: value} if dot else value
    return LoopPlan(named, settings | {"task": named.task.name, "modulus": named.task.order})


def loop_cell(changes: Mapping[str, Any], seeds: range, cost: Cost, networks: Networks) -> Cell:
    loop = UserCode.parse(changes["train"], "train")
    named, settings = plan_loop({key: value for key, value in changes.items() if key != "train"})
    sections = {"loop": loop.name, "file": loop.file.name, "given": settings}
    design = Design(
        "modular", sections, answers_digest(named.task), sources={"loop": loop.file}, table=named.table
    )
    understood = {**changes, "train": str(loop), "task": named.label}
    values = {key: understood[key] for key in changes}
    members = []
    for seed in seeds:
        training = networks.add(f"{cell_folder('', values, design)}/seed_{seed}", design, seed, cost)
        labels = network_labels(training.name, str(loop), "sweep", 0, seed, OWN_LOOP)
        members.append(Member(labels, [training], size=max(1, (named.task.order / 59) ** 2)))
    return Cell({"recipe": OWN_LOOP, **values}, members, design)
