"""What each training step sees. Its randomness comes from the seed and the step, so a run can resume."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import scipy.ndimage
from jaxtyping import Float, Int, UInt8

from arithmoscope.painting.data import task
from arithmoscope.painting.data.images import PaintingData
from arithmoscope.painting.data.problem import PAPERS, Problem
from arithmoscope.painting.data.sampling import Examples, library, stratified_order
from arithmoscope.painting.settings.training import Schedule

STEP, FIXED_SET, ORDER, KEPT = range(4)  # independent streams of random numbers
NEVER_SEEN = 1e-12  # the odds of replaying an image that has no difficulty yet


class Batch(NamedTuple):
    """What one training step sees.

    Triple i is written with `inputs[rows[i]]`. Only the first triples are painted, and have `targets`.
    """

    chosen: Int[np.ndarray, " images"]  # where each of `inputs` is in `Batches.inputs`
    inputs: UInt8[np.ndarray, "images 28 28"] | Float[np.ndarray, "images embedding"]
    symbols: Int[np.ndarray, " images"]
    rows: Int[np.ndarray, "n 3"]
    results: Int[np.ndarray, " n"]
    slots: Int[np.ndarray, "n 3"]
    modular: Int[np.ndarray, "n 4"]
    targets: UInt8[np.ndarray, "painted 28 84"]


class Batches:
    """The batch of each step of a stage.

    It draws from `inputs`: the images, until a stage whose encoder is frozen swaps in their embeddings.
    """

    def __init__(
        self, data: PaintingData, schedule: Schedule, seed: tuple[int, ...], problem: Problem = PAPERS
    ) -> None:
        """Gather the images that the stage may see.

        The first number of `seed` is the network's own, and decides which expressions are unseen.
        """
        digits, labels = data.train_images, data.train_labels
        if not schedule.hold_out:
            digits = np.concatenate([digits, data.validation_images])
            labels = np.concatenate([labels, data.validation_labels])
        kept = np.sort(stratified_order(labels, np.random.default_rng([*seed, KEPT]))[: schedule.max_digits])
        self.inputs, self.symbols = library(digits[kept], labels[kept], data.train_glyphs)
        self.targets = problem.targets(data.targets)
        self.schedule = schedule
        self.seed = seed
        self.problem = problem
        self.allowed = ~problem.unseen(schedule.unseen, seed[0]) if schedule.unseen else None
        self.examples = Examples(self.symbols)
        if schedule.sampling == "epochs":
            rng = np.random.default_rng([*seed, FIXED_SET])
            self.fixed_set = self.examples.draw(rng, self.draw_symbols(rng, schedule.samples))

    def draw_symbols(self, rng: np.random.Generator, count: int) -> Int[np.ndarray, "count written"]:
        """The symbols of random expressions that training may see."""
        return self.problem.symbols(self.problem.draw(rng, count, self.allowed))

    def __call__(self, step: int, difficulty: Float[np.ndarray, " inputs"]) -> Batch:
        """Draw the batch of one step.

        `difficulty` says how hard each input was when it was last seen, and is 0 for one not seen yet.
        """
        rng = np.random.default_rng([*self.seed, STEP, step])
        if self.schedule.sampling == "pool":
            chosen, rows = self._from_pool(step, difficulty, rng)
        else:
            chosen, rows = self._from_set(step)
        inputs, symbols = self.inputs[chosen], self.symbols[chosen]
        if self.schedule.distortion and inputs.ndim == 3:
            digits = symbols < task.DIGITS
            inputs[digits] = distort_images(inputs[digits], self.schedule.distortion, rng)
        results = self.problem.result(self.problem.read(symbols[rows]))
        targets = self.targets[results[: self.schedule.painted] - self.problem.lowest]
        return Batch(
            chosen,
            inputs,
            symbols,
            rows,
            results,
            task.slot_labels(results, self.problem.slots),
            task.modular_labels(results),
            targets,
        )

    def turns(self, step: int, steps: int = 1) -> Int[np.ndarray, "steps count"]:
        """Whose turn it is at each step: triples of the fixed set, or a few images of every symbol."""
        examples = self.examples
        schedule = self.schedule
        seed = (*self.seed, ORDER)
        if schedule.sampling == "epochs":
            return _turns(seed, len(self.fixed_set), schedule.triples, step, steps)
        shares = [schedule.pool_digits] * task.DIGITS + [schedule.pool_glyphs] * len(task.OPERATORS)
        places = [
            examples.starts[symbol] + _turns((*seed, symbol), examples.counts[symbol], share, step, steps)
            for symbol, share in enumerate(shares)
        ]
        return examples.order[np.hstack(places)]

    def _from_set(self, step: int) -> tuple[np.ndarray, np.ndarray]:
        """The paper's way: the next triples of the fixed set, each with three images of its own."""
        triples = self.fixed_set[self.turns(step)[0]]
        return triples.ravel(), np.arange(triples.size).reshape(triples.shape)

    def _from_pool(
        self, step: int, difficulty: np.ndarray, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """The next few images of every symbol, a few hard ones again, and random triples that share them."""
        (pool,) = self.turns(step)
        schedule = self.schedule
        if schedule.pool_replays:
            odds = np.nan_to_num(difficulty).astype(float) + NEVER_SEEN
            pool = np.append(pool, rng.choice(len(odds), schedule.pool_replays, p=odds / odds.sum()))
        return pool, Examples(self.symbols[pool]).draw(rng, self.draw_symbols(rng, schedule.triples))


def _turns(
    seed: tuple[int, ...], total: int, count: int, step: int, steps: int
) -> Int[np.ndarray, "steps count"]:
    """Each step's `count` of `total` things, which are gone through in a new order each epoch."""
    first, start = divmod(step * count, total)
    epochs = range(first, first + (start + steps * count - 1) // total + 1)
    order = np.concatenate([_order((*seed, epoch), total) for epoch in epochs])
    return order[start : start + steps * count].reshape(steps, count)


@lru_cache(maxsize=32)
def _order(seed: tuple[int, ...], total: int) -> Int[np.ndarray, " total"]:
    return np.random.default_rng(seed).permutation(total)


def distort_images(
    images: UInt8[np.ndarray, "n 28 28"], strength: float, rng: np.random.Generator
) -> UInt8[np.ndarray, "n 28 28"]:
    """A random affine warp of each image. Strength 1 is ±8° of turn and shear, ±12% of size and ±1.5 px."""
    sources = warp_sources(strength, rng.uniform(-1, 1, (len(images), 2, 3)))
    warped = [
        scipy.ndimage.map_coordinates(image, source, order=1, mode="nearest")
        for image, source in zip(images, sources, strict=True)
    ]
    return np.reshape(warped, images.shape)


def warp_sources(strength: float, draws: Any) -> Any:
    """Where each pixel of each image is taken from. `draws` is `[image, 2, 3]`, uniform from −1 to 1."""
    centre = (task.SIDE - 1) / 2
    pixels = np.indices((task.SIDE, task.SIDE)).reshape(2, -1)
    warps = strength * draws * np.array([[0.12, 0.14, 1.5], [0.14, 0.12, 1.5]])
    return pixels + warps[..., :2] @ (pixels - centre) + warps[..., 2:]
