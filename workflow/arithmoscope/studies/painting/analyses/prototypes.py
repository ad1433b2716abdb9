"""The first Yat layer's rows as prototypes: tags, the gallery and Gram matrices (Sections 6, 7 and A.3)."""

import numpy as np
import xarray as xr
from scipy.spatial.distance import cdist

from arithmoscope.measures.spectra import cosine_gram, effective_rank, eigenvalue_shares, unit_length
from arithmoscope.painting.data import task
from arithmoscope.painting.data.images import PaintingData
from arithmoscope.painting.interpret.grids import fused_grids
from arithmoscope.painting.interpret.interventions import operator_slot
from arithmoscope.painting.interpret.tagging import (
    UNTAGGED,
    Library,
    Tags,
    symbol_library,
    tag_slots,
    tag_units,
)
from arithmoscope.painting.models import inference
from arithmoscope.painting.models.painter import Painter
from arithmoscope.painting.models.requirements import yat_layers
from arithmoscope.painting.settings.analysis import GridSettings, TagSettings
from arithmoscope.store.labelled import labelled
from arithmoscope.studies.painting.analyses.aliasing import operator_geometry

GALLERY = 16


def analyse(
    model: Painter,
    untrained: Painter,
    data: PaintingData,
    seed: int,
    tag_settings: TagSettings,
    grid_settings: GridSettings,
) -> xr.Dataset:
    known = symbol_library(model, data, tag_settings)
    tags = tag_units(model, known, tag_settings)
    weight = np.asarray(model.trunk.layers[0].weight)
    slots = weight[:, operator_slot(model)]
    lengths = np.linalg.norm(slots, axis=1, keepdims=True)
    random = lengths * unit_length(np.random.default_rng(seed).normal(size=slots.shape))
    grams = [_grams(painter) for painter in (model, untrained)]
    variables = {
        "tag": labelled("unit", tags.operator, "the unit's operator, from 0 to 3, or −1 if it has none"),
        "purity": labelled("unit", tags.purity, "the winning symbol's share of the votes"),
        "rank": labelled("unit", np.argsort(tags.ranking), "place among the units, the purest tagged first"),
        "random_tag": labelled(
            "unit", tag_slots(random, known, tag_settings).operator, "tag of a random row of the same length"
        ),
        "weight": labelled("unit input", weight, "the first Yat layer's W"),
        "gram": labelled("kernel unit other_unit", np.array(grams[0], np.float32), "Gram matrix of the rows"),
        "gram_spectrum": labelled(
            "trunk kernel eigenvalue",
            [[*map(eigenvalue_shares, of_trunk)] for of_trunk in grams],
            "share of the trace",
        ),
        "effective_rank": labelled(
            "trunk kernel",
            [[*map(effective_rank, of_trunk)] for of_trunk in grams],
            "effective rank (Eq. 10)",
        ),
    }
    coords = {"kernel": ["cosine", "operator_cosine", "yat"], "trunk": ["trained", "untrained"]}
    return xr.merge(
        [
            xr.Dataset(variables, coords),
            _gallery(model, known, tags, data),
            _nearness(weight, fused_grids(model, data, grid_settings.count).reshape(-1, weight.shape[1])),
            operator_geometry(model, data, known),
        ]
    )


def _grams(model: Painter) -> list[np.ndarray]:
    """Gram matrices of the first layer's rows: by cosine, by their operator slots' cosine, and by Yat.

    The Yat function is taken without b and α, which would make it asymmetric.
    """
    layer = yat_layers(model)[0]
    weight = np.asarray(layer.weight, dtype=float)
    epsilon = np.logaddexp(0, layer.raw_epsilon)
    yat = (weight @ weight.T) ** 2 / (cdist(weight, weight, "sqeuclidean") + epsilon)
    return [cosine_gram(weight), cosine_gram(weight[:, operator_slot(model)]), yat]


def _gallery(model: Painter, known: Library, tags: Tags, data: PaintingData) -> xr.Dataset:
    """The images nearest to the purest units' slots, and what the model paints for them.

    Outer slots are matched among the digits and the middle one among the glyphs, to make an expression.
    """
    units = tags.ranking[:GALLERY]
    tag = tags.operator[units]
    is_digit = known.symbols < task.DIGITS
    is_its_glyph = np.where(tag[:, None] == UNTAGGED, ~is_digit, known.symbols == task.DIGITS + tag[:, None])
    allowed = (is_digit, is_its_glyph, is_digit)
    slots = np.hsplit(np.asarray(model.trunk.layers[0].weight)[units], 3)
    rows = np.array(
        [np.where(ok, known.scores(slot), -1).argmax(axis=1) for slot, ok in zip(slots, allowed, strict=True)]
    )
    t = inference.trunk_vectors(model, np.hstack([*known.embeddings[rows]]))
    return xr.Dataset(
        {
            "tile_unit": labelled("tile", units, "the purest tagged units, then untagged ones if too few"),
            "tile_symbols": labelled("tile position", known.symbols[rows.T], "the symbols nearest its slots"),
            "tile_inputs": labelled(
                "tile row column", np.concatenate(known.images[rows], axis=2), "their images"
            ),
            "tile_painted": labelled("tile row column", inference.paint(model, t), "what the model paints"),
            "tile_answer": labelled("tile", inference.read(model, t, data.targets), "that, as OCR reads it"),
        }
    )


def _nearness(weight: np.ndarray, inputs: np.ndarray) -> xr.Dataset:
    """Whether real inputs come anywhere near the peaks that Proposition 1 speaks of."""
    lengths = np.linalg.norm(weight, axis=1)
    nearest = cdist(weight, inputs).min(axis=1)
    return xr.Dataset(
        {
            "input_length": labelled(
                "", np.median(np.linalg.norm(inputs, axis=1)), "median ‖x‖ on the grids"
            ),
            "row_length": labelled("", np.median(lengths), "median ‖W‖"),
            "nearest_input": labelled(
                "", (nearest / lengths).min(), "least ‖x − W‖ / ‖W‖ over inputs and units"
            ),
        }
    )
