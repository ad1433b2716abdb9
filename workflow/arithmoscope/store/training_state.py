"""A training job's progress: shown as it goes, and saved so that a killed job can continue."""

import logging
import signal
import time
from collections.abc import Callable
from datetime import timedelta
from functools import cached_property
from pathlib import Path

from arithmoscope.errors import UserError
from arithmoscope.monitor import Monitor, State
from arithmoscope.store.checkpoints import Checkpoint, read_checkpoint, read_header, write_checkpoint
from arithmoscope.store.digests import digest
from arithmoscope.store.provenance import Provenance
from arithmoscope.store.trees import fill_tree, named_arrays

KIND = "training state"
SHOW_EVERY = 20.0  # seconds

log = logging.getLogger("arithmoscope")


class JobMonitor(Monitor):
    """Keeps the loop's state beside `checkpoint`, every `save_every` seconds and when told to stop.

    A state is resumed only under the same identity. `identify` gives that, once the model has been built.
    """

    def __init__(self, checkpoint: Path, identify: Callable[[], str], save_every: float) -> None:
        self._path = checkpoint.with_suffix(".resume")
        self._identify = identify
        self._save_every = save_every
        self._saved = self._shown = time.monotonic()
        self._first_update: tuple[float, int] | None = None
        self._stopping = False

    def restore(self, state: State) -> State:
        signal.signal(signal.SIGTERM, self._stop)
        try:
            self._exchange_states()
            if not self._path.exists():
                return state
            saved = read_checkpoint(self._path, KIND)
        except UserError:
            log.warning("Starting afresh: the saved state is damaged.")
            return state
        log.info("Continuing from %s.", saved.about["position"])
        return fill_tree(state, saved.under("state"), self._path)

    def update(
        self, state: object, done: int, total: int, *, unit: str, loss: float, **metrics: float
    ) -> None:
        super().update(state, done, total, unit=unit, loss=loss)
        now = time.monotonic()
        if self._stopping or now - self._saved >= self._save_every:
            self._save(state, f"{unit} {done}")
        if self._stopping:
            raise UserError(f"Told to stop at {unit} {done}. Run again to continue from there.")
        self._first_update = self._first_update or (now, done)  # compilation does not count toward the pace
        began, done_then = self._first_update
        if now - self._shown >= SHOW_EVERY and done > done_then:
            self._shown = now
            left = timedelta(seconds=round((now - began) / (done - done_then) * (total - done)))
            figures = ", ".join(f"{name} {value:.4g}" for name, value in {"loss": loss, **metrics}.items())
            log.info("%s %d of %d, %s; up to %s left", unit, done, total, figures.replace("_", " "), left)

    def discard_state(self) -> None:
        """Delete the saved state, once the network is in the store. A signal then ends the job at once."""
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        self._path.unlink(missing_ok=True)

    @cached_property
    def _identity(self) -> str:
        return self._identify()

    def _exchange_states(self) -> None:
        """Set aside the state of any other training, and bring back this one's if it was set aside."""
        if self._path.exists():
            identity = read_header(self._path)[1].fingerprint
            if identity == self._identity:
                return
            log.warning("Setting aside a saved state that is from other code or settings, or other inputs.")
            self._path.replace(self._aside(identity))
        if self._aside(self._identity).exists():
            self._aside(self._identity).replace(self._path)

    def _aside(self, identity: str) -> Path:
        return self._path.with_suffix(f".{digest(identity)}.resume")

    def _save(self, state: object, position: str) -> None:
        about = {"kind": KIND, "position": position}
        provenance = Provenance(self._identity)
        write_checkpoint(self._path, Checkpoint(named_arrays(state, "state"), about, provenance))
        self._saved = time.monotonic()

    def _stop(self, *_: object) -> None:
        self._stopping = True
