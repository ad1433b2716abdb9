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
    """Knock out each cluster of the last layer, and then rotate the clusters."""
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
    """A network's last layer, whose clusters can be knocked out or rotated.

    The logits are linear in its activations, so editing a few costs only their part.
    """

    def __init__(self, recording: Recording, settings: ClusterSettings) -> None:
        if recording.readout is None or recording.logits is None:
            raise UserError(
                f"Editing a layer needs the readout and the logits, which {recording.name} lacks."
            )
        by_position = harmonics_of(recording.task, cyclic=True).order_by_position
        self._n = n = recording.modulus
        pre = by_position(recording.pre[-1])
        self._readout = recording.readout
        self._clusters = frequency_clusters(pre, settings.live_threshold, settings.smallest)
        self._rotations = {
            f: ClusterRotation(pre[..., members], f) for f, members in self._clusters.members.items()
        }
        self._post = np.ascontiguousarray(pre.clip(min=0).reshape(n * n, -1).T)
        self._logits = by_position(recording.logits).reshape(-1, n)
        self._answers = by_position(recording.task.table).ravel()
        self._intact_waves = self._waves(self._logits)

    def knock_outs(self, draws: int, rng: np.random.Generator) -> xr.Dataset:
        """Knock out each cluster, and `draws` random subsets of as many live neurons."""
        live = np.flatnonzero(self._clusters.spectrum.live)
        rows = []
        for members in self._clusters.members.values():
            subsets = [members, *(rng.choice(live, len(members), replace=False) for _ in range(draws))]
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
        """Rotate the clusters, all together and each alone, by `count` angles.

        Turning both waves by δ should turn the logits' wave of that frequency by 2δ.
        """
        n = self._n
        frequencies = np.array([*self._clusters.members], int)
        steps = rng.permutation([step for step in range(1, n) if 2 * step != n])[:count]
        together = []
        for step in steps:
            predicted = dict(zip(frequencies, 2 * np.pi * frequencies * step / n, strict=True))
            random = dict(zip(frequencies, rng.uniform(0, 2 * np.pi, len(frequencies)), strict=True))
            together.append(
                [self._hits(self._rotate_clusters(turn), 2 * step) for turn in (predicted, random)]
            )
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
        """Rotate one cluster, and compare the answers with the prediction.

        The prediction turns one wave of the intact logits, and takes the class that then leads. Returns how
        far the wave turned, the predicted shift, and the hits with this rotation and with its opposite.
        """
        logits = self._rotate_clusters({frequency: angle})
        before = self._intact_waves.copy()
        after = self._waves(logits)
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
        """What these neurons add to the logits."""
        return self._post[units].T @ self._readout[units]

    def _rotate_clusters(self, angles: dict[int, float]) -> Logits:
        """The logits, with the cluster of each of these frequencies turned by its angle."""
        logits = self._logits
        for frequency, angle in angles.items():
            members = self._clusters.members[frequency]
            post = self._rotations[frequency](angle).clip(min=0)
            logits = logits - self._share(members) + post @ self._readout[members]
        return logits

    def _hits(self, logits: Logits, shift: int) -> float:
        """The percentage of pairs that are answered with the right answer plus `shift`."""
        return 100 * float((logits.argmax(axis=1) == (self._answers + shift) % self._n).mean())

    def _scores(self, logits: Logits) -> tuple[float, float]:
        """The mean cross-entropy, and the accuracy in percent."""
        return float(cross_entropy(logits, self._answers).mean()), self._hits(logits, 0)
