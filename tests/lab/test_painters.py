"""Which painters the lab offers, what it calls them, and the check of their graphs."""

from pathlib import Path

import equinox as eqx
import numpy as np
import pytest
from small_painter import SIZES, saved, small_data

from arithmoscope.cli.chosen_painter import JOINT, PHASED, choose_painters, settings_here
from arithmoscope.config.load import results_root
from arithmoscope.errors import UserError
from arithmoscope.lab.assets import Assets
from arithmoscope.lab.build import Exhibit, build
from arithmoscope.lab.names import labels_of
from arithmoscope.painting.export.check import TOLERANCE, check, export, relative_difference
from arithmoscope.painting.export.graphs import decode_graph, encode_graph
from arithmoscope.painting.models.checkpoint import initial_painter


@pytest.fixture(autouse=True)
def away_from_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_folders_own_painter_comes_before_a_shipped_one():
    saved(results_root(settings_here()), initial_painter(SIZES, 0))
    painters = choose_painters([], (JOINT, PHASED))
    offered = [(painter.path.parent.name, painter.is_shipped) for painter in painters]
    assert offered == [("phased", False), ("joint", True)]


def test_the_shipped_joint_painter_comes_first_and_passes_the_check():
    first, _ = choose_painters([], (JOINT, PHASED))
    assert first.path.match(JOINT)
    assert max(export(first.model, first.data).differences.values()) < TOLERANCE


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_a_difference_is_relative_to_the_largest_value(scale):
    expected = scale * np.array([0, -50, 2])
    assert relative_difference(expected + scale, expected) == pytest.approx(1 / 50)


@pytest.mark.parametrize(("factor", "words"), [(1.01, "`trunk` differs from JAX's"), (np.nan, "is NaN")])
def test_a_real_mismatch_is_the_users_to_read(factor, words):
    model = initial_painter(SIZES, 0)
    other = eqx.tree_at(lambda m: m.trunk.layers[0].alpha, model, replace_fn=lambda alpha: factor * alpha)
    with pytest.raises(UserError, match=words):
        check(other, small_data(), encode_graph(model), decode_graph(model))


@pytest.mark.parametrize(
    ("checkpoints", "labels"),
    [
        (["run/joint/seed_0.st", "run/phased/seed_0.st"], ["joint", "phased"]),
        (["run/joint/seed_0.st", "run/joint/seed_1.st"], ["joint/seed_0", "joint/seed_1"]),
        (["old/joint/seed_0.st", "new/joint/seed_0.st"], ["1: joint/seed_0", "2: joint/seed_0"]),
    ],
)
def test_labels_are_as_short_as_tells_the_painters_apart(checkpoints, labels):
    assert labels_of([Path(checkpoint) for checkpoint in checkpoints]) == labels


def test_a_rebuilt_lab_keeps_no_painter_of_the_earlier_one(tmp_path):
    exhibit = Exhibit("untrained", initial_painter(SIZES, 0), small_data(), Assets({}, {}, {}))
    for count in (2, 1):
        build(tmp_path, [exhibit] * count, [])
        assert len(list(tmp_path.rglob("encode.onnx"))) == count
