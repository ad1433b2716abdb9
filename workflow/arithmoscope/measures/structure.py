"""How far a network's weights have come from noise to a few aligned waves (docs/tracking.md).

Like `purity`, this takes NumPy's arrays, and also JAX's inside a compiled function.
"""

from typing import Any, NamedTuple

import numpy as np
from jaxtyping import Float

from arithmoscope.measures.purity import Grid, Spectrum, harmonic_spectrum, median_purity
from arithmoscope.tasks.harmonics import Harmonics

Number = Float[np.ndarray, ""]


class Structure(NamedTuple):
    """A network's measures. Each is NaN where the task or the network cannot give it."""

    median_purity: Any = np.nan
    gini: Any = np.nan
    inverse_participation: Any = np.nan
    output_phase_error: Any = np.nan


def measure_structure(
    pre: tuple[Grid, ...],
    embedding: Any,
    readout: Any,
    harmonics: Harmonics | None,
    post: tuple[Grid, ...] = (),
) -> Structure:
    """Measure a network by its layers and, unless they are None, its embedding of a and its readout."""
    if harmonics is None or not pre:
        return Structure()
    by_position = harmonics.order_by_position
    first = harmonic_spectrum(by_position(pre[0]), harmonics, post=by_position(post[0]) if post else None)
    found = Structure(median_purity(first), inverse_participation=inverse_participation(first))
    if embedding is not None:
        found = found._replace(gini=embedding_gini(embedding, pre[0], harmonics))
    if readout is not None and harmonics.cyclic:
        last = harmonics.order_by_position(pre[-1])
        found = found._replace(output_phase_error=output_phase_error(last, readout[:, harmonics.answers]))
    return found


def gini(values: Float[np.ndarray, " value"]) -> Number:
    """The Gini coefficient: 0 if the values are equal, and 1 − 1/k if only one of k is not zero."""
    xp = values.__array_namespace__()
    count = len(values)
    return _ratio((xp.sort(values) * np.arange(1 - count, count, 2)).sum(), count * values.sum())


def harmonic_norms(
    table: Float[np.ndarray, "position feature"], harmonics: Harmonics
) -> Float[np.ndarray, " harmonic"]:
    """The norm of each harmonic in a table, for each of its dimensions, so that noise has equal norms."""
    xp = table.__array_namespace__()
    centred = table - table.mean(axis=0)
    autocorrelation = (centred @ centred.T)[harmonics.product, np.arange(len(table))].mean(axis=1)
    power = harmonics.projectors @ autocorrelation / harmonics.projectors[:, 0]
    return xp.sqrt(xp.maximum(power, 0))


def embedding_gini(
    embedding: Float[np.ndarray, "token feature"], first: Grid, harmonics: Harmonics
) -> Number:
    """The Gini coefficient of the embedding's harmonics. One-hot inputs are embedded by the first layer."""
    xp = embedding.__array_namespace__()
    is_one_hot = (embedding == np.eye(*embedding.shape)).all()
    of_layer, of_table = (
        gini(harmonic_norms(table[harmonics.left], harmonics)) for table in (first.mean(axis=1), embedding)
    )
    return xp.where(is_one_hot, of_layer, of_table)


def inverse_participation(layer: Spectrum) -> Number:
    """The live neurons' mean of ΣA⁴/(ΣA²)² over their harmonics' amplitudes A: 1/k for k equal waves."""
    xp = layer.power.__array_namespace__()
    power = layer.power.sum(axis=0)
    total = power.sum(axis=0)
    counted = layer.live & (total > 0)
    shares = power / xp.where(counted, total, 1)
    return _ratio(xp.where(counted, (shares**2).sum(axis=0), 0).sum(), counted.sum())


def output_phase_error(pre: Grid, readout: Float[np.ndarray, "neuron position"]) -> Number:
    """The mean angle between a neuron's output phase and the sum of its input phases. Chance is π/2.

    The phases are at the frequency that is largest in its input. It weighs by the three waves' amplitudes.
    """
    xp = pre.__array_namespace__()
    of_a, of_b, of_answer = (
        xp.fft.rfft(wave, axis=0)[1:] for wave in (pre.mean(axis=1), pre.mean(axis=0), readout.T)
    )
    key = (abs(of_a) ** 2 + abs(of_b) ** 2).argmax(axis=0)
    product = (of_a * of_b * of_answer.conj())[key, np.arange(len(key))]
    return _ratio((abs(product) * abs(xp.angle(product))).sum(), abs(product).sum())


def _ratio(part: Number, whole: Number) -> Number:
    xp = part.__array_namespace__()
    return part / xp.where(whole > 0, whole, xp.nan)
