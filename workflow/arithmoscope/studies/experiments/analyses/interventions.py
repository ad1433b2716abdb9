"""Knocking out the frequency clusters of a one-layer network, and rotating their phases."""

import numpy as np
import xarray as xr
from jaxtyping import Float, Int

from arithmoscope.errors import UserError
from arithmoscope.measures.clusters import frequency_clusters
from arithmoscope.measures.nulls import null_threshold
from arithmoscope.measures.pca import centre_points
from arithmoscope.measures.progress import cross_entropy
from arithmoscope.measures.sinusoids import torus_basis
from arithmoscope.modular.settings.analysis import ClusterSettings
from arithmoscope.recordings.recording import Layer, Recording
from arithmoscope.store.labelled import labelled
from arithmoscope.studies.settings.experiments import CauseSettings
from arithmoscope.tasks.task import harmonics_of

Logits = Float[np.ndarray, "pair classes"]

FAINTEST = 0.1  # of the strongest: a weaker direction of a cluster's waves is noise, and is not rotated


def analyse(
    recording: Recording, seed: int, clusters_settings: ClusterSettings, cause_settings: CauseSettings
) -> xr.Dataset:
    layer = LastLayer(recording, clusters_settings)
    rng = np.random.default_rng(seed)
    return xr.merge(
        [layer.knock_outs(cause_settings.subsets, rng), layer.steering(cause_settings.angles, rng)]
    )


class ClusterRotation:
    """One linear map of a cluster's pre-activations, which turns the waves in a and in b by an angle each.

    It is a rotation of the cluster's disc, or of both circles of its torus. It looks at no input, and leaves
    alone whatever lies outside those planes.
    """

    def __init__(self, pre: Layer, frequency: int) -> None:
        points = centre_points(pre)
        self._pre = pre.reshape(points.shape)
        self._waves = np.linalg.lstsq(centre_points(torus_basis(len(pre), frequency)), points)[0]
        self._in_planes = points @ np.linalg.pinv(self._waves, rtol=FAINTEST)

    def __call__(self, angle: float) -> Float[np.ndarray, "pair neuron"]:
        turn = np.kron(np.eye(2), [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        return self._pre + self._in_planes @ (turn - np.eye(4)) @ self._waves


class LastLayer:
    """The logits are linear in a last layer's activations, so editing a few costs only their part."""

    def __init__(self, recording: Recording, settings: ClusterSettings) -> None:
        if recording.readout is None or recording.logits is None:
            raise UserError(
                f"Editing a layer needs the readout and the logits, which {recording.name} lacks."
            )
        by_position = harmonics_of(recording.task, cyclic=True).order_by_position
        self._n = n = recording.modulus
        pre, self._readout = by_position(recording.pre[-1]), recording.readout
        self._clusters = frequency_clusters(pre, settings.live_threshold, settings.smallest)
        self._rotations = {f: ClusterRotation(pre[..., own], f) for f, own in self._clusters.members.items()}
        self._post = np.ascontiguousarray(pre.clip(min=0).reshape(n * n, -1).T)
        self._logits = by_position(recording.logits).reshape(-1, n)
        self._answers = by_position(recording.task.table).ravel()
        self._intact_waves = self._waves(self._logits)

    def knock_outs(self, draws: int, rng: np.random.Generator) -> xr.Dataset:
        """Each cluster against random subsets of as many live neurons."""
        live, rows = np.flatnonzero(self._clusters.spectrum.live), []
        for own in self._clusters.members.values():
            subsets = [own, *(rng.choice(live, len(own), replace=False) for _ in range(draws))]
            rows.append([self._scores(self._logits - self._share(units)) for units in subsets])
        loss, accuracy = np.reshape(rows, (-1, 1 + draws, 2)).transpose(2, 0, 1)
        intact = self._scores(self._logits)
        return xr.Dataset(
            {
                "pairs": labelled("", self._n**2, "pairs that each share is of"),
                "intact_loss": labelled("", intact[0], "cross-entropy on all pairs"),
                "intact_accuracy": labelled("", intact[1], "accuracy on all pairs (%)"),
                "neurons": labelled(
                    "frequency", [*map(len, self._clusters.members.values())], "cluster's size"
                ),
                "loss": labelled("frequency", loss[:, 0], "cross-entropy without the cluster"),
                "accuracy": labelled("frequency", accuracy[:, 0], "accuracy without it (%)"),
                "random_loss": labelled("frequency", loss[:, 1], "cross-entropy without one random subset"),
                "null_accuracy": labelled("frequency", accuracy[:, 1:].mean(axis=1), "the subsets' mean (%)"),
                "threshold": labelled(
                    "frequency", null_threshold(loss[:, 1:]), "their loss's 95th percentile"
                ),
            },
            {"frequency": np.array([*self._clusters.members], int)},
        )

    def steering(self, count: int, rng: np.random.Generator) -> xr.Dataset:
        """Turning both waves by δ should turn the logits' wave of that frequency by 2δ."""
        n, frequencies = self._n, np.array([*self._clusters.members], int)
        steps = rng.permutation([step for step in range(1, n) if 2 * step != n])[:count]
        together = [
            [
                self._hits(self._rotate_clusters(dict(zip(frequencies, angles, strict=True))), 2 * step)
                for angles in both
            ]
            for step in steps
            for both in [(2 * np.pi * frequencies * step / n, rng.uniform(0, 2 * np.pi, len(frequencies)))]
        ]
        angles = np.pi * np.arange(1, count + 1) / (count + 1)
        alone = np.reshape([[self._alone(f, angle) for angle in angles] for f in frequencies], (-1, count, 4))
        return xr.Dataset(
            {
                "steered": labelled(
                    "rotation",
                    np.mean(together, axis=0),
                    "pairs answered a + b + 2s when all clusters are turned (%)",
                ),
                "turned": labelled(
                    "frequency angle", alone[..., 0], "how far the logits' wave turned (radians)"
                ),
                "predicted_shift": labelled(
                    "frequency angle", alone[..., 1], "of the answer, by one cluster"
                ),
                "as_predicted": labelled(
                    "frequency angle", alone[..., 2], "pairs whose answer shifts so (%)"
                ),
                "when_reversed": labelled(
                    "frequency angle", alone[..., 3], "the same, with the cluster turned the other way"
                ),
            },
            {"frequency": frequencies, "angle": angles, "rotation": ["predicted", "random"]},
        )

    def _alone(self, frequency: int, angle: float) -> tuple[float, int, float, float]:
        """The prediction turns one wave of the intact logits, and takes the class that then leads."""
        logits = self._rotate_clusters({frequency: angle})
        before, after = self._intact_waves.copy(), self._waves(logits)
        turned = np.angle(before[frequency] * after[frequency].conjugate())
        before[frequency] *= np.exp(-2j * angle)
        shift = int(np.fft.irfft(before, self._n).argmax())
        return (
            turned % (2 * np.pi),
            shift,
            self._hits(logits, shift),
            self._hits(self._rotate_clusters({frequency: -angle}), shift),
        )

    def _waves(self, logits: Logits) -> np.ndarray:
        """The spectrum of the mean logit, as a function of a class's offset from the answer."""
        offsets = (self._answers[:, None] + np.arange(self._n)) % self._n
        return np.fft.rfft(np.take_along_axis(logits, offsets, axis=1).mean(axis=0))

    def _share(self, units: Int[np.ndarray, " neuron"]) -> Logits:
        return self._post[units].T @ self._readout[units]

    def _rotate_clusters(self, angles: dict[int, float]) -> Logits:
        logits = self._logits
        for frequency, angle in angles.items():
            own = self._clusters.members[frequency]
            post = self._rotations[frequency](angle).clip(min=0)
            logits = logits - self._share(own) + post @ self._readout[own]
        return logits

    def _hits(self, logits: Logits, shift: int) -> float:
        return 100 * float((logits.argmax(axis=1) == (self._answers + shift) % self._n).mean())

    def _scores(self, logits: Logits) -> tuple[float, float]:
        return float(cross_entropy(logits, self._answers).mean()), self._hits(logits, 0)
