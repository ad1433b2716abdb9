"""A finite binary operation. Training and every instrument ask it what the answers are."""

from dataclasses import dataclass, field, replace
from numbers import Integral
from typing import Self

import numpy as np
from jaxtyping import Float, Int

from arithmoscope.errors import UserError
from arithmoscope.tasks.formulas import SIGNS, parse_formula
from arithmoscope.tasks.harmonics import Frequencies
from arithmoscope.tasks.splits import Split, random_split

ADDITION = "a+b"
FORMULAS = {"add": ADDITION, "subtract": "a-b"}  # by the training setting `operation`
LARGEST_ORDER = 4096


@dataclass(frozen=True, eq=False)
class Task:
    """A binary operation on n elements, which are numbered from 0. `Task.parse` makes one.

    Attributes:
        name: The formula, such as `a-b mod 7`.
        table: `table[a, b]` is the answer for the pair (a, b).
        elements: What each element is called.
        harmonics: The waves in which a solution is sparse.
        split: The training pairs and the test pairs, if they are known.

    Example:
        >>> int(Task.parse("a-b mod 7").table[2, 3])
        6
    """

    name: str
    table: Int[np.ndarray, "a b"] = field(repr=False)
    elements: tuple[str, ...] = field(repr=False)
    harmonics: Frequencies = field(repr=False)
    split: Split | None = field(default=None, repr=False)

    @classmethod
    def parse(cls, formula: str, modulus: int | None = None) -> Self:
        """The task `a+b` or `a-b`, modulo the number after `mod` in the formula, or else modulo `modulus`."""
        operator, stated = parse_formula(formula)
        n = modulus if stated is None else stated
        if n is None:
            raise UserError(f"The task {formula!r} needs a modulus, as in '{formula} mod 59'.")
        if not (isinstance(n, Integral) and 2 <= n <= LARGEST_ORDER):
            raise UserError(
                f"A task's modulus must be a whole number from 2 to {LARGEST_ORDER:,}, not {n!r}."
            )
        left = np.arange(n, dtype=np.int32)
        right = SIGNS[operator] * left % n
        table = np.add.outer(left, right) % n
        return cls(f"a{operator}b mod {n}", table, tuple(map(str, range(n))), Frequencies(left, right))

    @property
    def order(self) -> int:
        """How many elements there are: the modulus."""
        return len(self.table)

    def with_split(self, train_fraction: float, seed: int) -> Self:
        """The same task, with the split that training draws from this seed."""
        return replace(self, split=random_split(self.order, train_fraction, seed))

    def accuracy(self, logits: Float[np.ndarray, "a b classes"]) -> float:
        """The share of all pairs whose largest logit is that of the answer."""
        return float((logits.argmax(axis=-1) == self.table).mean())

    def correct_logits(self, logits: Float[np.ndarray, "a b classes"]) -> Float[np.ndarray, "a b"]:
        """Each pair's logit of its answer."""
        return np.take_along_axis(np.asarray(logits), self.table[..., None], axis=-1)[..., 0]


def stated_order(task: Task | str | None) -> int | None:
    """The order of a task as a user gave it, unless that is left to the model."""
    if task is None or isinstance(task, Task):
        return task.order if task else None
    return None if parse_formula(task).modulus is None else Task.parse(task).order


def task_of_order(task: Task | str | None, order: int) -> Task:
    """A task as a user gave it, for a model of this many elements. Addition is assumed if none was given."""
    found = task if isinstance(task, Task) else Task.parse(ADDITION if task is None else task, order)
    if found.order != order:
        raise UserError(f"The task is {found.name}, and the model's modulus is {order}.")
    return found
