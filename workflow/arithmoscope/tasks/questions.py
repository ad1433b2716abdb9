"""A task as a language model is asked it: prompts in words and numerals, with their answers."""

import re
from dataclasses import dataclass
from itertools import product
from string import Formatter

import numpy as np
from jaxtyping import Int

from arithmoscope.errors import UserError
from arithmoscope.option_names import option
from arithmoscope.tasks.task import Task

BASE, USUAL_RANGE, MOST_PROMPTS = 10, (10, 49), 10**6
NAMES = {
    "weekdays": ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"],
    "months": [
        "January",
        "February",
        "March",
        "April",
        "May",
        "June",
        "July",
        "August",
        "September",
        "October",
        "November",
        "December",
    ],
}
TEMPLATES = {
    "a+b": "21 + 34 = 55\n47 + 18 = 65\n{a} + {b} = ",
    "a-b": "57 - 34 = 23\n62 - 18 = 44\n{a} - {b} = ",
    "weekdays": "2 days after Monday is Wednesday.\n4 days after Friday is Tuesday.\n{a} days after {b} is ",
    "months": "2 months after May is July.\n4 months after October is February.\n{a} months after {b} is ",
}
OTHER_NAMES = {"addition": "a+b", "subtraction": "a-b", "a−b": "a-b", "days": "weekdays"}


@dataclass(frozen=True, eq=False)
class Questions:
    """Every prompt of a task.

    Attributes:
        operands: Each prompt's a and b. A weekday or a month counts from 0.
        residues: The task that the operands' remainders follow. For numbers, it is that of the units digits.
    """

    name: str
    template: str
    operands: Int[np.ndarray, "prompt 2"]
    prompts: list[str]
    answers: list[str]
    residues: Task

    @property
    def is_of_numbers(self) -> bool:
        return self.name not in NAMES

    @property
    def cells(self) -> Int[np.ndarray, " prompt"]:
        """Each prompt's pair of remainders, as a·n + b."""
        return self.operands % self.residues.order @ [self.residues.order, 1]

    @property
    def before_a_number(self) -> str:
        """The text that comes before the first operand, in a prompt about numbers."""
        template = self.template if self.is_of_numbers else TEMPLATES["a+b"]
        return template[: min(template.index("{a}"), template.index("{b}"))].format()


def ask(task: str, template: str | None, numbers: str | tuple[int, int] | range | None) -> Questions:
    """Write the prompts of a task. `numbers` are the lowest and the highest operand."""
    name = "".join(str(task).lower().split())
    name = OTHER_NAMES.get(name, name)
    if name not in TEMPLATES:
        raise UserError(f"{option('task', task)} is not one of {', '.join(TEMPLATES)}.")
    template = TEMPLATES[name] if template is None else _checked_template(template)
    if name in NAMES:
        words, order = NAMES[name], len(NAMES[name])
        low, high = _parse_range(numbers or (1, 3 * order))
        operands = np.array([*product(range(low, high + 1), range(order))])
        texts = [(str(a), words[b], words[(a + b) % order]) for a, b in operands]
    else:
        order, sign = BASE, 1 if name == "a+b" else -1
        low, high = _parse_range(numbers or USUAL_RANGE)
        operands = np.array([(a, b) for a, b in product(range(low, high + 1), repeat=2) if a + sign * b >= 0])
        texts = [(str(a), str(b), str(a + sign * b)) for a, b in operands]
    space = " " if re.search(r"( \S+|\w)\Z", template) else ""  # as after "is" or " =", and not after "a+b="
    prompts = [template.format(a=a, b=b) for a, b, _ in texts]
    residues = Task.parse("a-b" if name == "a-b" else "a+b", order)
    questions = Questions(
        name, template, operands, prompts, [space + answer for *_, answer in texts], residues
    )
    if np.bincount(questions.cells, minlength=order**2).min() < 2:
        raise UserError(
            f"The range {low}-{high} is too short: it needs two prompts for each pair of remainders, one of "
            f"which is held out. Give {3 * order} numbers or more."
        )
    return questions


def _checked_template(template: str) -> str:
    """Check a template. A shell cannot easily type a new line, so `\\n` stands for one."""
    template = template.replace("\\n", "\n")
    try:
        fields = [
            (name, spec, kind) for _, name, spec, kind in Formatter().parse(template) if name is not None
        ]
    except ValueError as error:
        raise UserError(
            f"The prompt is no template: {error}. Write a brace itself as {{{{ or }}}}."
        ) from None
    for operand in "ab":
        if (operand, "", None) not in fields:
            raise UserError(
                f"The prompt has no {{{operand}}}. It needs both operands, as in '{{a}} + {{b}} = '."
            )
    if len({*fields}) > 2:
        raise UserError("The prompt may have only {a} and {b} in braces. Write a brace itself as {{ or }}.")
    return template


def _parse_range(numbers: str | tuple[int, int] | range) -> tuple[int, int]:
    text = numbers if isinstance(numbers, str) else f"{numbers[0]}-{numbers[-1]}" if len(numbers) else ""
    ends = re.fullmatch(r"\s*(\d{1,9})\s*(?:-|–|\.\.|:|,|to)\s*(\d{1,9})\s*", text)
    if not ends or int(ends[1]) > int(ends[2]):
        raise UserError(
            f"{option('range', numbers)} must be two whole numbers from 0 up, the lower first, as in 10-49."
        )
    low, high = int(ends[1]), int(ends[2])
    if (high - low + 1) ** 2 > MOST_PROMPTS:
        raise UserError(f"The range {low}-{high} would make over {MOST_PROMPTS:,} prompts.")
    return low, high
