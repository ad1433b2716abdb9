"""A finite binary operation. Training and every instrument ask it what the answers are."""

import os
import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Integral
from pathlib import Path
from typing import Self, TypeAlias

import numpy as np
from jaxtyping import Bool, Float, Int
from numpy.typing import ArrayLike

from arithmoscope.errors import UserError
from arithmoscope.tasks.formulas import parse_formula
from arithmoscope.tasks.groups import parse_group
from arithmoscope.tasks.harmonics import Harmonics, find_harmonics
from arithmoscope.tasks.splits import Split, noisy_labels, random_split
from arithmoscope.tasks.table_files import SUFFIXES, read_table
from arithmoscope.tasks.tables import LARGEST_ORDER, check_order, numbered_table

ADDITION = "a+b"
# What may follow a task's name: a variant of it, or a summary's remark on how it was settled.
_SUFFIX = re.compile(r"(.+?)\s*(?:,\s*(reversed|without 0|on all pairs)|\((?:recognised|assumed)\))\s*")


@dataclass(frozen=True, eq=False)
class Task:
    """A binary operation on n elements, numbered from 0. `Task.parse` and `Task.from_table` make one.

    Attributes:
        name: A formula such as `a-b mod 7`, a group such as `S5`, or the name of the table's file.
        table: `table[a, b]` is the answer for the pair (a, b).
        elements: What each element is called.
        split: The training pairs and the test pairs, if they are known.
        noisy: The answers that training was shown, if some of them were wrong.
        undefined: The pairs that have no answer, such as those that divide by 0, if there are any. They are
            neither trained on nor scored.

    Example:
        >>> int(Task.parse("a-b mod 7").table[2, 3])
        6
        >>> Task.parse("S4").harmonics.names
        ('sign', '2a', '3a', '3b')
    """

    name: str
    table: Int[np.ndarray, "a b"] = field(repr=False)
    elements: tuple[str, ...] = field(repr=False)
    split: Split | None = field(default=None, repr=False)
    noisy: Int[np.ndarray, "a b"] | None = field(default=None, repr=False)
    undefined: Bool[np.ndarray, "a b"] | None = field(default=None, repr=False)

    @classmethod
    def parse(cls, text: str | os.PathLike[str], modulus: int | None = None) -> Self:
        """The task that a formula, the name of a group, or a `.npy` or `.csv` file of answers describes.

        A formula is taken modulo the number after its `mod`, or else modulo `modulus`. The name may end
        in `, reversed` to swap a and b, `, without 0`, or `, on all pairs` to give x/0 the answer 0.
        """
        if not isinstance(text, str | os.PathLike):
            raise UserError(f"The task must be a Task or a formula, a group or a table, and it is {text!r}.")
        if suffixed := _SUFFIX.fullmatch(str(text)):
            return cls.parse(suffixed[1], modulus)._variant(suffixed[2])
        if path := table_file(text):
            return cls(path.name, *read_table(path))
        text = str(text)
        if group := parse_group(text):
            check_order(group.order, str(group))
            return cls(str(group), *group.table())
        formula = parse_formula(text)
        if not formula:
            raise UserError(
                f"The task {text!r} is not a formula such as 'a*b mod 97', a group such as C60, D59, S5, "
                "A5, Q8 or C2xC30, or a .npy or .csv file of answers."
            )
        n = modulus if formula.modulus is None else formula.modulus
        if n is None:
            raise UserError(f"The task {text!r} needs a modulus, as in '{text} mod 59'.")
        if not (isinstance(n, Integral) and 2 <= n <= LARGEST_ORDER):
            raise UserError(
                f"A task's modulus must be a whole number from 2 to {LARGEST_ORDER:,}, not {n!r}."
            )
        table, undefined = formula.table(int(n)), formula.undefined(int(n))
        elements = tuple(map(str, range(n)))
        return cls(f"{formula} mod {n}", table, elements, undefined=undefined if undefined.any() else None)

    @classmethod
    def from_table(cls, table: ArrayLike, name: str = "table") -> Self:
        """The task whose answer for the pair (a, b) is `table[a, b]`."""
        return cls(name, *numbered_table(table, f"The {name}" if name == "table" else name))

    @property
    def order(self) -> int:
        """How many elements there are: for a formula, the modulus."""
        return len(self.table)

    @property
    def defined(self) -> Bool[np.ndarray, "a b"]:
        """Which pairs have an answer."""
        return np.ones(self.table.shape, bool) if self.undefined is None else ~self.undefined

    @property
    def pairs(self) -> int:
        """How many pairs have an answer."""
        return int(self.defined.sum())

    @cached_property
    def harmonics(self) -> Harmonics | None:
        """The waves in which a solution is sparse. A table that is no relabelled group has none."""
        return find_harmonics(self.table)

    @property
    def labels(self) -> Int[np.ndarray, "a b"]:
        """The answers as training is shown them, with any noise."""
        return self.table if self.noisy is None else self.noisy

    def with_split(self, train_fraction: float, seed: int, label_noise: float = 0) -> Self:
        """The same task, with the split and the noise that training draws from this seed."""
        split = random_split(self.order, train_fraction, seed, self.defined)
        noisy = noisy_labels(self.table, split, label_noise, seed) if label_noise else None
        return replace(self, split=split, noisy=noisy)

    def split_as(self, split: Split) -> Self:
        """The same task with a given split, less any pairs that it leaves undefined."""
        return replace(self, split=Split(*(side[self.defined.ravel()[side]] for side in split)))

    def accuracy(self, logits: Float[np.ndarray, "a b classes"]) -> float:
        """The share of the defined pairs whose largest logit is that of the answer."""
        return float((logits.argmax(axis=-1) == self.table)[self.defined].mean())

    def correct_logits(self, logits: Float[np.ndarray, "a b classes"]) -> Float[np.ndarray, "a b"]:
        """Each pair's logit of its answer."""
        return np.take_along_axis(np.asarray(logits), self.table[..., None], axis=-1)[..., 0]

    def reversed(self) -> Self:
        """The same task with a and b swapped, as when permutations are composed the other way."""
        name = self.name.removesuffix(", reversed")
        undefined = None if self.undefined is None else self.undefined.T
        name = f"{name}, reversed" if name == self.name else name
        return replace(self, name=name, table=self.table.T, undefined=undefined)

    def without_zero(self) -> Self | None:
        """The task on the elements from 1 up, if 0 is never their answer, as in a product modulo a prime."""
        rest = self.table[1:, 1:]
        if not rest.all() or len(rest) < 2:
            return None
        return type(self)(f"{self.name}, without 0", rest - 1, self.elements[1:])

    def _variant(self, suffix: str | None) -> Self:
        if suffix == "reversed":
            return self.reversed()
        if suffix == "on all pairs" and self.undefined is not None:
            return replace(self, name=f"{self.name}, on all pairs", undefined=None)
        if suffix == "without 0":
            nonzero = self.without_zero()
            if nonzero is None:
                raise UserError(f"{self.name} cannot leave out 0, which is the answer for other pairs too.")
            return nonzero
        return self


TaskLike: TypeAlias = Task | str | os.PathLike[str] | np.ndarray | list[list[int]]


def table_file(text: str | os.PathLike[str]) -> Path | None:
    """The file that a task names, if it names one."""
    path = Path(os.path.expanduser(text))
    return path if isinstance(text, os.PathLike) or path.suffix.lower() in SUFFIXES else None


def given_task(task: TaskLike | None) -> Task | str | None:
    """A task as a user gave it. A formula that leaves its modulus to the model stays text."""
    if task is None or isinstance(task, Task):
        return task
    if isinstance(task, np.ndarray | list):
        return Task.from_table(task)
    if isinstance(task, str) and not (table_file(task) or parse_group(task)):
        suffixed = _SUFFIX.fullmatch(task)
        formula = parse_formula(suffixed[1] if suffixed else task)
        if formula and formula.modulus is None:
            return task
    return Task.parse(task)


def task_of_order(task: TaskLike | None, order: int) -> Task:
    """A task as a user gave it, for a model of this many elements. Addition is assumed if none was given."""
    given = given_task(task)
    if isinstance(given, Task):
        parsed = given
    else:
        text = given or ADDITION
        parsed = Task.parse(text, order + text.endswith("without 0"))
    if parsed.order != order:
        raise UserError(
            f"The task {parsed.name} has {parsed.order} elements, and the model's modulus is {order}."
        )
    return parsed


def harmonics_of(task: Task, cyclic: bool = False) -> Harmonics:
    """The task's harmonics, for a measure that has no meaning without them. Any other task is refused."""
    if task.harmonics is None or (cyclic and not task.harmonics.cyclic):
        kind = "cyclic group" if cyclic else "group"
        raise UserError(f"This measure needs a task that is a {kind}, and {task.name} is not.")
    return task.harmonics
