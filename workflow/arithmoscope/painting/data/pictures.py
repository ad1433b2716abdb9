"""A user's picture file as planes of brightness, whatever its format, colours and transparency."""

import warnings
from pathlib import Path

import numpy as np
from jaxtyping import Bool, Float
from PIL import Image, ImageOps, UnidentifiedImageError
from scipy import ndimage
from scipy.spatial import ConvexHull

from arithmoscope.errors import UserError

FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "PPM")  # not EPS, which is a program
MOST_PIXELS = 120_000_000
WORKING_SIDE = 1024

Plane = Float[np.ndarray, "height width"]


def open_picture(path: Path) -> Image.Image:
    """Read a picture file, turned upright as its EXIF data says."""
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


def brightness_planes(image: Image.Image) -> list[Plane]:
    """The picture's brightness from 0 to 1, at no more than `WORKING_SIDE`.

    There is a plane for each colour, since yellow shows only in blue.
    """
    if image.mode == "F" or image.mode.startswith("I"):  # these modes have no fixed white
        values = np.nan_to_num(np.asarray(image, np.float32), posinf=0, neginf=0)
        return [shrink(values / (abs(values).max() or 1), WORKING_SIDE)]
    image = (image.getchannel("L") if image.mode == "LAB" else image).convert("RGBA")
    image.thumbnail((WORKING_SIDE, WORKING_SIDE), Image.Resampling.BOX)
    *colours, alpha = np.moveaxis(np.asarray(image, np.float32) / 255, 2, 0)
    solid = alpha >= 0.9 * alpha.max()
    if not solid.all():
        is_plain = max(np.ptp(plane[solid]) for plane in colours) < 0.05
        if not _is_a_sheet(solid, is_plain):
            return [alpha]  # on nothing, all that is there is ink, whatever its colours
        inside = ndimage.binary_erosion(solid, border_value=1)
        colours = [np.where(inside, plane, np.median(plane[solid])) for plane in colours]
    is_grey = all((plane == colours[0]).all() for plane in colours)
    return colours[:1] if is_grey else colours


def shrink(plane: Plane, side: int) -> Plane:
    """Scale a plane down until neither of its sides is longer than `side`."""
    image = Image.fromarray(plane.astype(np.float32))
    image.thumbnail((side, side), Image.Resampling.BOX)
    return np.asarray(image)


def _is_a_sheet(solid: Bool[np.ndarray, "height width"], is_plain: bool) -> bool:
    """Whether the opaque part is a card or a window: convex, and no mere bar as a 1 or a minus is."""
    edge = np.argwhere(solid & ~ndimage.binary_erosion(solid))
    short, long = sorted(np.ptp(edge, axis=0))
    if short < 3 or (short < long / (1.8 if is_plain else 3) and solid.mean() < 0.8):
        return False
    return bool(solid.sum() >= 0.95 * ConvexHull(edge, qhull_options="QJ").volume > 0.4 * short * long)
