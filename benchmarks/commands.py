"""Planning and analysing, against the last release. Each is a whole process, timed from its start."""

import re
import shutil
from collections.abc import Callable, Iterator

import numpy as np
import safetensors.numpy
import xarray as xr

from benchmarks.harness import Row
from benchmarks.trees import Ran, Tree, released_tree, this_tree

NETWORK = "modular/mlp_add_depth1/seed_0"
CHECKPOINT, DATASETS = f"results/quick/checkpoints/{NETWORK}.safetensors", f"results/quick/datasets/{NETWORK}"
ANALYSES = ("behaviour", "geometry", "topology", "examples", "representations")

Trees = tuple[Tree, Tree]  # the release, and ours


def compare(
    trees: Trees, command: Callable[[Tree], Ran], repeats: int
) -> tuple[list[tuple[float, float]], list[str]]:
    """Time the turns, after one that warms both up, and return what each side printed last."""
    runs = [(command(trees[0]), command(trees[1])) for _ in range(repeats + 1)]
    return [(old.seconds, new.seconds) for old, new in runs[1:]], [ran.output for ran in runs[-1]]


def analyses(trees: Trees) -> Row:
    def analyse(tree: Tree) -> Ran:
        shutil.rmtree(tree.folder / DATASETS, ignore_errors=True)
        return tree.snakemake("--cores", 1, *(f"{DATASETS}/{name}.nc" for name in ANALYSES))

    turns, _ = compare(trees, analyse, 2)  # the first turn also trains the network
    old, new = (safetensors.numpy.load_file(tree.folder / CHECKPOINT) for tree in trees)
    np.testing.assert_equal(
        {name: new[name] for name in old if name.startswith("model/")},
        {name: x for name, x in old.items() if name.startswith("model/")},
    )
    for name, variable in (("geometry", "variance_ratio"), ("topology", "betti")):
        old, new = (xr.load_dataset(tree.folder / DATASETS / f"{name}.nc")[variable] for tree in trees)
        np.testing.assert_allclose(new, old, atol=1e-4)
    return Row("all analyses of one network", turns, 1.5, "On the same weights, bit for bit.")


def dry_run(trees: Trees, work: str, *options: str) -> Row:
    arguments = ("--dry-run", *options, "--cores", 1, "--config", "scale=paper")
    turns, printed = compare(trees, lambda tree: tree.snakemake(*arguments), 2)
    planned = [
        {rule: int(jobs) for rule, jobs in re.findall(r"^(\w+) +(\d+)$", text, re.MULTILINE)}
        for text in printed
    ]
    for rule in ("train_modular", "train_phase", "figure"):
        np.testing.assert_equal(planned[1][rule], planned[0][rule])
    old, new = (jobs["total"] for jobs in planned)
    return Row(work, turns, 1, f"The release plans {old:,} jobs, and we plan {new:,}.")


def rows() -> Iterator[Row]:
    with released_tree() as release, this_tree() as ours:
        trees = release, ours
        yield analyses(trees)
        yield dry_run(trees, "dry run of the paper scale")
        yield dry_run(trees, "the same, with --quiet rules", "--quiet", "rules")
