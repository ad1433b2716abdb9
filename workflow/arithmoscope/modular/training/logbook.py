"""What a block's training has seen so far: its checks, the weights that it kept, and who has stopped."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float, Int

from arithmoscope.modular.models.network import Network, flat_weights, with_weights
from arithmoscope.modular.settings.training import TrainingSettings
from arithmoscope.modular.training.checks import Check
from arithmoscope.modular.training.stopping import rule_is_met

History = dict[str, np.ndarray]
"""One entry for each check, from epoch 0 to the last: `epoch`, the fields of `Check`, and `capped`.

`capped` is false but for its last entry, which is true if training reached the cap with the rule unmet.
With `keep_weights` there is also `weights`, whose rows `network.with_weights` turns back into networks.
With `checkpoints` too, it has a row only for the checks that `kept` marks.
"""


class Run(NamedTuple):
    """A finished training. The stopping rule ended it with `stopped`, or would have, at `stopped_at`."""

    network: Network
    history: History
    stopped: Network
    stopped_at: int


class Logbook(NamedTuple):
    """Arrays of fixed shapes, which are filled in place. Checks that are still to come hold NaN."""

    checks: Float[np.ndarray, "network check measurement"]
    last_epoch: Int[np.ndarray, " network"]
    rule_met: Bool[np.ndarray, " network"]
    kept: Float[np.ndarray, "network check weight"] | None
    stopped: Float[np.ndarray, "network weight"] | None  # as the rule was first met, if training goes on
    stopped_at: Int[np.ndarray, " network"]

    @classmethod
    def blank(cls, networks: int, weights: int, settings: TrainingSettings) -> "Logbook":
        """Make the logbook of so many networks, which have so many weights each."""
        rows = _row(settings.max_epochs, settings) + 1
        kept = (networks, len(_kept_rows(settings)), weights)
        return cls(
            checks=np.full((networks, rows, len(Check._fields)), np.nan, np.float32),
            last_epoch=np.zeros(networks, np.int32),
            rule_met=np.zeros(networks, bool),
            kept=np.zeros(kept, np.float32) if settings.keep_weights else None,
            stopped=None if settings.early_stop else np.zeros((networks, weights), np.float32),
            stopped_at=np.zeros(networks, np.int32),
        )

    def running(self, settings: TrainingSettings) -> Bool[np.ndarray, " network"]:
        return ~(self.rule_met & settings.early_stop) & (self.last_epoch < settings.max_epochs)

    def enter(
        self,
        epoch: int,
        measured: Float[np.ndarray, "network measurement"],
        network: Callable[[int], Network],
        settings: TrainingSettings,
    ) -> None:
        """Enter a check for the networks that are running, and apply the stopping rule to each."""
        row = _row(epoch, settings)
        kept_rows = _kept_rows(settings).tolist() if self.kept is not None else []
        for index in np.flatnonzero(self.running(settings)).tolist():
            self.checks[index, row] = measured[index]
            self.last_epoch[index] = epoch
            regular = Check(*self.checks[index, 1 : epoch // settings.check_every + 1].T)
            self.rule_met[index] = rule_is_met(regular.train_accuracy, regular.median_purity, settings)
            if self.kept is not None and row in kept_rows:
                self.kept[index, kept_rows.index(row)] = flat_weights(network(index))
            if self.stopped is not None and self.rule_met[index] and not self.stopped_at[index]:
                self.stopped[index] = flat_weights(network(index))
                self.stopped_at[index] = epoch

    def result(self, index: int, network: Network, settings: TrainingSettings) -> Run:
        """Close one network's training, given its final weights."""
        last_epoch = int(self.last_epoch[index])
        rows = np.arange(_row(last_epoch, settings) + 1)
        epochs = np.minimum(rows * settings.check_every, last_epoch)
        history = {"epoch": epochs, **Check(*self.checks[index, rows].T)._asdict()}
        history["capped"] = (epochs == last_epoch) & (not self.rule_met[index])
        if self.kept is not None:
            is_kept = np.isin(rows, _kept_rows(settings))
            history["weights"] = self.kept[index, : is_kept.sum()]
            if settings.checkpoints:
                history["kept"] = is_kept
        if self.stopped is None or not self.stopped_at[index]:
            return Run(network, history, network, last_epoch)
        return Run(network, history, with_weights(network, self.stopped[index]), int(self.stopped_at[index]))


def _row(epoch: int, settings: TrainingSettings) -> int:
    """Where the check made at `epoch` goes. The cap has one too, even between two regular checks."""
    return math.ceil(epoch / settings.check_every)


def _kept_rows(settings: TrainingSettings) -> Int[np.ndarray, " kept"]:
    """The rows of the checks at which the weights are kept, if any are."""
    last = _row(settings.max_epochs, settings)
    return np.unique(np.linspace(0, last, min(settings.checkpoints or last, last) + 1).round().astype(int))
