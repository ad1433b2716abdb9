"""Operator glyphs and the images of results, set in the DejaVu Sans that comes with matplotlib."""

from functools import cache
from pathlib import Path

import matplotlib
import numpy as np
from jaxtyping import UInt8
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from arithmoscope.painting.data.task import MINUS, OPERATORS, RESULTS, SIDE, slot_labels

GLYPH_SIDE = 22
MINUS_SIDE = 18
FONT_SIZE = 128
STROKE = 3  # at FONT_SIZE, where it widens a line by about one pixel of the finished glyph


@cache
def _ink(character: str, stroke: int) -> Image.Image:
    """A character, large and cropped to its ink."""
    font = ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf"), FONT_SIZE)
    sheet = Image.new("L", (2 * FONT_SIZE, 2 * FONT_SIZE))
    ImageDraw.Draw(sheet).text((FONT_SIZE, FONT_SIZE), character, 255, font, "mm", stroke_width=stroke)
    return sheet.crop(sheet.getbbox())


def _draw_centred(character: str, side: int = GLYPH_SIDE, stroke: int = 0) -> Image.Image:
    ink = _ink(character, stroke)
    width, height = (max(1, round(length * side / max(ink.size))) for length in ink.size)
    tile = Image.new("L", (SIDE, SIDE))
    tile.paste(
        ink.resize((width, height), Image.Resampling.LANCZOS), ((SIDE - width) // 2, (SIDE - height) // 2)
    )
    return tile


def _draw_augmented(character: str, rng: np.random.Generator) -> Image.Image:
    side = int(rng.integers(18, 25))
    stroke = STROKE if rng.random() < 1 / 3 else 0
    tile = _draw_centred(character, side, stroke)
    shift = rng.integers(-3, 4, size=2).tolist()
    tile = tile.rotate(rng.uniform(-15, 15), Image.Resampling.BILINEAR, translate=shift)
    return tile.filter(ImageFilter.GaussianBlur(0.5)) if rng.random() < 1 / 3 else tile


def clean_glyphs() -> UInt8[np.ndarray, "4 28 28"]:
    """The canonical glyph of each operator."""
    return np.array([_draw_centred(operator) for operator in OPERATORS])


def augmented_glyphs(rng: np.random.Generator, count: int) -> UInt8[np.ndarray, "4 count 28 28"]:
    """Each operator at random sizes, angles and places, some widened and some blurred (Section 3)."""
    return np.array([[_draw_augmented(operator, rng) for _ in range(count)] for operator in OPERATORS])


def result_images() -> UInt8[np.ndarray, "91 28 84"]:
    """Each of `RESULTS` as [sign | tens | units]."""
    blank = np.zeros((SIDE, SIDE), np.uint8)
    digits = [np.array(_draw_centred(digit)) for digit in "0123456789"]
    signs = [blank, np.array(_draw_centred(OPERATORS[MINUS], MINUS_SIDE))]
    tens = [blank, *digits[1:]]
    return np.array([np.hstack([signs[s], tens[t], digits[u]]) for s, t, u in slot_labels(RESULTS)])
