"""Networks of one architecture that are trained side by side, and all that stays the same meanwhile."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import equinox as eqx
import jax
import numpy as np
import optax

from arithmoscope.errors import UserError
from arithmoscope.modular.models.network import Network
from arithmoscope.modular.settings.training import TrainingSettings
from arithmoscope.modular.training.layouts import Layout, Packed, fastest_layout, pack_block
from arithmoscope.modular.training.optimisers import Optimiser
from arithmoscope.tasks.harmonics import Harmonics
from arithmoscope.tasks.splits import steps_per_epoch
from arithmoscope.tasks.task import Task, task_of_order


class Examples(NamedTuple):
    """Each network's split and labels, along a first axis."""

    train: Any
    test: Any
    labels: Any  # for every pair, with any noise


class Block(NamedTuple):
    """What compiled functions need beside the weights. `rest` is what `eqx.partition` leaves of those."""

    layout: Layout
    rest: Packed
    optimiser: Optimiser
    examples: Examples
    answers: Any
    harmonics: Harmonics | None
    order: int

    @property
    def settings(self) -> TrainingSettings:
        """The settings, less the optimiser's rates."""
        return self.optimiser.settings

    def unpack(self, weights: Packed) -> Network:
        """Rebuild a network from its own weights."""
        return self.layout.unpack(eqx.combine(weights, self.rest))

    def network(self, weights: Packed, index: int) -> Network:
        """Rebuild one network from the whole block's weights."""
        return self.unpack(jax.tree.map(lambda leaf: jax.device_put(np.asarray(leaf)[index]), weights))


def form_block(
    models: Sequence[Network],
    settings: TrainingSettings,
    seeds: Sequence[int],
    task: Task | None = None,
    optimiser: optax.GradientTransformation | None = None,
) -> tuple[Block, Packed]:
    """Give a block and its weights. A `task` or an `optimiser` takes the place of the settings'."""
    if not models or len(models) != len(seeds):
        raise UserError(f"A block needs networks, and a seed each: it has {len(models)} and {len(seeds)}.")
    task = task_of_order(task or settings.task, models[0].modulus)
    steps = settings.max_epochs * steps_per_epoch(task.pairs, settings.train_fraction, settings.batch_size)
    descent = Optimiser(settings, steps, optimiser)
    layout = fastest_layout(models[0], settings.batch_size is None, descent.is_elementwise)
    weights, rest = pack_block(models, layout)
    drawn = [task.with_split(settings.train_fraction, seed, settings.label_noise) for seed in seeds]
    rows = [(*seeded.split, seeded.labels.ravel()) for seeded in drawn if seeded.split]
    examples = Examples(*map(np.stack, zip(*rows, strict=True)))
    return Block(layout, rest, descent, examples, task.table.ravel(), task.harmonics, task.order), weights
