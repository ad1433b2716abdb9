"""What the page is told of a painter: tags, directions and prototypes, and the sums that score an edit."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from jaxtyping import Float, Int, UInt8

from arithmoscope.lab import directions
from arithmoscope.measures.spectra import unit_length
from arithmoscope.painting.data import task
from arithmoscope.painting.data.images import PaintingData
from arithmoscope.painting.interpret.evaluation import held_out_sample
from arithmoscope.painting.interpret.footprints import slot_energy
from arithmoscope.painting.interpret.grids import after_first_layer, fused_grids, layer_outputs
from arithmoscope.painting.interpret.interventions import random_units
from arithmoscope.painting.interpret.tagging import Library, symbol_library, tag_units
from arithmoscope.painting.models import inference
from arithmoscope.painting.models.painter import Painter
from arithmoscope.painting.settings.analysis import AnalysisSettings

DRAWS = 20
SAMPLES_PER_SYMBOL, LEGIBLE = 18, 6


@dataclass(frozen=True)
class Assets:
    """What the lab needs of one painter.

    `facts` and `page` go to the page, under the names that its scripts use, and `engine` to its worker.
    """

    facts: dict[str, Any]
    page: dict[str, np.ndarray]
    engine: dict[str, np.ndarray]


def assets_of(
    model: Painter, data: PaintingData, settings: AnalysisSettings, name: str, count: int
) -> Assets:
    """Measure what the lab shows of a painter.

    Tags and directions come from the training images. The `count` sums that score an edit are held out.
    """
    sample = held_out_sample(data, count)
    library = symbol_library(model, data, settings.tag)
    tags = tag_units(model, library, settings.tag)
    tagged = [tags.units(op) for op in range(len(task.OPERATORS))]
    grids = fused_grids(model, directions.with_training_digits(data), settings.grid.count)
    activity = layer_outputs(model, grids)
    t = activity[-1].mean(axis=0)
    weight = np.asarray(model.trunk.layers[0].weight)
    shown, prototypes = np.unique(_prototypes(weight, library), return_inverse=True)
    facts = {
        "name": name,
        "depth": model.settings.depth,
        "units": len(weight),
        "expressions": sample.expressions.tolist(),
        "tagged": [units.tolist() for units in tagged],
        "draws": [
            [
                random_units(model, len(units), np.random.default_rng(seed)).tolist()
                for seed in range(1, DRAWS + 1)
            ]
            for units in tagged
        ],
        "painters": _slot_painters(model, settings.footprint.strength).tolist(),
        "atlasStrength": settings.footprint.strength,
        "farthestPush": directions.farthest_push(t, settings.steering.farthest),
    }
    page = {
        "samples": _samples(data),
        "tags": tags.operator,
        "purity": tags.purity,
        "peaks": np.quantile(abs(activity[0]), 0.98, axis=(0, 1)),
        "gallery": library.images[shown].reshape(len(shown), -1),
        "gallerySymbols": library.symbols[shown],
        "prototypes": prototypes.reshape(-1, 3),
        "operatorDirections": directions.operator_directions(t),
        "operatorBasis": directions.operator_basis(t),
        "randomBasis": directions.random_basis(len(weight)),
        "steering": directions.steering_directions(t),
    }
    engine = {"weight": weight, "fused": inference.fuse(model, sample), "mean": t.mean(axis=0)}
    return Assets(facts, page, engine)


def _prototypes(weight: Float[np.ndarray, "units fused"], library: Library) -> Int[np.ndarray, "units 3"]:
    """The library's best digit, operator and digit for the three parts of each row (Figure 6)."""
    is_digit = library.symbols < task.DIGITS
    parts = zip(np.hsplit(weight, 3), (is_digit, ~is_digit, is_digit), strict=True)
    return np.stack([np.where(fits, library.scores(part), -1).argmax(axis=1) for part, fits in parts], axis=1)


def _slot_painters(model: Painter, strength: float) -> Int[np.ndarray, "3 units"]:
    """For each slot, the first layer's units by the share of their footprint (Figure 4) that lies in it."""
    alone = strength * np.eye(model.settings.trunk_width + 1, model.settings.trunk_width, dtype=np.float32)
    painted = inference.paint(model, after_first_layer(model, alone))  # the last row has no unit on
    return np.argsort(-slot_energy(painted[:-1] - painted[-1]).T, axis=1, kind="stable")


def _samples(data: PaintingData) -> UInt8[np.ndarray, "14 sample 784"]:
    """Test images of each symbol: first the most legible, which no painter has a say in, then any."""
    digits = [data.test_images[data.test_labels == digit] for digit in range(task.DIGITS)]
    by_symbol = [np.concatenate([legible_first(images)[:LEGIBLE], images]) for images in digits]
    by_symbol += [*np.concatenate([data.clean_glyphs[:, None], data.test_glyphs], axis=1)]
    return np.stack([np.resize(images, (SAMPLES_PER_SYMBOL, task.SIDE**2)) for images in by_symbol])


def legible_first(images: UInt8[np.ndarray, "n 28 28"]) -> UInt8[np.ndarray, "n 28 28"]:
    """Sort images of one digit by their cosine with its mean image, largest first."""
    pixels = images.reshape(len(images), -1) / 255
    return images[np.argsort(-unit_length(pixels) @ pixels.mean(axis=0), kind="stable")]
