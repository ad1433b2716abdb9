"""A painter in a few lines of Python (docs/python.md).

`images` is a run's `data/painting.safetensors`. Left out, it means MNIST and the default glyphs.
"""

import os
from functools import cache
from pathlib import Path

import numpy as np
import xarray as xr
from jaxtyping import Float, Int
from numpy.typing import ArrayLike

from arithmoscope.errors import UserError
from arithmoscope.painting import request
from arithmoscope.painting.data import task
from arithmoscope.painting.data.datafile import load_data
from arithmoscope.painting.data.images import PaintingData
from arithmoscope.painting.data.prepare import prepare
from arithmoscope.painting.interpret import grids, steering, tagging
from arithmoscope.painting.models import checkpoint, inference
from arithmoscope.painting.models.painter import Painter, decoder_of
from arithmoscope.painting.models.requirements import require_papers_task
from arithmoscope.painting.settings.analysis import TagSettings
from arithmoscope.painting.settings.data import DataSettings
from arithmoscope.store.labelled import labelled

File = str | os.PathLike[str]


def load_painter(path: File) -> Painter:
    """A painter from its checkpoint, such as results/quick/checkpoints/painting/joint/seed_0.safetensors."""
    return checkpoint.load_painter(Path(path).expanduser())


def paint(
    painter: Painter,
    *expression: File | int,
    steer: ArrayLike | None = None,
    seed: int = 0,
    images: File | None = None,
) -> xr.Dataset:
    """Paint the answer to "7*6", or to three parts, any of which may be a picture.

    `steer` is added to the trunk vector. `seed` picks the handwriting of the digits.
    """
    decoder_of(painter)
    require_papers_task(painter)
    data = _data(images)
    seen = request.images_of(request.parse_expression([*map(str, expression)]), data, seed)
    fused = inference.embed(painter, seen).reshape(1, -1)
    t = _add_steering(inference.trunk_vectors(painter, fused), steer)
    return xr.Dataset(
        {
            "inputs": labelled("part row side", seen, "the images that the painter saw, from 0 to 255"),
            "trunk": labelled("unit", t[0], "the trunk vector that was decoded"),
            "painting": labelled("row column", inference.paint(painter, t)[0], "the painting, from 0 to 1"),
            "answer": labelled("", inference.read(painter, t, data.targets)[0], "the painting, read by OCR"),
        },
        coords={"part": ["a", "operator", "b"]},
    )


def answers(painter: Painter, *, steer: ArrayLike | None = None, images: File | None = None) -> xr.Dataset:
    """The painter's answer to all 390 expressions, written with one test image of each digit."""
    t = _add_steering(_trunk_grid(painter, images), steer)
    answered = inference.read(painter, t, _data(images).targets)
    a, operator, b = grids.EXPRESSIONS.T
    return xr.Dataset(
        {
            "answer": labelled("expression", answered, "the painter's answer"),
            "result": labelled("expression", grids.RESULT, "the true result"),
            "right": labelled("expression", answered == grids.RESULT, "whether the answer is the result"),
        },
        coords={
            "a": ("expression", a),
            "operator": ("expression", np.take(task.OPERATOR_NAMES, operator)),
            "b": ("expression", b),
        },
    )


def tagged_units(painter: Painter, operator: str, *, images: File | None = None) -> Int[np.ndarray, " unit"]:
    """The first-layer units whose operator slot is a prototype of `operator`, purest first (Section 7.1)."""
    if painter.operators is not None:
        raise UserError("A v1 model is told its operator, so its units have no prototype of a glyph.")
    settings = TagSettings()
    known = tagging.symbol_library(painter, _data(images), settings)
    return tagging.tag_units(painter, known, settings).units(_operator(operator))


def operator_direction(
    painter: Painter, source: str, target: str, *, images: File | None = None
) -> Float[np.ndarray, " unit"]:
    """Definition 1's unit vector in the trunk, pointing from one operator to another."""
    if _operator(source) == _operator(target):
        raise UserError(f"A direction needs two different operators, and both are {source}.")
    return steering.operator_direction(_trunk_grid(painter, images), _operator(source), _operator(target))


@cache
def _default_data() -> PaintingData:
    return prepare(DataSettings())


def _data(images: File | None) -> PaintingData:
    return _default_data() if images is None else load_data(Path(images).expanduser())


def _trunk_grid(painter: Painter, images: File | None) -> Float[np.ndarray, "390 unit"]:
    require_papers_task(painter)
    return inference.trunk_vectors(painter, grids.fused_grids(painter, _data(images), 1)[0])


def _add_steering(t: Float[np.ndarray, "n unit"], steer: ArrayLike | None) -> Float[np.ndarray, "n unit"]:
    if steer is None:
        return t
    shift = np.asarray(steer, np.float32)
    if shift.shape != t.shape[1:] or not np.isfinite(shift).all():
        raise UserError(f"steer must be {t.shape[1]} finite numbers, one a unit. It has shape {shift.shape}.")
    return t + shift


def _operator(spelling: str) -> int:
    if spelling in task.OPERATOR_NAMES:
        return task.OPERATOR_NAMES.index(spelling)
    if spelling not in request.SPELLINGS:
        raise UserError(
            f"{spelling!r} is not an operator: write + - x / or {', '.join(task.OPERATOR_NAMES)}."
        )
    return request.SPELLINGS[spelling] - task.DIGITS
