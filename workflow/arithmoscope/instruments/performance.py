"""A network from outside: whether it solves its task, and Zhong et al.'s metrics (Manifolds, Appendix E)."""

from collections.abc import Mapping

import numpy as np
import xarray as xr

from arithmoscope.measures.irrelevance import distance_irrelevance
from arithmoscope.measures.symmetricity import Symmetricity, summarise_cosines
from arithmoscope.recordings.recording import Recording
from arithmoscope.store.labelled import labelled

History = Mapping[str, np.ndarray]


def network_facts(recording: Recording, history: History | None = None) -> dict[str, xr.Variable]:
    """What every dataset says of its network, since the geometry of one that fails the task means little."""
    right = np.nan if recording.logits is None else recording.task.accuracy(recording.logits)
    capped = history is not None and bool(history["capped"][-1])
    return {
        "modulus": labelled("", recording.modulus, "the task's modulus n"),
        "hidden_layers": labelled("", len(recording.pre), "hidden layers"),
        "recorded": labelled("", recording.readout is None, "known by its activations, without weights"),
        "accuracy": labelled("", right, "share of all pairs answered right"),
        "capped": labelled("", capped, "training reached its cap with the stopping rule unmet"),
    }


def older_metrics(recording: Recording) -> xr.Dataset:
    """Zhong et al.'s distance irrelevance and gradient symmetricity.

    Gradient symmetricity is NaN without gradient cosines, and distance irrelevance without logits.
    """
    cosines = recording.gradient_cosines
    logits = recording.logits
    symmetricity = Symmetricity(np.nan, np.nan, 0) if cosines is None else summarise_cosines(cosines)
    irrelevance = (np.nan, np.nan) if logits is None else distance_irrelevance(logits, recording.task)
    return xr.Dataset(
        {
            "distance_irrelevance": labelled(
                "statistic", irrelevance, "distance irrelevance, over the n distances", (0, np.inf)
            ),
            "gradient_symmetricity": labelled(
                "statistic", symmetricity[:2], "gradient symmetricity, over the n³ triples", (-1, 1)
            ),
            "zero_gradients": labelled("", symmetricity.undefined, "triples left out for a zero gradient"),
        },
        coords={"statistic": ["avg", "std"]},
    )
