"""The default run from nothing, against the last release's. It takes half an hour of CPU time."""

import csv

import numpy as np

from benchmarks.harness import Row
from benchmarks.trees import Tree, released_tree, this_tree

AGREEING = ("M2.mlp_add", "P1.all")  # a row that rests on each study's training


def measured(tree: Tree) -> list[float]:
    with (tree.folder / "results/quick/tables/claims.csv").open(encoding="utf-8") as file:
        by_id = {row["id"]: row["measured"] for row in csv.DictReader(file)}
    return [float(by_id[name]) for name in AGREEING]


def rows() -> list[Row]:
    with released_tree() as release, this_tree() as ours:
        old, new = (tree.snakemake("--cores", "all").seconds for tree in (release, ours))
        np.testing.assert_allclose(measured(ours), measured(release), rtol=1e-3)
    return [Row("make run, in CPU time", [(old, new)], 1.2)]
