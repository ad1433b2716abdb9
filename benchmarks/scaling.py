"""Ten times the seeds, checkpoints or prompts, against ten times the time for the few."""

import json
import shutil
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from arithmoscope.store.datasets import read_dataset
from benchmarks.harness import Row
from benchmarks.trees import Ran, Tree, this_tree

SMALL = {
    "task": "a+b mod 11",
    "recipe": "chughtai",
    "set": {"steps": 50, "embedding_width": 16, "hidden_width": 32},
}


def sweep(tree: Tree, seeds: int) -> Ran:
    (tree.folder / "config.yaml").write_text(json.dumps({"sweeps": {"grown": SMALL | {"seeds": seeds}}}))
    shutil.rmtree(tree.folder / "results", ignore_errors=True)
    ran = tree.arithmoscope("run", "sweep_grown", "--cores", 1)
    found = read_dataset(tree.folder / "results/quick/datasets/sweeps/grown.nc")
    np.testing.assert_equal(found.outcome.size, seeds)
    return ran


def numbers(tree: Tree, prompts: int) -> Ran:
    """A language model's prompts are all the pairs of a range, so their count is rounded to a square."""
    last = 9 + round(prompts**0.5)
    ran = tree.arithmoscope("numbers", "distilbert/distilgpt2", "--range", f"10-{last}", "--json")
    np.testing.assert_equal(json.loads(ran.output)["range"], f"10-{last}")
    return ran


def track(tree: Tree, count: int) -> Ran:
    """Each checkpoint is 256 neurons at one frequency, on the 59 × 59 pairs."""
    folder = tree.folder / f"run_{count}"
    folder.mkdir()
    for step in range(count):
        waves = np.cos(
            2 * np.pi * np.arange(59)[:, None] / 59 + np.random.default_rng(step).uniform(0, 7, 256)
        )
        np.savez(folder / f"step_{step}.npz", pre=(waves[:, None] + waves).astype(np.float32))
    ran = tree.arithmoscope("track", folder, "--json")
    np.testing.assert_equal(len(json.loads(ran.output)["steps"]), count)
    return ran


def row(things: str, count: int, run: Callable[[int], Ran]) -> Row:
    few, many = run(count), run(10 * count)
    note = f"The largest process grows from {few.megabytes:.0f} MB to {many.megabytes:.0f} MB."
    return Row(f"{10 * count:,} {things}, against 10 × {count}", [(10 * few.seconds, many.seconds)], 1, note)


def rows() -> Iterator[Row]:
    with this_tree() as tree:
        yield row("seeds of a sweep", 4, partial(sweep, tree))
        yield row("checkpoints in track", 3, partial(track, tree))
        yield row("prompts in numbers", 400, partial(numbers, tree))
