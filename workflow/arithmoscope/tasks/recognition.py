"""Telling which task a network has learned from its answers, where that is clearly a known one."""

import math
from collections.abc import Iterator
from functools import cache

import numpy as np
from jaxtyping import Int

from arithmoscope.errors import UserError
from arithmoscope.tasks.task import Task

Answers = Int[np.ndarray, "a b"]

FORMULAS = (
    *("a+b", "a-b", "b-a", "a*b", "a/b"),
    *("a^2+b^2", "a^2+a*b+b^2", "a^2+a*b+b^2+a", "a^3+a*b", "a^3+a*b^2+b", "a^2+b", "(a+b)^2"),
)
GROUPS = {6: ["S3"], 8: ["Q8"], 12: ["A4"], 24: ["S4"], 60: ["A5"], 120: ["S5"]}
LEAST_AGREEMENT = 0.2  # a network that has only memorised a quarter of the pairs has more
BEYOND_CHANCE = 6  # standard deviations


def agreement(answers: Answers, task: Task) -> float:
    """Cohen's κ between some answers and a task's, on its defined pairs: 1 if they are the same.

    It is 0 unless they agree on far more pairs than their frequencies explain.
    """
    given, right = answers[task.defined], task.table[task.defined]
    counts = [np.bincount(side, minlength=task.order) for side in (given, right)]
    chance = float(counts[0] @ counts[1]) / len(right) ** 2
    excess = float((given == right).mean()) - chance
    by_luck = BEYOND_CHANCE * math.sqrt(chance * (1 - chance) / len(right))
    return excess / (1 - chance) if excess > max(LEAST_AGREEMENT * (1 - chance), by_luck) else 0.0


def recognise(answers: Answers) -> Task | None:
    """The known task that these answers clearly follow, if there is one.

    It must leave at most half as many pairs unexplained as any other.
    """
    known = known_tasks(len(answers))
    scores = np.array([agreement(answers, task) for task in known])
    best = known[int(scores.argmax())]
    for other, score in zip(known, scores, strict=True):
        differ = (other.table != best.table) & best.defined
        if not score or not differ.any():
            continue
        for_other = (answers == other.table)[differ].sum()
        for_best = (answers == best.table)[differ].sum()
        if 2 * for_other >= for_best:
            return None
    return best if scores.max() else None


def name_table(table: Answers, name: str) -> Task:
    """The known task with exactly this table, or else the table under this name."""
    same = (task for task in known_tasks(len(table)) if np.array_equal(task.table, table))
    return next(same, None) or Task.from_table(table, name)


@cache
def known_tasks(order: int) -> list[Task]:
    """List the tasks of this order that can be recognised."""
    return [*_formulas(order), *_groups(order), *_nonzero_residues(order)]


def _formulas(order: int) -> Iterator[Task]:
    for formula in FORMULAS:
        try:
            yield Task.parse(formula, order)
        except UserError:  # division, where the modulus is not prime
            continue


def _nonzero_residues(order: int) -> Iterator[Task]:
    if product := Task.parse("a*b", order + 1).without_zero():
        yield product
        if quotient := Task.parse("a/b", order + 1).without_zero():
            yield quotient


def _groups(order: int) -> Iterator[Task]:
    halved = [f"D{order // 2}", f"C2xC{order // 2}"] if order % 2 == 0 and order > 2 else []
    for task in map(Task.parse, (*GROUPS.get(order, ()), *halved)):
        yield task
        yield task.reversed()
