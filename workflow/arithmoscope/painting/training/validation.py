"""The accuracy that training watches, on the validation digits."""

import numpy as np
from jaxtyping import UInt8

from arithmoscope.painting.data import task
from arithmoscope.painting.data.images import PaintingData
from arithmoscope.painting.data.problem import Problem
from arithmoscope.painting.data.sampling import Sample, library, write
from arithmoscope.painting.models import inference
from arithmoscope.painting.models.painter import Painter
from arithmoscope.painting.settings.training import Stage


def validation_sample(data: PaintingData, count: int, problem: Problem) -> Sample:
    """The triples that training is watched on: the same for every network, with clean glyphs."""
    rng = np.random.default_rng(0)
    images = library(data.validation_images, data.validation_labels, data.clean_glyphs[:, None])
    return write(problem.draw(rng, count), *images, rng, problem)


def stage_accuracy(
    model: Painter, sample: Sample, targets: UInt8[np.ndarray, "91 28 84"], stage: Stage
) -> float:
    """Figure 2's metrics: the symbols in phase 1, all three slots in phase 2, and otherwise the answer."""
    heads = model.heads
    embeddings = inference.embed(model, sample.images)
    t = inference.trunk_vectors(model, inference.fuse(model, sample, embeddings))
    if stage == 1 and heads.symbol is not None:
        right = (inference.predict(heads.symbol, embeddings)[:, 0] == sample.symbols)[sample.rows]
    elif stage == 2 and heads.slots is not None:
        labels = task.slot_labels(sample.results, sample.problem.slots)
        right = (inference.predict(heads.slots, t) == labels).all(axis=1)
    else:
        right = inference.read(model, t, targets) == sample.results
    return float(right.mean())
