"""From a model's raw outputs to logits over the task's elements, and to the task itself."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int

from arithmoscope.errors import UserError
from arithmoscope.option_names import option
from arithmoscope.recordings.choices import Choice
from arithmoscope.recordings.recording import Recording
from arithmoscope.tasks.groups import parse_group
from arithmoscope.tasks.harmonics import find_harmonics
from arithmoscope.tasks.recognition import agreement, recognise
from arithmoscope.tasks.task import Task, table_file, task_of_order


def numeral_classes(
    outputs: Float[np.ndarray, "a b classes"], ids: Int[np.ndarray, " n"] | None, first: int | None
) -> Int[np.ndarray, " n"]:
    """Which classes are the n elements, where there are more, such as an equals sign.

    Unless the `first` is given, they are the n in a row that win, if that is so; or else the tokens `ids` of
    the numerals or the first n, whichever win more often.
    """
    n = len(outputs)
    answers = outputs.argmax(axis=-1)
    winners = np.unique(answers)
    if first is not None:
        if not 0 <= first <= outputs.shape[-1] - n:
            raise UserError(
                f"{option('first_class', first)} leaves no room for {n} numerals among {outputs.shape[-1]} "
                "classes."
            )
        return first + np.arange(n)
    if len(winners) == n == np.ptp(winners) + 1:
        return winners
    if ids is None or not n < outputs.shape[-1] > ids.max():
        return np.arange(n)
    return max(ids, np.arange(n), key=lambda classes: int(np.isin(answers, classes).sum()))


def describe_classes(classes: Int[np.ndarray, " n"], count: int) -> Choice:
    """Say which of the `count` classes are the numerals. Nothing need be said if all of them are."""
    reason = f"Classes {classes[0]} to {classes[-1]} of the {count} are the numerals."
    return Choice(reason if count > len(classes) else "", "first_class", int(classes[0]))


def undo_softmax(recording: Recording) -> Recording:
    """Replace probabilities by their logarithms, which are the logits but for a constant in each pair."""
    logits = recording.logits
    if logits is None or np.isin(logits, (0, 1)).all():
        return recording
    in_logs = logits.max() <= 0
    if not (in_logs or logits.min() >= 0):
        return recording
    if abs((np.exp(logits) if in_logs else logits).sum(axis=-1) - 1).max() > 1e-2:
        return recording
    warning = (
        "The outputs come from a softmax, so log-probabilities stand for the logits. That bends "
        "distance irrelevance. Save the logits themselves to measure it."
    )
    if not in_logs:
        logits = np.log(logits.astype(np.float32).clip(min=np.finfo(np.float32).tiny))
    return replace(
        recording, logits=logits, readout=None, gradient_cosines=None, warnings=(*recording.warnings, warning)
    )


class SettledTask(NamedTuple):
    """A task, and whether it was `given`, `recognised` or `assumed`."""

    task: Task
    source: str
    choices: tuple[Choice, ...] = ()
    warnings: tuple[str, ...] = ()


def settle_task(task: Task | str | None, order: int, logits: np.ndarray | None) -> SettledTask:
    """Take the task that was given or, without one, that which the logits clearly follow."""
    if logits is None:
        return SettledTask(task_of_order(task, order), "assumed" if task is None else "given")
    answers = logits.argmax(axis=-1)
    if task is not None:
        return _given_task(task_of_order(task, order), answers)
    if known := recognise(answers):
        return SettledTask(known, "recognised")
    warning = (
        "The model's answers are a group's table, in a numbering that is not known here. Give that table as "
        f"{option('task')}."
    )
    warnings = () if find_harmonics(answers) is None else (warning,)
    return SettledTask(task_of_order(None, order), "assumed", warnings=warnings)


def task_agreement(logits: np.ndarray, task: Task | str | None) -> float:
    """Tell how well logits agree with a task or, without one, with the known task that they follow."""
    if isinstance(task, Task) and task.order != len(logits):
        return -1
    answers = logits.argmax(axis=-1)
    known = (
        recognise(answers) if task is None else _in_either_order(task_of_order(task, len(logits)), answers)
    )
    return agreement(answers, known) if known else 0.0


def _given_task(task: Task, answers: np.ndarray) -> SettledTask:
    ordered = _in_either_order(task, answers)
    if ordered is not task:
        reason = f"The task is {ordered.name}, since the model composes its elements in the other order."
        return SettledTask(ordered, "given", (Choice(reason),))
    score = agreement(answers, task)
    other = None if score > 1 / 2 else recognise(answers)
    if other and agreement(answers, other) > 2 * score:
        return SettledTask(
            task, "given", warnings=(f"Its answers follow {other.name}, and not {task.name}.",)
        )
    return SettledTask(task, "given")


def _in_either_order(task: Task, answers: np.ndarray) -> Task:
    """A group's name does not say which of two elements comes first, so the answers decide."""
    if table_file(task.name) or not parse_group(task.name) or (task.table == task.table.T).all():
        return task
    differ = task.table != task.table.T
    as_named, as_reversed = ((answers == table)[differ].sum() for table in (task.table, task.table.T))
    return task.reversed() if as_reversed > 2 * as_named and agreement(answers, task.reversed()) else task
