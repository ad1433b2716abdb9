"""What a training loop tells the outside: its progress, and a state from which it can continue."""

import math
from typing import TypeVar

from arithmoscope.errors import UserError

State = TypeVar("State")

# How much a loop does between two words with its monitor. None of these changes what is trained.
FULL_BATCH_STEPS = 25
PAINTER_SECONDS = 2.0
DEVICE_PAINTER_STEPS = 500


class Diverged(UserError):
    """The loss is no longer a number."""


class Monitor:
    """Watches a training loop. This one only stops a loss that has diverged; a job's also logs and saves.

    A loop's state is a pytree whose array leaves have fixed shapes. It holds everything that the rest of the
    run depends on, the step and the history included, and all randomness derives from the seed and the step.
    """

    def restore(self, state: State) -> State:
        """The state to start from: a saved one of the same shape if there is one, otherwise `state`."""
        return state

    def update(
        self, state: object, done: int, total: int, *, unit: str, loss: float, **metrics: float
    ) -> None:
        """Called every second or few, with the state after `done` of at most `total` steps or epochs."""
        if not math.isfinite(loss):
            raise Diverged(f"The loss became {loss} by {unit} {done} of {total}. Try a lower learning rate.")
