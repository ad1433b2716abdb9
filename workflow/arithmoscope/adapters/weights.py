"""A model's weights as NumPy arrays, whatever its framework."""

from collections.abc import Mapping
from typing import Any

import numpy as np

BUFFERS = (".mask", ".IGNORE")  # which a state dict holds beside the weights


def named_weights(model: Any) -> dict[str, np.ndarray]:
    """Copy the weights of a PyTorch module, a state dict or a JAX pytree. Anything else has none."""
    if hasattr(model, "named_parameters"):
        return {
            name: weight.detach().float().cpu().numpy().copy() for name, weight in model.named_parameters()
        }
    if isinstance(model, Mapping):
        tensors = {name: tensor for name, tensor in model.items() if not name.endswith(BUFFERS)}
        return {name: np.array(tensor, np.float32) for name, tensor in tensors.items()}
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
