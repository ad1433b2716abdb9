"""The usual nonlinearities, on NumPy arrays."""

import math
from collections.abc import Callable

import numpy as np
from scipy.special import erf, expit

ACTIVATIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "relu": lambda x: np.maximum(x, 0),
    "gelu": lambda x: x * (1 + erf(x / math.sqrt(2))) / 2,
    "gelu_new": lambda x: x * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x * x * x))) / 2,
    "silu": lambda x: x * expit(x),
    "tanh": np.tanh,
    "square": np.square,
}
OTHER_NAMES = {
    "gelu_fast": "gelu_new",
    "gelu_pytorch_tanh": "gelu_new",
    "swish": "silu",
    "quadratic": "square",
}


def activation_name(text: str) -> str:
    """Give our name for a nonlinearity, however its capitals are set."""
    return OTHER_NAMES.get(text.lower(), text.lower())
