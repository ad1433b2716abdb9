"""Which parts each stage trains (Figure 2), and the optimiser that moves them."""

from typing import NamedTuple

import jax
import numpy as np
import optax

from arithmoscope.painting.models.painter import Painter
from arithmoscope.painting.settings.training import Schedule, Stage
from arithmoscope.painting.training.soap import scale_by_soap


def phase_of(path: jax.tree_util.KeyPath) -> int:
    """The one phase that trains the parameter at `path` in a `Painter`."""
    name = jax.tree_util.keystr(path)
    if name.startswith((".encoder", ".heads.symbol")):
        return 1
    return 3 if name.startswith(".decoder") else 2


class Strengths(NamedTuple):
    """A schedule's numbers at one step. As arguments of the compiled step, they change at no cost."""

    learning_rate: float
    trunk_rate: float
    decoder_rate: float
    weight_decay: float
    clip: float
    symbol_weight: float
    contrast: float | None = None  # None where the loss has no such block


def strengths_by_step(schedule: Schedule) -> list[Strengths]:
    """The strengths at each step. The learning rate rises linearly from 0, then falls along a cosine."""
    warmup = int(schedule.warmup * schedule.steps)
    curve = optax.warmup_cosine_decay_schedule(
        0.0, schedule.learning_rate, warmup, schedule.steps, schedule.final_learning_rate
    )
    rates = np.asarray(jax.jit(curve)(np.arange(schedule.steps))).tolist()
    fixed = {name: float(getattr(schedule, name)) for name in Strengths._fields[1:-1]}
    return [Strengths(rate, **fixed, contrast=schedule.contrast or None) for rate in rates]


def optimiser(name: str, stage: Stage, strengths: Strengths) -> optax.GradientTransformation:
    """The optimiser of one stage, with a group of parameters for each rate.

    Frozen parts go through `set_to_zero`, so they stay put even if a gradient should reach them.
    """

    def label(path: jax.tree_util.KeyPath, leaf: jax.Array) -> str:
        phase = phase_of(path)
        if stage not in ("joint", phase):
            return "frozen"
        if phase == 2:
            return "trunk"
        if phase == 3 and leaf.ndim == 2:
            return "canvas"
        return "weights" if leaf.ndim > 1 else "biases"

    def labels(model: Painter) -> Painter:
        return jax.tree.map_with_path(label, model)

    def descent(direction: optax.GradientTransformation, multiple: float) -> optax.GradientTransformation:
        return optax.chain(
            direction,
            optax.add_decayed_weights(strengths.weight_decay),
            optax.scale_by_learning_rate(multiple * strengths.learning_rate),
        )

    groups = {
        "frozen": optax.set_to_zero(),
        "weights": descent(scale_by_soap() if name == "soap" else optax.scale_by_adam(), 1),
        "biases": descent(optax.scale_by_adam(), 1),
        "trunk": descent(optax.scale_by_adam(), strengths.trunk_rate),
        # The decoder's linear map, so large that SOAP's rotations would cost more than the decoder itself.
        "canvas": descent(optax.scale_by_adam(), strengths.decoder_rate),
    }
    return optax.chain(optax.clip_by_global_norm(strengths.clip), optax.multi_transform(groups, labels))
