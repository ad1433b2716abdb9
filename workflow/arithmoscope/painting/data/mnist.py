"""Reading MNIST, or anything shaped like it, from a folder of IDX files."""

import gzip
import math
import zlib
from pathlib import Path

import numpy as np
from jaxtyping import UInt8

from arithmoscope.errors import UserError
from arithmoscope.painting.data.task import DIGITS, SIDE

PACKAGED = Path(__file__).parent / "mnist_data"
STEMS = (("train-images", 3), ("train-labels", 1), ("t10k-images", 3), ("t10k-labels", 1))
GZIP_MAGIC = b"\x1f\x8b"
UNSIGNED_BYTES = b"\0\0\x08"

Digits = tuple[UInt8[np.ndarray, "n 28 28"], UInt8[np.ndarray, " n"]]


def mnist_files(folder: str | None) -> list[Path]:
    """The training images and labels, then the test images and labels. `None` is the packaged copy."""
    root = PACKAGED if folder is None else Path(folder).expanduser()
    if not root.is_dir():
        raise UserError(f"The MNIST folder {root} does not exist, or is not a folder.")
    return [_find(root, stem, dimensions) for stem, dimensions in STEMS]


def read_mnist(folder: str | None) -> tuple[Digits, Digits]:
    """The images and labels of the training digits, and those of the test digits."""
    files = mnist_files(folder)
    return _read_digits(*files[:2]), _read_digits(*files[2:])


def check_validation_digits(count: int, folder: str | None) -> None:
    """Refuse to hold out so many digits that training would lose one of the ten.

    The validation digits are dealt from the ten in turn, so the rarest sets the limit.
    """
    labels = _read_idx(mnist_files(folder)[1], 1)
    most = DIGITS * (np.bincount(labels, minlength=DIGITS).min() - 1)
    if 0 <= most < count:
        raise UserError(
            f"Holding out {count} of {len(labels)} digits for validation leaves too few to train on. "
            f"Lower painting.data.validation_digits to {most} or less."
        )


def _find(root: Path, stem: str, dimensions: int) -> Path:
    names = [f"{stem}{mark}idx{dimensions}-ubyte{suffix}" for mark in "-." for suffix in ("", ".gz")]
    for name in names:
        if (root / name).is_file():
            return root / name
    raise UserError(f"The MNIST folder {root} has none of {', '.join(names)}.")


def _read_digits(image_file: Path, label_file: Path) -> Digits:
    images, labels = _read_idx(image_file, 3), _read_idx(label_file, 1)
    if images.shape[1:] != (SIDE, SIDE):
        height, width = images.shape[1:]
        raise UserError(f"{image_file} holds images of {height}×{width} pixels, not {SIDE}×{SIDE}.")
    if len(images) != len(labels):
        raise UserError(f"{image_file} holds {len(images)} images, but {label_file} {len(labels)} labels.")
    if labels.max(initial=0) >= DIGITS:
        raise UserError(f"{label_file} holds the label {labels.max()}, which is not a digit.")
    if missing := sorted(set(range(DIGITS)) - set(labels.tolist())):
        raise UserError(f"{label_file} has no example of the digit {missing[0]}.")
    return images, labels


def _read_idx(path: Path, dimensions: int) -> UInt8[np.ndarray, "..."]:
    try:
        raw = path.read_bytes()
        if raw.startswith(GZIP_MAGIC):  # browsers unzip a download and keep its name, so the name is no guide
            raw = gzip.decompress(raw)
    except (OSError, EOFError, zlib.error) as error:
        raise UserError(f"{path} is truncated or unreadable: {error}") from error
    start = 4 + 4 * dimensions
    if raw[:4] != UNSIGNED_BYTES + bytes([dimensions]) or len(raw) < start:
        raise UserError(f"{path} is not an IDX file of unsigned bytes in {dimensions} dimensions.")
    shape = np.frombuffer(raw, ">u4", dimensions, offset=4).tolist()
    held = len(raw) - start
    promised = math.prod(shape)
    if held != promised:
        problem = "truncated" if held < promised else "too long"
        raise UserError(f"{path} is {problem}: its header promises {promised} bytes, and it holds {held}.")
    return np.frombuffer(raw, np.uint8, offset=start).reshape(shape)
