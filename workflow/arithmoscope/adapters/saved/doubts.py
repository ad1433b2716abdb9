"""What looks wrong with a layer that was read from saved arrays."""

import numpy as np

from arithmoscope.measures.pca import centre_points
from arithmoscope.measures.purity import spectrum
from arithmoscope.option_names import option
from arithmoscope.recordings.recording import Layer
from arithmoscope.tasks.task import Task

GELU_MINIMUM = -0.17
ORDERLY, DISORDERLY = 0.5, 0.1
SAMPLED_NEURONS = 128


def orderliness(layer: Layer) -> float:
    """The variance in functions of a, b, a + b or a − b alone: 1 if that is all, 0 if as much as in noise."""
    layer_spectrum = spectrum(layer[..., :: max(1, layer.shape[-1] // SAMPLED_NEURONS)])
    chance = 4 / (len(layer) + 1)
    if chance >= 1 or not layer_spectrum.variance.any():
        return 1.0
    return float(layer_spectrum.power.sum() / layer_spectrum.variance.sum() - chance) / (1 - chance)


def doubts_about(name: str, layer: Layer, task: Task) -> list[str]:
    """Warnings that a layer looks like activations, like an early token's, or like noise."""
    lowest, highest = layer.min(), layer.max()
    after_gelu = abs(lowest - GELU_MINIMUM) < 0.002 and highest > -3 * GELU_MINIMUM
    doubts = []
    if lowest >= 0 < highest or after_gelu:
        doubts.append(
            f"{name} looks post-{'GELU' if after_gelu else 'ReLU'}: no value is below {lowest:.2g}. The "
            "instruments are for pre-activations, and the nonlinearity bends both the fits and the shapes."
        )
    if (layer == layer[:, :1]).all() != (layer == layer[:1]).all():
        doubts.append(
            f"{name} depends on one operand alone. If it is an early token's, try another "
            f"{option('position')}."
        )
    if orderliness(layer) < DISORDERLY and share_of_answer(layer, task) <= DISORDERLY + 1 / task.order:
        doubts.append(
            f"{name} looks like noise over the grid. Row a·n + b must hold the pair (a, b): save shuffled "
            f"rows with their tokens, and check {option('modulus')} and {option('layout')}."
        )
    return doubts


def share_of_answer(layer: Layer, task: Task) -> float:
    """The share of the layer's variance that the task's answer explains. For noise it is 1/n."""
    points = centre_points(layer[..., :: max(1, layer.shape[-1] // SAMPLED_NEURONS)])
    answers = task.table.ravel()
    masks = (answers == answer for answer in range(task.order))
    means = np.array([points[mask].sum(axis=0) / max(1, mask.sum()) for mask in masks])
    return float(np.square(means[answers]).sum() / (np.square(points).sum() or 1))
