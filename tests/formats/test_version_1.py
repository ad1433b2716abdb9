"""Files of format version 1, which every release must open whole. Never regenerate them."""

import json
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file

import arithmoscope
from arithmoscope.store.datasets import read_dataset
from arithmoscope.store.trees import named_arrays

FILES = Path(__file__).parent / "version_1"
EXPECTED = json.loads((FILES / "expected.json").read_text())
IMAGES = np.arange(3 * 28 * 28).reshape(3, 28, 28) * 37 % 256


def assert_has_every_weight(model, path):
    stored = {name: array for name, array in load_file(path).items() if name.startswith("model/")}
    np.testing.assert_equal(named_arrays(model, "model"), stored)


@pytest.mark.parametrize("name", ["modular", "modular_mlp"])
def test_a_modular_checkpoint_gives_the_same_logits(name):
    network = arithmoscope.load_network(FILES / f"{name}.safetensors")
    assert_has_every_weight(network, FILES / f"{name}.safetensors")
    np.testing.assert_allclose(network(3, 9), EXPECTED[name], atol=1e-4)


def test_a_painters_checkpoint_paints_the_same():
    painter = arithmoscope.load_painter(FILES / "painter.safetensors")
    assert_has_every_weight(painter, FILES / "painter.safetensors")
    np.testing.assert_allclose(painter(*IMAGES)[14, ::7], EXPECTED["painter"], rtol=1e-3)


def test_a_dataset_keeps_its_values_labels_and_provenance():
    dataset = read_dataset(FILES / "dataset.nc")
    assert dataset.accuracy.to_series().to_dict() == pytest.approx(EXPECTED["dataset"])
    assert dataset.accuracy.long_name == "share of all pairs answered right"
    assert json.loads(dataset.attrs["arithmoscope"])["format_version"] == 1
