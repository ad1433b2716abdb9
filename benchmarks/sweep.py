"""A sweep of 100 small networks, from the command to its figures, against a plain PyTorch loop over them."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from arithmoscope.store.datasets import read_dataset
from benchmarks.harness import Row
from benchmarks.trees import this_tree

DECAYS, SEEDS = np.linspace(0.6, 1.5, 10).round(1).tolist(), 10
SETTINGS = {"embedding_width": 32, "learning_rate": 1e-2, "steps": 3000, "train_fraction": 0.6}
SWEEP = {"task": "a+b mod 37", "recipe": "chughtai", "seeds": SEEDS, "set": SETTINGS}


def rows() -> Iterator[Row]:
    with this_tree() as tree:
        config = {"sweeps": {"decay": SWEEP | {"vary": {"weight_decay": DECAYS}}}}
        (tree.folder / "config.yaml").write_text(json.dumps(config))
        ours = tree.arithmoscope("run", "sweep_decay", "--cores", 1)
        outcome = read_dataset(tree.folder / "results/quick/datasets/sweeps/decay.nc")
        theirs = tree.run(sys.executable, Path(__file__).with_name("sweep_torch.py"), *DECAYS)
    start_s, each_s, accuracy = json.loads(theirs.output)
    np.testing.assert_allclose(outcome.final_test_accuracy.mean(), accuracy, atol=0.05)
    count = SEEDS * len(DECAYS)
    note = "The loop is timed on one seed of each cell and scaled up."
    yield Row(
        f"a sweep of {count} networks, to its figures", [(start_s + count * each_s, ours.seconds)], 5, note
    )
