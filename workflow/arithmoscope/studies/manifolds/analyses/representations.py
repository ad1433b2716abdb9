"""How a network's first layer and logits arrange a fixed sample of pairs: all that CKA needs of it."""

import numpy as np
import xarray as xr

from arithmoscope.instruments.similarity import stage_grams
from arithmoscope.recordings.recording import Recording
from arithmoscope.store.labelled import labelled

PAIRS = 300


def analyse(recording: Recording, untrained_recording: Recording) -> xr.Dataset:
    both = [stage_grams(one, PAIRS) for one in (recording, untrained_recording)]
    grams = np.array([[*one.values()] for one in both], np.float32)
    return xr.Dataset(
        {"gram": labelled("state stage row column", grams, "centred dot products of two pairs, at length 1")},
        {"state": ["trained", "untrained"], "stage": [*both[0]]},
    )
