"""How far a network has come: its accuracy on each side of its split, and what its circuit alone can do."""

from collections.abc import Sequence

import numpy as np
import xarray as xr

from arithmoscope.measures.progress import cross_entropy, split_logits
from arithmoscope.recordings.recording import Recording
from arithmoscope.store.labelled import labelled

MEASURES = {
    "train_accuracy": "share of the training pairs answered as they were labelled",
    "test_accuracy": "share of the test pairs answered right",
    "train_loss": "cross-entropy on the training pairs",
    "test_loss": "cross-entropy on the test pairs",
    "restricted_loss": "cross-entropy on all pairs, with only the key harmonics of the answer",
    "restricted_accuracy": "share of all pairs answered right, with only those harmonics",
    "excluded_loss": "cross-entropy on the training pairs, without the key harmonics of the answer",
}


def progress_measures(recording: Recording, key: Sequence[int]) -> xr.Dataset:
    """A network's accuracies and losses, with the restricted and the excluded loss.

    `key` has the indices of the key harmonics. What needs those, the logits or the split is NaN without them.
    """
    values = dict.fromkeys(MEASURES, np.nan)
    task, logits, split = recording.task, recording.logits, recording.split
    if logits is not None and split is not None:
        for side, pairs, answers in (("train", split.train, task.labels), ("test", split.test, task.table)):
            right = (logits.argmax(axis=-1) == answers).ravel()
            loss = cross_entropy(logits, answers).ravel()
            values |= {f"{side}_accuracy": _mean(right[pairs]), f"{side}_loss": _mean(loss[pairs])}
    if logits is not None and task.harmonics and len(key):
        by_position = task.harmonics.order_by_position
        restricted, excluded = split_logits(logits, task.harmonics, key)
        values["restricted_loss"] = _mean(cross_entropy(restricted, by_position(task.table)))
        values["restricted_accuracy"] = _mean(restricted.argmax(axis=-1) == by_position(task.table))
        if split is not None:
            trained = np.isin(range(task.order**2), split.train).reshape(task.table.shape)
            values["excluded_loss"] = _mean(
                cross_entropy(excluded, by_position(task.labels))[by_position(trained)]
            )
    return xr.Dataset({name: labelled("", values[name], long_name) for name, long_name in MEASURES.items()})


def _mean(values: np.ndarray) -> float:
    return float(values.mean()) if values.size else np.nan
