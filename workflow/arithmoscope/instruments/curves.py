"""A network's learning curves, and the steps at which it memorised and generalised."""

import numpy as np
import xarray as xr
from jaxtyping import Int

from arithmoscope.instruments.performance import History
from arithmoscope.instruments.progress import progress_measures
from arithmoscope.measures.structure import measure_structure
from arithmoscope.recordings.recording import Recording
from arithmoscope.store.labelled import labelled

STRUCTURE = {
    "weight_norm": "Euclidean norm of all the weights",
    "gini": "Gini coefficient of the norms of the embedding's harmonics",
    "inverse_participation": "mean inverse participation ratio of a live first-layer neuron's harmonics",
    "output_phase_error": "mean angle between a neuron's output phase and the sum of its input phases",
}
CURVES = {
    "train_loss": "loss on the training pairs",
    "test_loss": "loss on the test pairs",
    "train_accuracy": "share of the training pairs answered as they were labelled",
    "test_accuracy": "share of the test pairs answered right",
    "accuracy": "share of all pairs answered right",
    "median_purity": "median share of a live first-layer neuron's power at its key frequency",
    **STRUCTURE,
}
LEARNED = 0.99  # the accuracy at which a network has memorised its training pairs, or generalised to the rest


def learning_curves(history: History, steps: Int[np.ndarray, " check"]) -> xr.Dataset:
    """A training history's curves, by step. Those that an earlier format did not have are NaN."""
    unknown = np.full(len(steps), np.nan, np.float32)
    curves = {
        name: labelled("step", history.get(name, unknown), long_name) for name, long_name in CURVES.items()
    }
    return xr.Dataset(curves, {"step": steps})


def structure_of(recording: Recording) -> dict[str, float]:
    """Measure the weights' norm, and how sparse and how aligned the waves are."""
    embedding = recording.embeddings[0] if recording.embeddings else None
    found = measure_structure(
        recording.pre, embedding, recording.readout, recording.task.harmonics, recording.post
    )
    norm = np.nan if recording.weight_norm is None else recording.weight_norm
    return {"weight_norm": norm, **{name: float(value) for name, value in found._asdict().items()}}


def curve_point(recording: Recording) -> dict[str, float]:
    """Give each of the curves at the step of a recording, which must have logits."""
    assert recording.logits is not None
    progress = progress_measures(recording, key=())
    by_side = {name: float(progress[name]) for name in CURVES if name in progress}
    return {**by_side, "accuracy": recording.task.accuracy(recording.logits), **structure_of(recording)}


def first_step(reached: xr.DataArray) -> float:
    """The first step at which something is true, and NaN if it never is."""
    return float(reached.step[reached.values.argmax()]) if reached.any() else np.nan


def learning_events(curves: xr.Dataset, learned: float) -> xr.Dataset:
    """When each accuracy first reached `learned`, and one word for that.

    Where the split is not known, a network can only be said to have solved its task.
    """
    memorised, generalised, solved = (
        first_step(curves[name] >= learned) for name in ("train_accuracy", "test_accuracy", "accuracy")
    )
    if generalised >= 0:
        outcome = "generalised"
    elif memorised >= 0:
        outcome = "memorised"
    elif solved >= 0 and not curves.test_accuracy.count():
        outcome = "solved"
    else:
        outcome = "not learned"
    return xr.Dataset(
        {
            "steps_to_memorise": labelled(
                "", memorised, "steps to memorise; NaN if it never did", (0, np.inf)
            ),
            "steps_to_generalise": labelled(
                "", generalised, "steps to generalise; NaN if it never did", (0, np.inf)
            ),
            "steps_to_solve": labelled(
                "", solved, "steps to solve all pairs; NaN if it never did", (0, np.inf)
            ),
            "final_test_accuracy": labelled("", curves.test_accuracy[-1], "test accuracy at the end", (0, 1)),
            "outcome": labelled("", outcome, "generalised, memorised, solved, not learned or diverged"),
        }
    )


def diverged_events() -> xr.Dataset:
    """What `learning_events` gives, for a network whose loss stopped being a number."""
    nothing = xr.Dataset(
        dict.fromkeys(("train_accuracy", "test_accuracy", "accuracy"), ("step", [np.nan])), {"step": [0]}
    )
    events = learning_events(nothing, LEARNED)
    return events.assign(outcome=events.outcome.copy(data="diverged"))
