"""From MNIST's files and a font to `PaintingData`."""

import numpy as np

from arithmoscope.errors import UserError
from arithmoscope.painting.data.glyphs import augmented_glyphs, clean_glyphs, result_images
from arithmoscope.painting.data.images import PaintingData
from arithmoscope.painting.data.mnist import read_mnist
from arithmoscope.painting.data.sampling import stratified_order
from arithmoscope.painting.data.task import DIGITS
from arithmoscope.painting.settings.data import DataSettings

DATA_SEED = 0  # every network sees the same splits and banks, whatever its own seed


def prepare(settings: DataSettings) -> PaintingData:
    """Hold the validation digits out of MNIST's training digits, and draw the glyphs and targets."""
    (images, labels), (test_images, test_labels) = read_mnist(settings.mnist_folder)
    splitting, train_bank, test_bank = np.random.default_rng(DATA_SEED).spawn(3)
    validation, train = np.split(stratified_order(labels, splitting), [settings.validation_digits])
    if len(np.unique(labels[train])) < DIGITS:
        raise UserError(
            f"Holding out {settings.validation_digits} of {len(labels)} digits for validation leaves too few "
            "to train on. Lower validation_digits."
        )
    test = stratified_order(test_labels, splitting)
    train, validation, test = (np.sort(rows[: settings.max_digits]) for rows in (train, validation, test))
    return PaintingData(
        train_images=images[train],
        train_labels=labels[train],
        validation_images=images[validation],
        validation_labels=labels[validation],
        test_images=test_images[test],
        test_labels=test_labels[test],
        clean_glyphs=clean_glyphs(),
        train_glyphs=augmented_glyphs(train_bank, settings.glyphs_per_operator),
        test_glyphs=augmented_glyphs(test_bank, settings.glyphs_per_operator),
        targets=result_images(),
    )
