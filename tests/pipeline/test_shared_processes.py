"""Small networks share a process, and come out as they would alone."""

import re

import pytest
import xarray as xr
from checkout import Checkout

from arithmoscope.cli.pipeline import plan_for
from arithmoscope.pipeline.blocks import modular_trainings, share_processes
from arithmoscope.pipeline.contents import content_digest

SMALL = {
    "task": "a+b mod 7",
    "recipe": "chughtai",
    "set": {"steps": 20, "hidden_width": 8, "embedding_width": 8},
}


def sizes(cores, **sweep):
    plan = plan_for({"sweeps": {"s": SMALL | sweep}}, "sweep_s")
    return [
        len(block.trainings) for block in share_processes(modular_trainings([plan.studies["sweep_s"]]), cores)
    ]


def test_small_networks_are_divided_among_the_cores_and_others_run_alone():
    rates = {"weight_decay": [0.1, 0.2, 0.3, 0.4]}
    assert sizes(2, seeds=5, vary=rates) == [10, 10]
    assert sizes(1, seeds=15, vary=rates) == [20, 20, 20]
    assert sizes(64, seeds=2, vary=rates) == [4, 4]
    assert sizes(2, seeds=3) == []
    assert sizes(2, seeds=1, set={"steps": 20}, vary={"hidden_width": [8, 9, 10, 11]}) == []
    assert sizes(2, seeds=8, task="S5", set={}) == []


@pytest.mark.xdist_group("shared processes")
def test_a_block_gives_the_networks_and_datasets_of_jobs_that_run_alone(tmp_path):
    checkout = Checkout(tmp_path)
    config = {"sweeps": {"s": SMALL | {"seeds": 2, "vary": {"weight_decay": [0.1, 1]}}}}
    ran = checkout.snakemake("sweep_s", "--cores", 1, **config).stdout
    assert ran.count("rule train_block:") == 1
    assert "Warning" not in ran
    assert not [*tmp_path.glob(".snakemake/arithmoscope/ahead/**/*.*")]
    assert checkout.would_make("sweep_s", **config) == set()

    checkpoint = max(checkout.results.glob("checkpoints/modular/*/seed_1.safetensors"))
    dataset = checkout.results / "datasets/modular" / checkpoint.parent.name / "seed_1/outcome.nc"
    weights, measured, stored = content_digest(checkpoint), xr.load_dataset(dataset), checkout.stored()
    targets = [path.relative_to(tmp_path) for path in (checkpoint, dataset)]
    assert "train_block" not in checkout.snakemake(*targets, "--force", "--cores", 1, **config).stdout
    assert len(checkout.stored()) == len(stored) + 1
    assert content_digest(checkpoint) == weights
    xr.testing.assert_equal(xr.load_dataset(dataset), measured)


def test_a_network_that_diverges_in_a_block_is_the_one_named(tmp_path):
    config = {"sweeps": {"s": SMALL | {"seeds": 2, "vary": {"learning_rate": [1e-3, 1e30]}}}}
    ran = Checkout(tmp_path).snakemake("sweep_s", "--cores", 1, **config).stdout
    assert ran.count("rule train_block:") == 1

    trainings = modular_trainings([plan_for(config, "sweep_s").studies["sweep_s"]])
    named = re.findall(r"^modular/(\S+): Training failed", ran, re.MULTILINE)
    assert named == [training.name for training in trainings[2:]]
