"""Fixed samples of held-out handwriting, and what a painter makes of them (Section 4.1)."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from jaxtyping import Bool, Int, UInt8

from arithmoscope.painting.data import task
from arithmoscope.painting.data.images import PaintingData
from arithmoscope.painting.data.problem import PAPERS, Problem
from arithmoscope.painting.data.sampling import Sample, library, write
from arithmoscope.painting.models import inference
from arithmoscope.painting.models.painter import Painter


def held_out_sample(
    data: PaintingData,
    count: int,
    *,
    noisy: bool = False,
    seed: int = 0,
    split: Literal["test", "validation"] = "test",
    problem: Problem = PAPERS,
    allowed: Bool[np.ndarray, "a op b"] | None = None,
) -> Sample:
    """`count` random triples. `noisy` keeps the digits and takes glyphs from the augmented test bank."""
    if split == "test":
        digits, labels = data.test_images, data.test_labels
    else:
        digits, labels = data.validation_images, data.validation_labels
    glyphs = data.test_glyphs if noisy else data.clean_glyphs[:, None]
    rng = np.random.default_rng(seed)
    expressions = problem.draw(rng, count, allowed)
    images, symbols = library(digits, labels, glyphs)
    return write(expressions, images, symbols, rng, problem)


@dataclass(frozen=True, eq=False)
class Outcome:
    """A model's answer to each triple, and the classes that its heads pick: `None` for a missing head."""

    expressions: Int[np.ndarray, "n 3"]
    results: Int[np.ndarray, " n"]
    answers: Int[np.ndarray, " n"]
    symbols: Int[np.ndarray, "n 3"] | None
    modular: Int[np.ndarray, "n 4"] | None
    slots: Int[np.ndarray, "n 3"] | None

    @property
    def correct(self) -> Bool[np.ndarray, " n"]:
        return self.answers == self.results

    def accuracies(self) -> dict[str, float]:
        """Shares right: `answer` (for v3, OCR), `answer_plus`…, `symbol`, `modular_mod_2`…, `slot_sign`…

        `slots` is all three slots at once. A missing head or operator is left out.
        """
        hits = {"answer": self.correct}
        for op, name in enumerate(task.OPERATOR_NAMES):
            hits[f"answer_{name}"] = self.correct[self.expressions[:, 1] == op]
        if self.symbols is not None:
            hits["symbol"] = self.symbols == PAPERS.symbols(self.expressions)
        if self.modular is not None:
            right = self.modular == task.modular_labels(self.results)
            hits |= {f"modular_{name}": column for name, column in zip(task.MODULAR, right.T, strict=True)}
        if self.slots is not None:
            right = self.slots == task.slot_labels(self.results)
            hits |= {f"slot_{name}": column for name, column in zip(task.SLOTS, right.T, strict=True)}
            hits["slots"] = right.all(axis=1)
        return {name: float(hit.mean()) for name, hit in hits.items() if hit.size}


def evaluate(model: Painter, sample: Sample, targets: UInt8[np.ndarray, "91 28 84"]) -> Outcome:
    """Run the model and all its heads on a sample, encoding each of its images once."""
    embeddings = inference.embed(model, sample.images)
    t = inference.trunk_vectors(model, inference.fuse(model, sample, embeddings))
    heads = model.heads
    return Outcome(
        expressions=sample.expressions,
        results=sample.results,
        answers=inference.read(model, t, targets),
        symbols=None if heads.symbol is None else inference.predict(heads.symbol, embeddings)[sample.rows, 0],
        modular=None if heads.modular is None else inference.predict(heads.modular, t),
        slots=None if heads.slots is None else inference.predict(heads.slots, t),
    )
