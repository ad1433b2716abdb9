"""Every image that the painter is trained and tested on, as plain arrays."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import UInt8


@dataclass(frozen=True, eq=False)
class PaintingData:
    """The digits of each split, the operators' glyphs and the image of each result.

    Ink is 255 and paper 0. Every split holds all ten digits; `targets` follows `task.RESULTS`.
    """

    train_images: UInt8[np.ndarray, "train 28 28"]
    train_labels: UInt8[np.ndarray, " train"]
    validation_images: UInt8[np.ndarray, "validation 28 28"]
    validation_labels: UInt8[np.ndarray, " validation"]
    test_images: UInt8[np.ndarray, "test 28 28"]
    test_labels: UInt8[np.ndarray, " test"]
    clean_glyphs: UInt8[np.ndarray, "4 28 28"]
    train_glyphs: UInt8[np.ndarray, "4 bank 28 28"]
    test_glyphs: UInt8[np.ndarray, "4 bank 28 28"]
    targets: UInt8[np.ndarray, "91 28 84"]
