"""How a network's first layer and logits arrange a fixed sample of pairs: all that CKA needs of it."""

import numpy as np
import xarray as xr

from arithmoscope.instruments.similarity import stage_grams
from arithmoscope.recordings.recording import Recording
from arithmoscope.store.labelled import labelled

PAIRS = 300


def analyse(recording: Recording, untrained_recording: Recording) -> xr.Dataset:
    """Compute each stage's Gram matrix, after training and before it."""
    trained = stage_grams(recording, PAIRS)
    untrained = stage_grams(untrained_recording, PAIRS)
    grams = np.array([list(trained.values()), list(untrained.values())], np.float32)
    return xr.Dataset(
        {"gram": labelled("state stage row column", grams, "centred dot products of two pairs, at length 1")},
        {"state": ["trained", "untrained"], "stage": list(trained)},
    )
