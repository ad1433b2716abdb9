"""Which symbol each slot of a unit's row is a prototype of (Sections 6 and 7.1)."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float, Int, UInt8
from scipy.spatial.distance import cdist

from arithmoscope.painting.data import task
from arithmoscope.painting.data.images import PaintingData
from arithmoscope.painting.data.sampling import library
from arithmoscope.painting.interpret.interventions import operator_slot
from arithmoscope.painting.models import inference
from arithmoscope.painting.models.painter import Painter
from arithmoscope.painting.settings.analysis import TagSettings

UNTAGGED = -1
SCORE_EPSILON = 1e-3


@dataclass(frozen=True, eq=False)
class Library:
    """Images of the 14 symbols, and their embeddings under one model."""

    images: UInt8[np.ndarray, "image 28 28"]
    symbols: Int[np.ndarray, " image"]
    embeddings: Float[np.ndarray, "image embedding"]

    def scores(self, slots: Float[np.ndarray, "unit embedding"]) -> Float[np.ndarray, "unit image"]:
        """(e·w)² / (‖e − w‖² + 0.001), for each slot w and embedding e."""
        distances = cdist(slots, self.embeddings, "sqeuclidean")
        return (slots @ self.embeddings.T) ** 2 / (distances + SCORE_EPSILON)


@dataclass(frozen=True, eq=False)
class Tags:
    """Each unit's operator, or `UNTAGGED`; its winning symbol's share of the votes; and its best score."""

    operator: Int[np.ndarray, " unit"]
    purity: Float[np.ndarray, " unit"]
    score: Float[np.ndarray, " unit"]

    @property
    def ranking(self) -> Int[np.ndarray, " unit"]:
        """The units, tagged ones first, by purity and then by score."""
        return np.lexsort((-self.score, -self.purity, self.operator == UNTAGGED))

    def units(self, operator: int) -> Int[np.ndarray, " tagged"]:
        """The units tagged with an operator, purest first."""
        return self.ranking[self.operator[self.ranking] == operator]


def symbol_library(model: Painter, data: PaintingData, settings: TagSettings) -> Library:
    """The library of symbols that votes on each unit's tag.

    It is drawn from the training images, so that tags owe nothing to the images that score a knock-out.
    """
    chosen = np.concatenate(
        [np.flatnonzero(data.train_labels == digit)[: settings.digits] for digit in range(task.DIGITS)]
    )
    clean = data.clean_glyphs[:, None].repeat(settings.clean_glyphs, axis=1)
    glyphs = np.concatenate([clean, data.train_glyphs[:, : settings.augmented_glyphs]], axis=1)
    images, symbols = library(data.train_images[chosen], data.train_labels[chosen], glyphs)
    return Library(images, symbols, inference.embed(model, images))


def tag_slots(slots: Float[np.ndarray, "unit embedding"], known: Library, settings: TagSettings) -> Tags:
    """Tag each slot with the operator that it is a prototype of, if any.

    A slot is tagged if an operator wins the vote of its best-scoring images, with enough of the votes.
    """
    scores = known.scores(slots)
    voters = known.symbols[np.argsort(-scores, axis=1, kind="stable")[:, : settings.neighbours]]
    votes = (voters[..., None] == np.arange(len(task.SYMBOLS))).mean(axis=1)
    winner = votes.argmax(axis=1)
    purity = votes.max(axis=1)
    best = scores.max(axis=1)
    tagged = (winner >= task.DIGITS) & (purity >= settings.purity) & (best > 0)
    return Tags(np.where(tagged, winner - task.DIGITS, UNTAGGED), purity, best)


def tag_units(model: Painter, known: Library, settings: TagSettings) -> Tags:
    """The tags of the first Yat layer's units, from their operator slots."""
    return tag_slots(np.asarray(model.trunk.layers[0].weight)[:, operator_slot(model)], known, settings)
