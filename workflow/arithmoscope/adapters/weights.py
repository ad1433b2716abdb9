"""A model's weights as NumPy arrays, whatever its framework."""

from typing import Any

import numpy as np


def named_weights(model: Any) -> dict[str, np.ndarray]:
    """Copy the weights of a PyTorch module or of a pytree, such as a state dict. Anything else has none."""
    if hasattr(model, "named_parameters"):
        return {
            name: weight.detach().cpu().float().numpy().copy() for name, weight in model.named_parameters()
        }
    import equinox as eqx

    from arithmoscope.store.trees import named_arrays

    arrays = named_arrays(eqx.filter(model, eqx.is_inexact_array), "")
    return {name.removeprefix("/"): array.astype(np.float32) for name, array in arrays.items()}


def weight_norm(model: Any) -> float | None:
    """Give the Euclidean norm of all of a model's weights. A matrix that is tied to another counts once."""
    weights = named_weights(model)
    distinct = {weight.tobytes() if weight.ndim > 1 else name: weight for name, weight in weights.items()}
    squares = [np.square(weight, dtype=float).sum() for weight in distinct.values()]
    return float(np.sqrt(sum(squares))) if squares else None
