"""From a user's picture of one symbol to a 28×28 image like those that the painter was trained on."""

from pathlib import Path

import numpy as np
from jaxtyping import UInt8
from PIL import Image
from scipy import ndimage

from arithmoscope.errors import UserError
from arithmoscope.painting.data.pictures import WORKING_SIDE, Plane, brightness_planes, open_picture, shrink
from arithmoscope.painting.data.task import SIDE

DIGIT_SIDE = 20  # MNIST's box
FAINTEST = 0.08  # the least contrast between ink and paper, where black on white has 1
TONES = np.array([0, 0.25, 0.75, 1])  # bounds of dark, middling and light, within a picture's range
SPECK = 0.02  # a mark with less than this share of the largest mark's ink is dirt
THINNEST = 2.0  # pixels of the fitted image; MNIST's strokes are about 2.5 wide
MOST_PIECES = 8  # long marks in one symbol
TOUCHING = np.ones((3, 3))


def read_symbol(path: Path, side: int = DIGIT_SIDE) -> UInt8[np.ndarray, "28 28"]:
    """The symbol in a picture, light on dark, with a longer side of `side` and its mass in the centre."""
    depth = np.max([_depth(plane) for plane in brightness_planes(open_picture(path))], axis=0)
    if not depth.any():
        raise UserError(f"{path} looks blank: nothing in it stands out from the paper.")
    ink = _without_dirt(depth / depth.max())
    if _count_symbols(ink) > 1:
        raise UserError(f"{path} seems to show several symbols. Crop it to one.")
    return _fit_to_tile(ink, side)


def _depth(brightness: Plane) -> Plane:
    """How far each pixel stands out from the paper; 0 everywhere if nothing does."""
    if _is_light_on_dark(brightness):
        brightness = 1 - brightness
    blur = max(brightness.shape) / WORKING_SIDE / (2 if _has_two_tones(brightness) else 1)  # against grain
    smooth = ndimage.gaussian_filter(brightness, blur)
    paper = _paper(smooth)
    depth = (paper - smooth) / np.maximum(paper, 0.25)  # ink in a shadow is darker, in proportion
    grain = np.quantile(depth, 0.1 if _has_two_tones(smooth) else 0.25)  # `paper` rests on its peaks
    if depth.max() - grain >= max(FAINTEST, 3 * grain):
        return depth - grain
    return np.zeros_like(depth)


def _without_dirt(ink: Plane) -> Plane:
    marks, count = ndimage.label(ink > 0.3, TOUCHING)
    masses = ndimage.sum_labels(ink, marks, np.arange(1, count + 1))
    kept = np.insert(masses >= SPECK * masses.max(), 0, False)[marks]
    edged = ndimage.binary_dilation(kept, TOUCHING)  # a stroke's soft edge is below the threshold
    return np.where(edged, ink / np.quantile(ink[kept], 0.8), 0).clip(0, 1)


def _count_symbols(ink: Plane) -> int:
    """Count the tall marks that stand apart. The dots of ÷ and pieces of a broken stroke do not count."""
    marks, _ = ndimage.label(ink > 0.2, TOUCHING)
    boxes = np.array([[(side.start, side.stop) for side in box] for box in ndimage.find_objects(marks)])
    heights = boxes[:, 0, 1] - boxes[:, 0, 0]
    pen = 2 * ndimage.distance_transform_edt(np.pad(marks > 0, 1)).max() - 1
    long = heights >= 2.5 * pen
    if long.sum() > MOST_PIECES:  # a page, though a frame or a margin line may dwarf its symbols
        return int(long.sum())
    tall = boxes[(heights >= 0.7 * heights.max()) & long]
    gaps = (tall[:, None, :, 0] - tall[None, :, :, 1]).max(axis=2)
    stands_apart = (np.maximum(gaps, gaps.T) > 0.03 * heights.max()).any(axis=1)
    return max(1, int(stands_apart.sum()))


def _has_two_tones(brightness: Plane) -> bool:
    dark, middling, _ = np.histogram(brightness, brightness.min() + np.ptp(brightness) * TONES)[0]
    return bool(middling < dark)


def _paper(brightness: Plane) -> Plane:
    """What the brightness would be without the dark strokes."""
    if _has_two_tones(brightness):  # a stroke along the edge of a tight crop must not pass for a shadow
        return np.full_like(brightness, brightness.max())
    # A closing fills in every stroke, and follows both gradual shading and the edge of a wide shadow.
    reach = max(max(brightness.shape) // 4, 1)
    padded = np.pad(brightness, reach, mode="edge")
    return ndimage.grey_closing(padded, 2 * reach + 1)[reach:-reach, reach:-reach]


def _is_light_on_dark(brightness: Plane) -> bool:
    """Whether the ink is lighter than the paper.

    Ink is the rarer shade, so the differences from the local median lean its way. Only in a tight crop can it
    be the commoner. It is then one piece that cuts the paper into several.
    """
    light = brightness > brightness.min() + np.ptp(brightness) / 2
    border = np.concatenate([light[0], light[-1], light[:, 0], light[:, -1]]).mean()
    if _has_two_tones(brightness) and 0.15 < light.mean() < 0.85:
        if abs(border - 0.5) > 0.25:
            return bool(border < 0.5)
        pieces = [ndimage.label(tone, TOUCHING)[1] for tone in (light, ~light)]
        if min(pieces) == 1 < max(pieces):
            return pieces[0] == 1
    small = shrink(brightness, 48)
    paper = Image.fromarray(ndimage.median_filter(small, 2 * max(small.shape) // 3 | 1))
    differences = brightness - np.asarray(paper.resize(brightness.shape[::-1], Image.Resampling.BILINEAR))
    return bool((differences**3).sum() > 0)


def _fit_to_tile(ink: Plane, side: int) -> UInt8[np.ndarray, "28 28"]:
    ink = _thicken_strokes(_crop_to_ink(ink), side)
    height, width = (max(1, round(length * side / max(ink.shape))) for length in ink.shape)
    small = np.asarray(Image.fromarray(ink).resize((width, height), Image.Resampling.LANCZOS)).clip(0, 1)
    top, left = (
        int(np.clip(round(SIDE / 2 - centre), 0, SIDE - length))
        for centre, length in zip(ndimage.center_of_mass(small), small.shape, strict=True)
    )
    fitted = np.zeros((SIDE, SIDE), np.uint8)
    fitted[top : top + height, left : left + width] = np.round(255 * small / small.max())
    return fitted


def _crop_to_ink(ink: Plane) -> Plane:
    (box,) = ndimage.find_objects((ink > 0.05).astype(np.int8))
    return ink[box].astype(np.float32)


def _thicken_strokes(ink: Plane, side: int) -> Plane:
    """Widen strokes that would be thinner than `THINNEST` once fitted to `side`.

    A pen's line on a large picture would shrink to a faint hair, which the encoder has never seen.
    """
    stroke = np.pad(ink, 1)
    outline = np.hypot(*np.gradient(stroke)).sum()
    width = 2 * stroke.sum() / outline  # a long stroke has two edges
    growth = (THINNEST * max(ink.shape) - width * side) / (side - THINNEST) / 2
    if growth < 1:
        return ink
    distances = ndimage.distance_transform_edt(np.pad(ink, int(growth) + 1) < 0.3)
    return _crop_to_ink((growth + 0.5 - distances).clip(0, 1))
