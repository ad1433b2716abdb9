"""A training job's progress: shown as it goes, and saved so that a killed job can continue."""

import logging
import signal
import time
from datetime import timedelta
from pathlib import Path

from arithmoscope.errors import UserError
from arithmoscope.monitor import Monitor, State
from arithmoscope.store.checkpoints import Checkpoint, read_checkpoint, write_checkpoint
from arithmoscope.store.provenance import Provenance
from arithmoscope.store.trees import fill_tree, named_arrays

KIND = "training state"
SHOW_EVERY = 20.0  # seconds

log = logging.getLogger("arithmoscope")


class JobMonitor(Monitor):
    """Keeps the loop's state beside `output`, every `save_every` seconds and when the job is told to stop.

    A state is resumed only under the same `identity`, which is that of the job's provenance.
    """

    def __init__(self, output: Path, identity: str, save_every: float) -> None:
        self._path, self._save_every = output.with_suffix(".resume"), save_every
        self._provenance = Provenance(identity)
        self._saved = self._shown = time.monotonic()
        self._first: tuple[float, int] | None = None
        self._stopping = False

    def restore(self, state: State) -> State:
        signal.signal(signal.SIGTERM, self._stop)
        if not self._path.exists():
            return state
        try:
            saved = read_checkpoint(self._path, KIND)
        except UserError:
            log.warning("Starting afresh: the saved state is damaged.")
            return state
        if saved.provenance.fingerprint != self._provenance.fingerprint:
            log.warning("Starting afresh: the saved state is from other code or settings, or other inputs.")
            return state
        log.info("Continuing from %s.", saved.about["position"])
        return fill_tree(state, saved.under("state"), self._path)

    def update(
        self, state: object, done: int, total: int, *, unit: str, loss: float, **metrics: float
    ) -> None:
        super().update(state, done, total, unit=unit, loss=loss)
        now = time.monotonic()
        self._first = self._first or (now, done)  # so that compilation does not count toward the pace
        if self._stopping or now - self._saved >= self._save_every:
            self._save(state, f"{unit} {done}")
        if self._stopping:
            raise UserError(f"Told to stop at {unit} {done}. Run again to continue from there.")
        if now - self._shown >= SHOW_EVERY and done > self._first[1]:
            self._shown = now
            left = timedelta(seconds=round((now - self._first[0]) / (done - self._first[1]) * (total - done)))
            figures = ", ".join(f"{name} {value:.4g}" for name, value in {"loss": loss, **metrics}.items())
            log.info("%s %d of %d, %s; up to %s left", unit, done, total, figures.replace("_", " "), left)

    def _save(self, state: object, position: str) -> None:
        about = {"kind": KIND, "position": position}
        write_checkpoint(self._path, Checkpoint(named_arrays(state, "state"), about, self._provenance))
        self._saved = time.monotonic()

    def _stop(self, *_: object) -> None:
        self._stopping = True
