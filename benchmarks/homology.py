"""The Betti numbers of a trained network, against Ripser's own 250 landmarks and its whole filtration."""

from collections.abc import Callable, Sequence

import numpy as np
from ripser import ripser

from arithmoscope.adapters.sources import record
from arithmoscope.instruments.stages import stages_of
from arithmoscope.measures.homology import FINEST_RESOLUTION, Persistence, normalise_cloud, persistence
from arithmoscope.measures.planted import planted_cloud
from arithmoscope.modular.models.checkpoint import initial_network
from arithmoscope.modular.settings.analysis import ClusterSettings
from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.modular.settings.training import TrainingSettings
from arithmoscope.modular.training.loop import train
from benchmarks.harness import Row, seconds


def plain_ripser(cloud: np.ndarray) -> Persistence:
    """Ripser's own persistence, with the same components as ours and the same rule for counting bars."""
    filtration = ripser(normalise_cloud(cloud), maxdim=2, n_perm=250)
    return Persistence(tuple(filtration["dgms"]), max(filtration["r_cover"], FINEST_RESOLUTION))


def timed(
    method: Callable[[np.ndarray], Persistence], clouds: Sequence[np.ndarray]
) -> tuple[float, list[object]]:
    """The seconds that `method` takes on all the clouds, and the Betti numbers that it gives."""
    answers: list[object] = []
    return seconds(lambda: answers.extend(method(cloud).betti for cloud in clouds)), answers


def rows() -> list[Row]:
    rng = np.random.default_rng(0)
    planted = [planted_cloud(kind, rng) for kind in ("disc", "circle", "annulus", "torus")]
    if timed(plain_ripser, planted)[1] != timed(persistence, planted)[1]:
        raise AssertionError("The two disagree on a planted shape.")
    model, _ = train(initial_network(ModelSettings("mlp_add"), 0), TrainingSettings(), 0)
    stages = stages_of(record(model, gradients=False), ClusterSettings())
    clouds = [cloud.points for stage in stages.clouds.values() for cloud in stage.values()]
    turns = []
    for _ in range(2):
        baseline_s, theirs = timed(plain_ripser, clouds)
        ours_s, ours = timed(persistence, clouds)
        turns.append((baseline_s, ours_s))
    same = sum(their_betti == our_betti for their_betti, our_betti in zip(theirs, ours, strict=True))
    note = f"An MLP-Add's {len(clouds)} clouds, {same} with the same answer. All planted shapes agree."
    return [Row("Betti numbers of a network", turns, target=5, note=note)]
