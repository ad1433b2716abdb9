"""A results folder of format version 2, which every release must open whole. Never regenerate it."""

import json
from pathlib import Path

import numpy as np
import pytest
import xarray as xr
from checkout import Checkout
from released import upgrade
from safetensors.numpy import load_file

import arithmoscope
from arithmoscope.store.checkpoints import read_checkpoint, read_header
from arithmoscope.store.records import read_record

RUN = Path(__file__).parent / "version_2"
RESULTS = RUN / "results/smoke"
EXPECTED = json.loads((RUN / "expected.json").read_text())
IMAGES = np.arange(3 * 28 * 28).reshape(3, 28, 28) * 37 % 256


def checkpoint(name):
    return RESULTS / "checkpoints" / f"{name}.safetensors"


@pytest.mark.parametrize("name", EXPECTED["logits"])
def test_a_modular_checkpoint_gives_the_same_logits(name):
    network = arithmoscope.load_network(checkpoint(name))
    np.testing.assert_allclose(network(3, 4), EXPECTED["logits"][name], atol=1e-4)


@pytest.mark.parametrize("name", EXPECTED["paintings"])
def test_a_painters_checkpoint_paints_the_same(name):
    painter = arithmoscope.load_painter(checkpoint(name))
    np.testing.assert_allclose(painter(*IMAGES)[14, ::7], EXPECTED["paintings"][name], atol=1e-4)


def test_every_array_is_read_with_the_history_the_stopped_network_and_the_task():
    kinds = set()
    for path in RESULTS.glob("checkpoints/*/*/*.safetensors"):
        arrays = read_checkpoint(path, read_header(path)[0]["kind"]).arrays
        np.testing.assert_equal(dict(arrays), load_file(path))
        kinds |= {name.partition("/")[0] for name in arrays}
    assert kinds == {"model", "history", "stopped", "task"}


def test_a_sweeps_network_is_inspected_on_the_table_that_it_learned():
    name = EXPECTED["on_a_table"]
    logits = arithmoscope.record(checkpoint(name)).logits
    table = np.loadtxt(RUN / "answers.csv", delimiter=",")
    assert arithmoscope.inspect(checkpoint(name)).accuracy == pytest.approx(
        (logits.argmax(-1) == table).mean()
    )


@pytest.mark.parametrize("name", ["modular/topology", "sweeps/table"])
def test_a_dataset_keeps_its_values_and_labels(name):
    stored, opened = (
        xr.load_dataset(RESULTS / f"datasets/{name}.nc"),
        arithmoscope.load_results(RESULTS, name),
    )
    assert json.loads(stored.attrs["arithmoscope"])["format_version"] == 2
    for variable in stored:
        xr.testing.assert_identical(opened[variable], stored[variable])


def test_a_record_keeps_its_content_and_provenance():
    content, provenance = read_record(RESULTS / "figures/sweep_table/learning.json")
    assert (content["title"], provenance.libraries["arithmoscope"]) == (EXPECTED["title"], "0.2.0")


@pytest.mark.xdist_group("upgrade")
def test_keep_leaves_none_of_its_networks_to_train(tmp_path):
    checkout = Checkout(tmp_path)
    upgrade(RUN, tmp_path)
    released = {path.read_bytes() for path in checkout.results.rglob("*.safetensors")}
    assert "It trains 2 checkpoints" in checkout.cli("status", "sweeps").stdout
    assert "Kept 8 files" in checkout.cli("keep").stdout
    assert checkout.would_make("networks") == set()
    cells = [name for name in checkout.would_make("sweeps") if name.startswith("checkpoints/")]
    checkout.snakemake(*(f"results/smoke/{name}.safetensors" for name in cells), "--cores", 1)
    assert (len(cells), {*checkout.stored().values()}) == (2, released)


def test_settings_that_it_left_out_are_read_as_what_they_were():
    about, provenance = read_header(checkpoint("modular/mlp_add_depth1/seed_0"))
    training = provenance.settings["training"]
    assert (training["task"], training["weight_decay"], training["beta_2"]) == ("a+b", 0, 0.999)
    assert ("operation" in training, about["model"]["biases"]) == (False, True)
    assert (about["model"]["initialisation"], training["optimiser"], training["schedule"]) == (
        "lecun",
        "adamw",
        "constant",
    )
