"""A network from outside: how it trained, and the two metrics of Zhong et al. (Manifolds, Appendix E)."""

import numpy as np
import xarray as xr

from arithmoscope.instruments.curves import CURVES
from arithmoscope.instruments.performance import History, network_facts, older_metrics
from arithmoscope.recordings.recording import Recording
from arithmoscope.store.labelled import labelled


def analyse(recording_with_gradients: Recording, history: History | None) -> xr.Dataset:
    """Measure the older metrics, and add the training curves. Any that a history lacks are NaN."""
    epochs = history["epoch"] if history else np.zeros(1, int)
    curves = {"epoch": epochs, **dict.fromkeys(CURVES, np.full(len(epochs), np.nan)), **(history or {})}
    training = {
        **{name: labelled("epoch", curves[name], long_name) for name, long_name in CURVES.items()},
        "epochs": labelled("", curves["epoch"][-1], "epochs trained"),
        "final_test_accuracy": labelled("", curves["test_accuracy"][-1], "test accuracy at the end"),
    }
    facts = network_facts(recording_with_gradients, history)
    metrics = older_metrics(recording_with_gradients)
    del training["accuracy"]  # which is here that of the final network
    return metrics.assign(facts | training).assign_coords(epoch=curves["epoch"])
