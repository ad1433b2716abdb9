"""Samples of triples, in which an image that several triples show is stored once."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Int, UInt8

from arithmoscope.painting.data import task
from arithmoscope.painting.data.problem import PAPERS, Problem


@dataclass(frozen=True, eq=False)
class Sample:
    """Expressions, and the images that they are written with.

    Triple i is `expressions[i]`, an (a, op, b), and is written with `images[rows[i]]`.
    """

    images: UInt8[np.ndarray, "images 28 28"]
    symbols: Int[np.ndarray, " images"]
    rows: Int[np.ndarray, "n written"]
    problem: Problem = PAPERS

    @property
    def expressions(self) -> Int[np.ndarray, "n 3"]:
        return self.problem.read(self.symbols[self.rows])

    @property
    def results(self) -> Int[np.ndarray, " n"]:
        return self.problem.result(self.expressions)


def library(
    digits: UInt8[np.ndarray, "n 28 28"],
    labels: UInt8[np.ndarray, " n"],
    glyphs: UInt8[np.ndarray, "4 bank 28 28"],
) -> tuple[UInt8[np.ndarray, "images 28 28"], Int[np.ndarray, " images"]]:
    """Digits and glyphs as one stack of images, and the symbol that each shows."""
    operators = task.DIGITS + np.arange(len(glyphs)).repeat(glyphs.shape[1])
    return np.concatenate([digits, *glyphs]), np.concatenate([labels, operators])


class Examples:
    """Finds images of given symbols, among images that show `symbols`."""

    def __init__(self, symbols: Int[np.ndarray, " images"]) -> None:
        self.order = np.argsort(symbols, kind="stable")
        self.counts = np.bincount(symbols, minlength=len(task.SYMBOLS))
        self.starts = np.cumsum(self.counts) - self.counts

    def draw(self, rng: np.random.Generator, wanted: Int[np.ndarray, "..."]) -> Int[np.ndarray, "..."]:
        """The row of a random image of each wanted symbol."""
        return self.order[self.starts[wanted] + rng.integers(self.counts[wanted])]


def write(
    expressions: Int[np.ndarray, "n 3"],
    images: UInt8[np.ndarray, "images 28 28"],
    symbols: Int[np.ndarray, " images"],
    rng: np.random.Generator,
    problem: Problem = PAPERS,
) -> Sample:
    """Write each expression with images drawn at random from a `library`."""
    examples = Examples(symbols)
    wanted = problem.symbols(expressions)
    # The digits are drawn first, so that they do not depend on the bank of glyphs.
    digits = examples.draw(rng, np.delete(wanted, problem.digits, axis=1))
    operators = examples.draw(rng, wanted[:, problem.digits])
    used, rows = np.unique(np.insert(digits, problem.digits, operators, axis=1), return_inverse=True)
    return Sample(images[used], symbols[used], rows.reshape(wanted.shape), problem)


def stratified_order(labels: UInt8[np.ndarray, " n"], rng: np.random.Generator) -> Int[np.ndarray, " n"]:
    """A random order that deals the digits in turn, so that even a short run of it holds all ten."""
    turn = np.empty(len(labels), int)
    for digit in range(task.DIGITS):
        rows = np.flatnonzero(labels == digit)
        turn[rows] = rng.permutation(len(rows))
    return np.lexsort((labels, turn))
