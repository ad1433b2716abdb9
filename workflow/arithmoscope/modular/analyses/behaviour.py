"""A network from outside: how it trained, and the two metrics of Zhong et al. (Manifolds, Appendix E)."""

import numpy as np
import xarray as xr

from arithmoscope.measures.irrelevance import distance_irrelevance
from arithmoscope.modular.analyses.response import History, standing
from arithmoscope.modular.gradients import Symmetricity, gradient_symmetricity
from arithmoscope.modular.network import Network, on_grid
from arithmoscope.store.labelled import labelled

CURVES = {
    "train_loss": "cross-entropy on the training pairs",
    "test_loss": "cross-entropy on the test pairs",
    "train_accuracy": "share of the training pairs answered right",
    "test_accuracy": "share of the test pairs answered right",
    "median_purity": "median share of a live first-layer neuron's power at its key frequency",
}


def analyse(model: Network, history: History | None) -> xr.Dataset:
    grid = on_grid(model)
    # Figure 8 is of one-layer networks and published ones, and each further layer costs several times more.
    compared = len(grid.pre) == 1 or history is None
    symmetricity = gradient_symmetricity(model) if compared else Symmetricity(np.nan, np.nan, 0)
    curves = history or {"epoch": np.zeros(1, int)} | dict.fromkeys(CURVES, np.full(1, np.nan))
    return xr.Dataset(
        {
            **standing(grid.logits, history),
            **{name: labelled("epoch", curves[name], long_name) for name, long_name in CURVES.items()},
            "epochs": labelled("", curves["epoch"][-1], "epochs trained"),
            "final_test_accuracy": labelled("", curves["test_accuracy"][-1], "test accuracy at the end"),
            "distance_irrelevance": labelled(
                "statistic", distance_irrelevance(grid.logits), "distance irrelevance, over the n distances"
            ),
            "gradient_symmetricity": labelled(
                "statistic", symmetricity[:2], "gradient symmetricity, over the n³ triples"
            ),
            "zero_gradients": labelled("", symmetricity.undefined, "triples left out for a zero gradient"),
        },
        coords={"epoch": curves["epoch"], "statistic": ["avg", "std"]},
    )
