"""The rule that ends training.

Test accuracy is the wrong signal: it reaches 100% well before the neurons are clean. The rule reads only the
training accuracy and the purity of the first layer, which needs no labels.
"""

import numpy as np
from jaxtyping import Float

from arithmoscope.modular.settings.training import TrainingSettings


def rule_is_met(
    train_accuracy: Float[np.ndarray, " check"],
    purity: Float[np.ndarray, " check"],
    settings: TrainingSettings,
) -> bool:
    """Tell whether the latest `stop_checks` checks all passed. One is not enough, as purity can dip again."""
    passed = (train_accuracy >= settings.stop_accuracy) & (purity >= settings.stop_purity)
    return bool(passed[-settings.stop_checks :].sum() == settings.stop_checks)
