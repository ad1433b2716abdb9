"""What a painter is asked: the paper's task, the same with longer operands, or addition modulo n."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Bool, Float, Int, UInt8

from arithmoscope.painting.data import task
from arithmoscope.painting.settings.model import PainterSettings

UNSEEN = 99  # a stream of random numbers that no stage of training uses

Expressions = Int[np.ndarray, "n 3"]


@dataclass(frozen=True)
class Problem:
    """The expressions that a painter is asked, and how they and their results are written.

    An operand is written with `digits` images, leading zeros too. A result has a slot for each digit.
    """

    digits: int = 1
    modulus: int | None = None

    @classmethod
    def of(cls, settings: PainterSettings) -> "Problem":
        return cls(settings.operand_digits, settings.modulus)

    @property
    def operands(self) -> int:
        return self.modulus or task.DIGITS**self.digits

    @property
    def slots(self) -> int:
        return 1 + 2 * self.digits

    @property
    def lowest(self) -> int:
        """The result that the first of the `targets` shows."""
        return 1 - task.DIGITS**self.digits

    def result(self, expressions: Expressions) -> Int[np.ndarray, " n"]:
        results = task.result(*expressions.T)
        return results % self.modulus if self.modulus else results

    def symbols(self, expressions: Expressions) -> Int[np.ndarray, "n written"]:
        """The symbols that each expression is written with, from left to right."""
        a, b = (expressions[:, [side]] // self._places % task.DIGITS for side in (0, 2))
        return np.hstack([a, task.DIGITS + expressions[:, [1]], b])

    def read(self, symbols: Int[np.ndarray, "n written"]) -> Expressions:
        """The inverse of `symbols`."""
        a, op, b = symbols[:, : self.digits], symbols[:, self.digits], symbols[:, -self.digits :]
        return np.stack([a @ self._places, op - task.DIGITS, b @ self._places], axis=1)

    def draw(
        self, rng: np.random.Generator, count: int, allowed: Bool[np.ndarray, "a op b"] | None = None
    ) -> Expressions:
        """Random expressions, among those that are `allowed`. With a modulus, the operator is always +."""
        drawn = task.draw_expressions(rng, count, self.operands)
        if self.modulus:
            drawn[:, 1], drawn[:, 2] = task.PLUS, rng.integers(self.modulus, size=count)
        if allowed is None:
            return drawn
        while (barred := ~allowed[*drawn.T]).any():
            drawn[barred] = self.draw(rng, barred.sum())
        return drawn

    def expressions_and_odds(
        self, allowed: Bool[np.ndarray, "a op b"] | None = None
    ) -> tuple[Expressions, Float[np.ndarray, " n"]]:
        """All that `draw` can give, ordered by a, then the operator, then b; and the probability of each."""
        odds = np.ones((self.operands, len(task.OPERATORS), self.operands))
        odds[:, task.DIVIDE, 0] = 0
        odds /= odds.sum(axis=(0, 2), keepdims=True)
        if self.modulus:
            odds[:, np.arange(len(task.OPERATORS)) != task.PLUS] = 0
        if allowed is not None:
            odds *= allowed
        return np.argwhere(odds), odds[odds > 0] / odds.sum()

    def unseen(self, share: float, seed: int) -> Bool[np.ndarray, "a op b"]:
        """A share of each operator's pairs {a, b}, in both orders, so that commuting reveals none."""
        rng = np.random.default_rng([seed, UNSEEN])
        pairs = np.transpose(np.triu_indices(self.operands))
        unseen = np.zeros((self.operands, len(task.OPERATORS), self.operands), bool)
        for op in range(len(task.OPERATORS)):
            a, b = rng.permutation(pairs)[: round(share * len(pairs))].T
            unseen[a, op, b] = unseen[b, op, a] = True
        return unseen

    def targets(self, papers: UInt8[np.ndarray, "91 28 84"]) -> UInt8[np.ndarray, "result 28 width"]:
        """The image of each result from `lowest` up, set with the signs and digits of the paper's."""
        if self.digits == 1:
            return papers
        results = np.arange(self.lowest, self.lowest**2 + 1)
        minus = papers[0, :, : task.SIDE]
        digits = papers[-task.LOWEST_RESULT :][:10, :, -task.SIDE :]
        labels = task.slot_labels(results, self.slots)
        shown = np.hstack([labels[:, :1] > 0, labels[:, 1:].cumsum(axis=1) > 0])
        shown[:, -1] = True
        tiles = [minus, *(digits[column] for column in labels[:, 1:].T)]
        return np.concatenate([tile * on[:, None, None] for tile, on in zip(tiles, shown.T, strict=True)], 2)

    @property
    def _places(self) -> Int[np.ndarray, " digits"]:
        return task.DIGITS ** np.arange(self.digits)[::-1]


PAPERS = Problem()
