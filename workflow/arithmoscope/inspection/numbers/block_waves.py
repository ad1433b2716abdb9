"""The form of each period in one block's neurons, from their means on each pair of remainders."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from jaxtyping import Float

from arithmoscope.instruments.verdict import layer_verdict
from arithmoscope.measures.clusters import SMALLEST_CLUSTER
from arithmoscope.measures.forms import FORMS, ClusterWaves, Form
from arithmoscope.measures.purity import spectrum
from arithmoscope.recordings.recording import Layer
from arithmoscope.tasks.task import Task, harmonics_of

LEAST_SHARE, LEAST_PURITY, SHUFFLES = 0.25, 0.5, 19


class TunedCluster(NamedTuple):
    """The neurons of a block that are tuned to one frequency, purest first.

    `by_luck` is the most that there are when the remainders are shuffled.
    """

    neurons: np.ndarray
    by_luck: int
    form: Form
    power: float
    locking: float
    of_operands: float
    of_answer: float

    @property
    def is_real(self) -> bool:
        return len(self.neurons) >= max(SMALLEST_CLUSTER, self.by_luck + 1)


def tuned_clusters(
    means: Layer, variance: Float[np.ndarray, " neuron"], task: Task
) -> dict[int, TunedCluster]:
    """Group the neurons that follow the remainders by their frequency. `variance` is over all prompts."""
    harmonics = harmonics_of(task, cyclic=True)
    following = np.flatnonzero(means.var(axis=(0, 1)) > LEAST_SHARE * variance)
    if not len(following):
        return {}
    grid = harmonics.order_by_position(means[..., following])
    orders = (np.random.default_rng(seed).permutation(len(grid)) for seed in range(SHUFFLES))
    keys = _keys(grid)
    shuffled = np.array([_keys(grid[np.ix_(order, order)]) for order in orders])
    found = spectrum(grid)
    clusters = {}
    for frequency in np.unique(keys[keys > 0]).tolist():
        members = np.flatnonzero(keys == frequency)
        members = members[np.argsort(-(found.purity * found.variance / variance[following])[members])]
        waves = ClusterWaves.of(grid[..., members], frequency)
        by_luck = int((shuffled == frequency).sum(axis=1).max())
        cluster = TunedCluster(
            following[members],
            by_luck,
            waves.form,
            waves.variance,
            float(waves.locking.max()),
            waves.share("a", "b"),
            waves.share("a+b"),
        )
        clusters[frequency] = cluster if cluster.is_real else cluster._replace(form="none")
    return clusters


def form_of(blocks: Iterable[Mapping[int, TunedCluster]], order: int) -> Form:
    """Name the form of some blocks together. A cluster of period 2 has one dimension, and so no say."""
    counted = [
        cluster
        for block in blocks
        for frequency, cluster in block.items()
        if cluster.is_real and 2 * frequency != order
    ]
    powers = {form: [cluster.power for cluster in counted if cluster.form == form] for form in FORMS}
    return layer_verdict(powers, sum(cluster.power for cluster in counted)).form


def _keys(grid: Layer) -> np.ndarray:
    """Give each neuron's key frequency, or 0 if that has too little of its power."""
    found = spectrum(grid)
    return found.key_frequency * (found.purity >= LEAST_PURITY)
