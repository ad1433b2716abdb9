"""A network from outside: how it trained, and the two metrics of Zhong et al. (Manifolds, Appendix E)."""

import numpy as np
import xarray as xr

from arithmoscope.measures.irrelevance import distance_irrelevance
from arithmoscope.modular.models.attention import Transformer
from arithmoscope.modular.models.gradients import Symmetricity, gradient_symmetricity
from arithmoscope.modular.models.mlp import MLP
from arithmoscope.modular.models.network import Network
from arithmoscope.modular.study.analyses.response import History, Model, grid_of, standing
from arithmoscope.store.labelled import labelled

CURVES = {
    "train_loss": "cross-entropy on the training pairs",
    "test_loss": "cross-entropy on the test pairs",
    "train_accuracy": "share of the training pairs answered right",
    "test_accuracy": "share of the test pairs answered right",
    "median_purity": "median share of a live first-layer neuron's power at its key frequency",
}


def analyse(model: Model, history: History | None) -> xr.Dataset:
    grid = grid_of(model)
    # Figure 8 leaves out our own deeper networks, where each further layer costs several times more.
    compared = len(grid.pre) == 1 or history is None or not isinstance(model, MLP | Transformer)
    curves = history or {"epoch": np.zeros(1, int)} | dict.fromkeys(CURVES, np.full(1, np.nan))
    training = {
        **{name: labelled("epoch", curves[name], long_name) for name, long_name in CURVES.items()},
        "epochs": labelled("", curves["epoch"][-1], "epochs trained"),
        "final_test_accuracy": labelled("", curves["test_accuracy"][-1], "test accuracy at the end"),
    }
    metrics = older_metrics(model if compared else None, grid.logits)
    return metrics.assign(standing(grid, history) | training).assign_coords(epoch=curves["epoch"])


def older_metrics(model: Model | None, logits: np.ndarray | None) -> xr.Dataset:
    """Gradient symmetricity is NaN without a network's weights, and distance irrelevance without logits."""
    symmetricity = (
        gradient_symmetricity(model) if isinstance(model, Network) else Symmetricity(np.nan, np.nan, 0)
    )
    irrelevance = (np.nan, np.nan) if logits is None else distance_irrelevance(logits)
    return xr.Dataset(
        {
            "distance_irrelevance": labelled(
                "statistic", irrelevance, "distance irrelevance, over the n distances"
            ),
            "gradient_symmetricity": labelled(
                "statistic", symmetricity[:2], "gradient symmetricity, over the n³ triples"
            ),
            "zero_gradients": labelled("", symmetricity.undefined, "triples left out for a zero gradient"),
        },
        coords={"statistic": ["avg", "std"]},
    )
