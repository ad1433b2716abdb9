"""The task of a cell, as its settings name it."""

from pathlib import Path
from typing import NamedTuple

from arithmoscope.errors import UserError
from arithmoscope.tasks.task import ADDITION, Task, TaskLike, given_task, table_file


class CellTask(NamedTuple):
    """A task and any file that it is from. Its `label` rests on no other setting, such as the modulus."""

    task: Task
    table: Path | None
    label: str


def cell_task(named: TaskLike | None, modulus: int | None, modulus_is_given: bool) -> CellTask:
    """Read a task. One that states its order settles the modulus."""
    table = table_file(named) if isinstance(named, str | Path) else None
    task = given_task(named)
    if not isinstance(task, Task):
        task = Task.parse(task or ADDITION, modulus)
        return CellTask(task, None, task.name.replace(f" mod {modulus}", ""))
    if modulus_is_given and modulus != task.order:
        raise UserError(f"modulus is {modulus}, and the task {task.name} has {task.order} elements.")
    return CellTask(task, table, str(named) if table else task.name)  # two files may have one name
