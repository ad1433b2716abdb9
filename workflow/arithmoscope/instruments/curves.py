"""A network's learning curves, and the steps at which it memorised and generalised."""

import numpy as np
import xarray as xr
from jaxtyping import Int

from arithmoscope.instruments.performance import History
from arithmoscope.store.labelled import labelled

CURVES = {
    "train_loss": "cross-entropy on the training pairs",
    "test_loss": "cross-entropy on the test pairs",
    "train_accuracy": "share of the training pairs answered right",
    "test_accuracy": "share of the test pairs answered right",
    "median_purity": "median share of a live first-layer neuron's power at its key frequency",
}
LEARNED = 0.99  # the accuracy at which a network has memorised its training pairs, or generalised to the rest


def learning_curves(history: History, steps: Int[np.ndarray, " check"]) -> xr.Dataset:
    """A training history's losses, accuracies and purity, by step."""
    curves = {name: labelled("step", history[name], long_name) for name, long_name in CURVES.items()}
    return xr.Dataset(curves, {"step": steps})


def first_step(reached: xr.DataArray) -> float:
    """The first step at which something is true, and NaN if it never is."""
    return float(reached.step[reached.values.argmax()]) if reached.any() else np.nan


def learning_events(curves: xr.Dataset, learned: float) -> xr.Dataset:
    """When the training accuracy and the test accuracy first reached `learned`, and one word for that."""
    memorised, generalised = (first_step(curves[f"{side}_accuracy"] >= learned) for side in ("train", "test"))
    if generalised >= 0:
        outcome = "generalised"
    elif memorised >= 0:
        outcome = "memorised"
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
            "final_test_accuracy": labelled("", curves.test_accuracy[-1], "test accuracy at the end", (0, 1)),
            "outcome": labelled("", outcome, "generalised, memorised, not learned or diverged"),
        }
    )


def diverged_events() -> xr.Dataset:
    """What `learning_events` gives, for a network whose loss stopped being a number."""
    nothing = xr.Dataset(
        dict.fromkeys(("train_accuracy", "test_accuracy"), ("step", [np.nan])), {"step": [0]}
    )
    events = learning_events(nothing, LEARNED)
    return events.assign(outcome=events.outcome.copy(data="diverged"))
