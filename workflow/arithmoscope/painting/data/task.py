"""The task: single-digit expressions, their results, and the labels that the heads predict (Section 3).

An operator is a number from 0 to 3. A symbol is a digit, or 10 plus an operator.
"""

import numpy as np
from jaxtyping import Int
from numpy.typing import ArrayLike

OPERATORS = ("+", "−", "×", "÷")
OPERATOR_NAMES = ("plus", "minus", "times", "divide")
PLUS, MINUS, TIMES, DIVIDE = range(4)

DIGITS = 10
SYMBOLS = (*map(str, range(DIGITS)), *OPERATORS)

LOWEST_RESULT = -9
RESULTS = np.arange(LOWEST_RESULT, 82)

SIDE = 28
SLOTS = ("sign", "tens", "units")
MODULAR = ("mod_2", "mod_5", "mod_11", "sign")
MODULI = (2, 5, 11)
MODULAR_CLASSES = (*MODULI, 2)


def result(a: ArrayLike, op: ArrayLike, b: ArrayLike) -> Int[np.ndarray, "..."]:
    """The value of `a op b`, element by element. Division rounds down, and is undefined where b is 0."""
    a, op, b = (np.asarray(part, dtype=np.int64) for part in (a, op, b))
    if np.any((op == DIVIDE) & (b == 0)):
        raise ZeroDivisionError("The task has no division by zero.")
    return np.choose(op, [a + b, a - b, a * b, a // np.maximum(b, 1)])


def slot_labels(results: ArrayLike, slots: int = len(SLOTS)) -> Int[np.ndarray, "... slots"]:
    """What each slot shows: the sign, then the digits. Sign 1 is a minus; any other leading 0 is blank."""
    r = np.asarray(results)
    digits = [abs(r) // DIGITS**place % DIGITS for place in reversed(range(slots - 1))]
    return np.stack([r < 0, *digits], axis=-1)


def modular_labels(results: ArrayLike) -> Int[np.ndarray, "... 4"]:
    """The labels of `MODULAR`: the residues of |r|, and whether r is negative."""
    r = np.asarray(results)
    return np.stack([*(abs(r) % modulus for modulus in MODULI), r < 0], axis=-1)


def from_modular_labels(labels: Int[np.ndarray, "... 4"]) -> Int[np.ndarray, "..."]:
    """The integer in (−110, 110) that has these labels, by the Chinese remainder theorem."""
    product = int(np.prod(MODULI))
    basis = np.array([product // m * pow(product // m, -1, m) for m in MODULI])
    return (labels[..., :-1] @ basis) % product * (1 - 2 * labels[..., -1])


def expressions() -> Int[np.ndarray, "390 3"]:
    """Every (a, op, b) that has a result, ordered by operator, then a, then b."""
    op, a, b = np.indices((len(OPERATORS), DIGITS, DIGITS)).reshape(3, -1)
    return np.stack([a, op, b], axis=1)[(op != DIVIDE) | (b > 0)]


def draw_expressions(
    rng: np.random.Generator, count: int, operands: int = DIGITS
) -> Int[np.ndarray, "count 3"]:
    """Rows of (a, op, b): the operator is uniform, and so are the operands that it allows."""
    op = rng.integers(len(OPERATORS), size=count)
    a = rng.integers(operands, size=count)
    b = rng.integers(op == DIVIDE, operands)  # a divisor starts from 1
    return np.stack([a, op, b], axis=1)
