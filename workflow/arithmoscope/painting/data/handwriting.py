"""From a user's picture of one symbol to a 28×28 image like those that the painter was trained on."""

import warnings
from pathlib import Path

import numpy as np
from jaxtyping import Float, UInt8
from PIL import Image, ImageOps, UnidentifiedImageError
from scipy import ndimage

from arithmoscope.errors import UserError
from arithmoscope.painting.data.task import SIDE

DIGIT_SIDE = 20  # MNIST's box
FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "PPM")  # not EPS, which is a program
MOST_PIXELS = 120_000_000
WORKING_SIDE = 1024
FAINTEST = 0.08  # the least contrast between ink and paper, where black on white has 1
TONES = np.array([0, 0.25, 0.75, 1])  # bounds of dark, middling and light, within a picture's range
SPECK = 0.02  # a mark with less than this share of the largest mark's ink is dirt
THINNEST = 2.0  # pixels of the fitted image; MNIST's strokes are about 2.5 wide

Plane = Float[np.ndarray, "height width"]


def read_symbol(path: Path, side: int = DIGIT_SIDE) -> UInt8[np.ndarray, "28 28"]:
    """The symbol in a picture, light on dark, with a longer side of `side` and its mass in the centre."""
    ink = _ink(_brightness(_open_picture(path)))
    if not ink.any():
        raise UserError(f"{path} looks blank: nothing in it stands out from the paper.")
    return _fit_to_tile(ink, side)


def _open_picture(path: Path) -> Image.Image:
    too_large = UserError(f"{path} has over {MOST_PIXELS // 10**6} megapixels. Crop it to the symbol.")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS) as image:
            if image.width * image.height <= MOST_PIXELS:
                image.draft(None, (WORKING_SIDE, WORKING_SIDE))
                return ImageOps.exif_transpose(image)
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise UserError(f"{path} is not an image in any of the formats {', '.join(FORMATS)}.") from None
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        reason = getattr(error, "strerror", None) or f"the image is damaged ({error})"
        raise UserError(f"Could not read {path}: {reason}.") from None
    raise too_large


def _brightness(image: Image.Image) -> Plane:
    """From 0 to 1, at no more than `WORKING_SIDE`, with whatever is transparent turned into paper."""
    if image.mode == "F" or image.mode.startswith("I"):  # these modes have no fixed white
        values = np.nan_to_num(np.asarray(image, np.float32), posinf=0, neginf=0)
        return _shrunk(values / (abs(values).max() or 1), WORKING_SIDE)
    if image.mode == "LAB":
        image = image.getchannel("L")
    image = image.convert("RGBA").convert("LA") if image.has_transparency_data else image.convert("L")
    image.thumbnail((WORKING_SIDE, WORKING_SIDE), Image.Resampling.BOX)
    grey, alpha = np.moveaxis(np.asarray(image.convert("LA"), np.float32) / 255, 2, 0)
    solid = grey[alpha >= alpha.max() / 2]
    if np.ptp(np.quantile(solid, [0.002, 0.998])) < 2 * FAINTEST and np.ptp(alpha) > FAINTEST:
        return alpha  # one colour on nothing, so all that is there is ink
    return alpha * grey + (1 - alpha) * np.median(solid)


def _shrunk(plane: Plane, side: int) -> Plane:
    image = Image.fromarray(plane.astype(np.float32))
    image.thumbnail((side, side), Image.Resampling.BOX)
    return np.asarray(image)


def _ink(brightness: Plane) -> Plane:
    """How much ink each pixel holds, from 0 to 1."""
    if _is_light_on_dark(brightness):
        brightness = 1 - brightness
    smooth = ndimage.gaussian_filter(brightness, max(brightness.shape) / WORKING_SIDE)
    paper = _paper(smooth)
    depth = (paper - smooth) / np.maximum(paper, 0.25)  # ink in a shadow is darker, in proportion
    grain = np.quantile(depth, 0.25)  # `paper` rests on the peaks of the grain
    contrast = depth.max() - grain
    if contrast < max(FAINTEST, 3 * grain):
        return np.zeros_like(depth)
    ink = (depth - grain) / contrast
    marks, count = ndimage.label(ink > 0.3, np.ones((3, 3)))
    masses = ndimage.sum_labels(ink, marks, np.arange(1, count + 1))
    kept = np.insert(masses >= SPECK * masses.max(), 0, False)[marks]
    edged = ndimage.binary_dilation(kept, np.ones((3, 3)))  # a stroke's soft edge is below the threshold
    return np.where(edged, ink / np.quantile(ink[kept], 0.8), 0).clip(0, 1)


def _paper(brightness: Plane) -> Plane:
    """What the brightness would be without the dark strokes."""
    dark, middling, _ = np.histogram(brightness, brightness.min() + np.ptp(brightness) * TONES)[0]
    if middling < dark:  # two tones; a stroke along the edge of a tight crop must not pass for a shadow
        return np.full_like(brightness, brightness.max())
    # A closing fills in every stroke, and follows both gradual shading and the edge of a wide shadow.
    reach = max(max(brightness.shape) // 4, 1)
    padded = np.pad(brightness, reach, mode="edge")
    return ndimage.grey_closing(padded, 2 * reach + 1)[reach:-reach, reach:-reach]


def _is_light_on_dark(brightness: Plane) -> bool:
    """Ink is the rarer shade, so the differences from the local median lean its way."""
    small = _shrunk(brightness, 48)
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
    """A pen's line on a large picture would shrink to a faint hair, which the encoder has never seen."""
    stroke = np.pad(ink, 1)
    outline = np.hypot(*np.gradient(stroke)).sum()
    width = 2 * stroke.sum() / outline  # a long stroke has two edges
    growth = (THINNEST * max(ink.shape) - width * side) / (side - THINNEST) / 2
    if growth < 1:
        return ink
    distances = ndimage.distance_transform_edt(np.pad(ink, int(growth) + 1) < 0.3)
    return _crop_to_ink((growth + 0.5 - distances).clip(0, 1))
