"""Knocking out the frequency clusters of a one-layer network, and rotating their phases."""

import numpy as np
import xarray as xr
from jaxtyping import Int

from arithmoscope.instruments.stages import find_stages
from arithmoscope.interventions import edits
from arithmoscope.interventions.scores import Logits, logit_waves, score
from arithmoscope.measures.nulls import null_threshold
from arithmoscope.modular.settings.analysis import ClusterSettings
from arithmoscope.recordings.model import LOGITS, Model
from arithmoscope.store.labelled import labelled
from arithmoscope.studies.settings.experiments import CauseSettings


def analyse(
    runnable: Model, seed: int, clusters_settings: ClusterSettings, cause_settings: CauseSettings
) -> xr.Dataset:
    """Knock out each cluster of the last layer, and then rotate the clusters."""
    layer = LastLayer(runnable, clusters_settings)
    rng = np.random.default_rng(seed)
    return xr.merge(
        [layer.knock_outs(cause_settings.subsets, rng), layer.steering(cause_settings.angles, rng)]
    )


class LastLayer:
    """The last layer of a network that adds, whose clusters are knocked out or rotated."""

    def __init__(self, model: Model, settings: ClusterSettings) -> None:
        intact = model.run()
        self._model, self._task, self._n = model, model.task, model.task.order
        self._site, self._pre = f"layer {model.depth}", intact.pre[-1]
        self._clusters = find_stages(intact.pre[-1:], settings, intact.post[-1:], task=model.task).layers[
            "layer 1"
        ]
        self._logits = model.read(LOGITS)

    def knock_outs(self, draws: int, rng: np.random.Generator) -> xr.Dataset:
        """Knock out each cluster, and `draws` random subsets of as many live neurons."""
        live = np.flatnonzero(self._clusters.spectrum.live)
        rows = []
        for members in self._clusters.members.values():
            subsets = [members, *(rng.choice(live, len(members), replace=False) for _ in range(draws))]
            rows.append([self._scores(self._without(units)) for units in subsets])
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
            predicted = dict.fromkeys(frequencies, float(step))
            random = dict(zip(frequencies, rng.uniform(0, n, len(frequencies)), strict=True))
            together.append([self._hits(self._rotated(steps), 2 * step) for steps in (predicted, random)])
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
        steps = angle * self._n / (2 * np.pi * frequency)
        logits = self._rotated({frequency: steps})
        before, after = (logit_waves(values, self._task) for values in (self._logits, logits))
        turned = np.angle(after[frequency] * before[frequency].conjugate())
        before[frequency] *= np.exp(2j * angle)
        shift = int(-np.fft.irfft(before, self._n).argmax() % self._n)
        opposite = self._rotated({frequency: -steps})
        return turned % (2 * np.pi), shift, self._hits(logits, shift), self._hits(opposite, shift)

    def _without(self, units: Int[np.ndarray, " neuron"]) -> Logits:
        """The logits, with these neurons at 0."""
        return self._model.read(LOGITS, {self._site: self._pre * ~np.isin(range(self._pre.shape[-1]), units)})

    def _rotated(self, steps: dict[int, float]) -> Logits:
        """The logits, with the waves of each of these frequencies turned by its steps, in a and in b."""
        pre = self._pre
        for frequency, step in steps.items():
            pre = edits.turn(self._task, frequency, a=step, b=step)(pre)
        return self._model.read(LOGITS, {self._site: pre})

    def _hits(self, logits: Logits, shift: int) -> float:
        """The percentage of pairs that are answered with the right answer plus `shift`."""
        return 100 * float((logits.argmax(axis=-1) == (self._task.table + shift) % self._n).mean())

    def _scores(self, logits: Logits) -> tuple[float, float]:
        """The mean cross-entropy, and the accuracy in percent."""
        accuracy, loss = score(logits, self._task)
        return loss, 100 * accuracy
