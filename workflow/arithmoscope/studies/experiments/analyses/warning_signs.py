"""Three signs that a circuit is forming, at each checkpoint. None of them knows how the run will end."""

import numpy as np
import xarray as xr
from scipy.spatial.distance import pdist

from arithmoscope.adapters.live.networks import record_checkpoints
from arithmoscope.instruments.harmonics import logit_harmonics
from arithmoscope.instruments.performance import History
from arithmoscope.instruments.progress import progress_measures
from arithmoscope.instruments.stages import LOGITS, Cloud, Stages, stages_of
from arithmoscope.measures.forms import ClusterWaves
from arithmoscope.measures.homology import farthest_points, normalise_cloud, rips_bars
from arithmoscope.modular.models.network import Network
from arithmoscope.modular.settings.analysis import ClusterSettings
from arithmoscope.recordings.recording import Recording
from arithmoscope.store.labelled import labelled
from arithmoscope.studies.settings.experiments import TrackingSettings
from arithmoscope.tasks.task import Task

LEADING = 3  # harmonics, or clusters


def analyse(
    model: Network,
    task: Task,
    history: History,
    steps: np.ndarray,
    clusters_settings: ClusterSettings,
    tracking_settings: TrackingSettings,
) -> xr.Dataset:
    """Measure the signs at each kept checkpoint."""
    checks = [
        signs_of(recording, clusters_settings, tracking_settings.landmarks).expand_dims(step=[recording.step])
        for recording in record_checkpoints(model, task, history, steps)
    ]
    return xr.concat(checks, "step")


def signs_of(recording: Recording, clusters: ClusterSettings, landmarks: int) -> xr.Dataset:
    """Measure the signs at one checkpoint, on its own leading harmonics and largest clusters."""
    leading = np.argsort(-logit_harmonics(recording).logit_similarity.values)[:LEADING]
    progress = progress_measures(recording, leading.tolist())
    stages = stages_of(recording, clusters)
    locking = [
        ClusterWaves.of(cloud.points, cloud.frequency).locking.max()
        for cloud in _largest_clouds(stages, "layer 1")
    ]
    loops = [_longest_loop(cloud, landmarks) for cloud in _largest_clouds(stages, LOGITS)]
    return xr.Dataset(
        {
            "accuracy": labelled("", 100 * progress.test_accuracy, "test accuracy (%)"),
            "train_accuracy": labelled("", 100 * progress.train_accuracy, "training accuracy (%)"),
            "restricted_loss": progress.restricted_loss,
            "phase_locking": labelled("", _mean(locking), "how constant φa ∓ φb is in a cluster, 0 to 1"),
            "homology": labelled("", _mean(loops), "the longest loop in a cluster's logits, in its radii"),
        }
    )


def _largest_clouds(stages: Stages, stage: str) -> list[Cloud]:
    return sorted(stages.clouds[stage].values(), key=lambda cloud: -cloud.neurons)[:LEADING]


def _longest_loop(cloud: Cloud, landmarks: int) -> float:
    chosen, _ = farthest_points(normalise_cloud(cloud.points), landmarks)
    return float(np.diff(rips_bars(pdist(chosen), 1)[1]).max(initial=0)) if len(chosen) > 3 else 0.0


def _mean(values: list[float]) -> float:
    return float(np.mean(values)) if values else np.nan
