"""A recording as arrays that `inspect` reads back whole, with what other people's files do not hold."""

from dataclasses import replace

import numpy as np

from arithmoscope.adapters.saved.files import SavedArray
from arithmoscope.recordings.recording import Recording

COSINES = "gradient_cosines"
EXTRA = "recorded_"  # begins the names of the other arrays that are no layers to be measured


def as_arrays(recording: Recording) -> dict[str, np.ndarray]:
    """Lay a recording out by pair, with the task's answers if it was given."""
    n = recording.modulus
    arrays: dict[str, np.ndarray] = {"tokens": np.indices((n, n)).reshape(2, -1).T}
    for depth, (pre, post) in enumerate(zip(recording.pre, recording.post, strict=True), start=1):
        arrays[f"pre_{depth}"] = pre.reshape(n * n, 1, -1)
        if not np.array_equal(post, np.maximum(pre, 0)):
            arrays[f"{EXTRA}post_{depth}"] = post
    if recording.logits is not None:
        arrays["logits"] = recording.logits.reshape(n * n, n)
    if recording.task_source == "given":
        arrays["answers"] = recording.task.table.ravel()
    if recording.split is not None:
        arrays["train_mask"] = np.isin(range(n * n), recording.split.train)
    table_a, table_b = recording.embeddings or (None, None)
    optional = {
        COSINES: recording.gradient_cosines,
        f"{EXTRA}table_a": table_a,
        f"{EXTRA}table_b": table_b,
        f"{EXTRA}readout": recording.readout,
        f"{EXTRA}weight_norm": recording.weight_norm,
        f"{EXTRA}labels": recording.task.noisy,
    }
    return arrays | {name: np.asarray(value) for name, value in optional.items() if value is not None}


def take_extras(arrays: dict[str, SavedArray]) -> dict[str, np.ndarray]:
    """Remove those of the arrays that `as_arrays` adds to the usual ones, and give them."""
    is_ours = {"tokens", "logits"} <= {*arrays}
    names = [name for name in arrays if name == COSINES or (is_ours and name.startswith(EXTRA))]
    return {name.removeprefix(EXTRA): arrays.pop(name).values for name in names}


def with_extras(recording: Recording, extras: dict[str, np.ndarray], is_whole: bool) -> Recording:
    """Put the extras back. Those of a layer need a recording that `is_whole`, with all its layers."""
    n = recording.modulus
    if COSINES in extras and extras[COSINES].shape == (n, n, n):
        recording = replace(recording, gradient_cosines=extras[COSINES])
    if "table_a" in extras:
        recording = replace(recording, embeddings=(extras["table_a"], extras["table_b"]))
    if "weight_norm" in extras:
        recording = replace(recording, weight_norm=float(extras["weight_norm"]))
    if "labels" in extras:
        recording = replace(recording, task=replace(recording.task, noisy=extras["labels"]))
    if not is_whole:
        return recording
    post = [extras.get(f"post_{depth}", layer) for depth, layer in enumerate(recording.post, start=1)]
    return replace(recording, post=tuple(post), readout=extras.get("readout"))
