"""The share of the learning rate that each step takes."""

import optax

from arithmoscope.modular.settings.training import TrainingSettings


def rate_schedule(settings: TrainingSettings, steps: int) -> optax.Schedule:
    """Give the share at each of so many steps, which count from 0."""
    rising = steps // 2 if settings.schedule == "triangle" else settings.warmup_steps
    falling = max(1, steps - rising)
    if settings.schedule == "constant":
        after = optax.constant_schedule(1.0)
    elif settings.schedule == "cosine":
        after = optax.cosine_decay_schedule(1.0, falling)
    else:
        after = optax.linear_schedule(1.0, 0.0, falling)
    if not rising:
        return after
    return optax.join_schedules([optax.linear_schedule(0.0, 1.0, rising), after], [rising])
