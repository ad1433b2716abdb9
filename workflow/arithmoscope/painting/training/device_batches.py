"""`Batches`, drawn on the device inside the compiled loop.

The images come in the same turns as on a CPU, so the paper's recipe has the very same batches. A pool's
replays, triples and warps have the same distributions, but come from JAX's generator.
"""

from typing import Any

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float, Int, PRNGKeyArray, UInt8

from arithmoscope.painting.data import task
from arithmoscope.painting.settings.training import Schedule
from arithmoscope.painting.training.batches import NEVER_SEEN, STEP, Batch, Batches, warp_sources


class DeviceBatches(eqx.Module):
    """The batch of each step of a stage, drawn from tables on the device.

    The last five tables have a row for each expression that training may see, in the order of `codes`.
    """

    schedule: Schedule = eqx.field(static=True)
    key: PRNGKeyArray
    inputs: Array
    symbols: Array
    turns: Int[Array, "step count"]
    fixed_set: Int[Array, "triple written"] | None
    targets: UInt8[Array, "result 28 width"]
    codes: Int[Array, " expression"]
    odds: Float[Array, " expression"]
    written: Int[Array, "expression written"]
    labels: tuple[Array, Array, Array]
    target_rows: Int[Array, " expression"]

    def __init__(self, batches: Batches) -> None:
        problem = batches.problem
        self.schedule = batches.schedule
        expressions, odds = problem.expressions_and_odds(batches.allowed)
        written = problem.symbols(expressions)
        results = problem.result(expressions)
        labels = results, task.slot_labels(results, problem.slots), task.modular_labels(results)
        self.key = jax.random.key(np.random.SeedSequence([*batches.seed, STEP]).generate_state(1)[0])
        self.inputs, self.symbols, self.targets = jax.device_put(
            (batches.inputs, batches.symbols, batches.targets)
        )
        self.turns = jax.device_put(batches.turns(0, self.schedule.steps))
        self.fixed_set = jax.device_put(batches.fixed_set) if self.schedule.sampling == "epochs" else None
        self.codes, self.odds, self.written, self.labels, self.target_rows = jax.device_put(
            (_code(written), odds, written, labels, results - problem.lowest)
        )

    def __call__(self, step: Array, difficulty: Float[Array, " inputs"]) -> Any:
        keys = jax.random.split(jax.random.fold_in(self.key, step), 4)
        if self.fixed_set is None:
            chosen, rows = self._from_pool(self.turns[step], difficulty, keys[1:])
        else:
            triples = self.fixed_set[self.turns[step]]
            chosen, rows = triples.ravel(), jnp.arange(triples.size).reshape(triples.shape)
        inputs, symbols = self.inputs[chosen], self.symbols[chosen]
        if self.schedule.distortion and inputs.ndim == 3:
            draws = jax.random.uniform(keys[0], (len(inputs), 2, 3), minval=-1)
            warped = warp_images(inputs, warp_sources(self.schedule.distortion, draws))
            inputs = jnp.where(symbols[:, None, None] < task.DIGITS, warped, inputs)
        shown = jnp.searchsorted(self.codes, _code(symbols[rows]), method="compare_all")
        targets = self.targets[self.target_rows[shown[: self.schedule.painted]]]
        labels = [table[shown] for table in self.labels]
        parts: tuple[Any, ...] = (chosen, inputs, symbols, rows, *labels, targets)
        return Batch(*parts)

    def _from_pool(self, pool: Array, difficulty: Array, keys: PRNGKeyArray) -> tuple[Array, Array]:
        if replays := self.schedule.pool_replays:
            odds = jnp.nan_to_num(difficulty) + NEVER_SEEN
            pool = jnp.append(pool, jax.random.choice(keys[0], len(odds), (replays,), p=odds / odds.sum()))
        drawn = jax.random.choice(keys[1], len(self.odds), (self.schedule.triples,), p=self.odds)
        wanted = self.written[drawn]
        counts = jnp.bincount(self.symbols[pool], length=len(task.SYMBOLS))
        starts = (counts.cumsum() - counts)[wanted]
        places = starts + jax.random.randint(keys[2], wanted.shape, 0, counts[wanted])
        return pool, jnp.argsort(self.symbols[pool])[places]


def warp_images(
    images: UInt8[Array, "n 28 28"], sources: Float[Array, "n 2 pixel"]
) -> UInt8[Array, "n 28 28"]:
    """Resample each image at the places that `warp_sources` gives."""

    def warp(image: Array, source: Array) -> Array:
        return jax.scipy.ndimage.map_coordinates(image, [*source], order=1, mode="nearest")

    return jax.vmap(warp)(images, sources).reshape(images.shape)


def _code(written: Any) -> Any:
    """An expression's symbols, as one number that orders expressions by a, then the operator, then b."""
    return (written * len(task.SYMBOLS) ** np.arange(written.shape[1])[::-1]).sum(axis=1)
