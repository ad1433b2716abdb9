"""A network's representation manifolds as clouds of points (Manifolds, Section 4)."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
import xarray as xr
from jaxtyping import Float

from arithmoscope.measures.clusters import Clusters, group_neurons
from arithmoscope.measures.purity import harmonic_spectrum
from arithmoscope.modular.settings.analysis import ClusterSettings
from arithmoscope.recordings.recording import Layer, Recording
from arithmoscope.store.labelled import labelled
from arithmoscope.tasks.task import Task, harmonics_of, task_of_order

Result = TypeVar("Result")

LOGITS = "logits"


@dataclass(frozen=True, eq=False)
class Cloud:
    """One cluster at one stage: a point for each pair, by the operands' positions in the task's group.

    In a group that is not cyclic, `frequency` is the number of its harmonic.
    """

    frequency: int
    neurons: int
    points: Float[np.ndarray, "a b feature"]


@dataclass(frozen=True)
class Stages:
    """A network's clusters, from its first layer to its logits.

    `layers` holds each hidden layer's clusters, and `clouds` each stage's clouds by frequency.
    """

    task: Task
    layers: Mapping[str, Clusters]
    clouds: Mapping[str, Mapping[int, Cloud]]

    @property
    def modulus(self) -> int:
        """The order of the task's group, which in a product leaves out 0."""
        return self.task.harmonics.order if self.task.harmonics else self.task.order

    @property
    def frequencies(self) -> np.ndarray:
        return self.task.harmonics.numbers if self.task.harmonics else np.arange(0)

    def as_waves(self, cloud: Cloud) -> Cloud | None:
        """The cloud on the pairs along which its harmonic is a frequency. Forms have a meaning only there."""
        harmonics = harmonics_of(self.task)
        if harmonics.cyclic:
            return cloud
        wave = harmonics.as_frequency(cloud.frequency)
        if wave is None:
            return None
        cycle, frequency = wave
        return Cloud(frequency, cloud.neurons, cloud.points[np.ix_(cycle, cycle)])

    @property
    def coords(self) -> dict[str, Any]:
        return {"stage": list(self.clouds), "frequency": self.frequencies}

    def each(self, measure: Callable[[Cloud], Result]) -> dict[Cloud, Result]:
        """A measure of every cloud, for several variables to draw on."""
        return {cloud: measure(cloud) for clouds in self.clouds.values() for cloud in clouds.values()}

    def by_cluster(
        self, measure: Callable[[Cloud], Any], long_name: str, empty: Any = np.nan, **sizes: int
    ) -> xr.Variable:
        """A measure of every cloud, by stage and frequency, and by any further dimensions that it has."""
        shape = (len(self.clouds), len(self.frequencies), *sizes.values())
        values = np.full(shape, empty, dtype=object if isinstance(empty, str) else np.float32)
        for row, clouds in enumerate(self.clouds.values()):
            for frequency, cloud in clouds.items():
                values[row, frequency - 1] = measure(cloud)
        return labelled(" ".join(["stage", "frequency", *sizes]), values, long_name)

    def by_layer(self, measure: Callable[[str], float], long_name: str) -> xr.Variable:
        """A measure of every hidden layer, given its name. The logits have none."""
        values = [measure(stage) if stage in self.layers else np.nan for stage in self.clouds]
        return labelled("stage", np.array(values, dtype=float), long_name)

    def sizes(self) -> xr.Variable:
        """How many neurons each cluster has."""
        return self.by_cluster(lambda cloud: cloud.neurons, "neurons in the cluster")


def stages_of(recording: Recording, settings: ClusterSettings) -> Stages:
    """Every layer of a recording, and its logits. Without a readout, those are a stage without clusters."""
    stages = find_stages(recording.pre, settings, recording.post, recording.readout, recording.task)
    return replace(stages, clouds={**stages.clouds, LOGITS: stages.clouds.get(LOGITS, {})})


def find_stages(
    pre: Sequence[Layer],
    settings: ClusterSettings,
    post: Sequence[Layer] = (),
    readout: Float[np.ndarray, "neuron classes"] | None = None,
    task: Task | None = None,
) -> Stages:
    """Cluster each layer's pre-activations. Without a task, the operands are taken as they are numbered.

    Without `post`, the nonlinearity is taken for a ReLU. With it and the last layer's readout, the logits are
    a stage too. A cluster's logits are what its own neurons contribute.
    """
    task = task_of_order(task, len(pre[0]))
    harmonics = task.harmonics
    layers: dict[str, Clusters] = {}
    clouds: dict[str, dict[int, Cloud]] = {}
    by_position = harmonics.order_by_position if harmonics else np.asarray
    for depth, layer in enumerate(map(by_position, pre), start=1):
        stage = f"layer {depth}"
        activations = by_position(post[depth - 1]) if post else None
        spectrum = harmonic_spectrum(layer, harmonics, settings.live_threshold, activations)
        clusters = group_neurons(spectrum, settings.smallest)
        layers[stage] = clusters
        clouds[stage] = {
            f: Cloud(f, len(neurons), layer[..., neurons]) for f, neurons in clusters.members.items()
        }
    if post and readout is not None:
        last_post = by_position(post[-1])
        clouds[LOGITS] = {
            f: Cloud(f, len(neurons), np.tensordot(last_post[..., neurons], readout[neurons], 1))
            for f, neurons in clusters.members.items()
        }
    return Stages(task, layers, clouds)
