"""A results folder as release 2589070 left it, taken up by today's code."""

import json
from pathlib import Path

import pytest
from checkout import Checkout
from released import upgrade

import arithmoscope
from arithmoscope.store.records import read_provenance, read_record

RUN = Path(__file__).parent / "version_1" / "run"
GEOMETRY = "results/smoke/datasets/modular/geometry.nc"
PROTOTYPES = "results/smoke/datasets/painting/phased/seed_0/prototypes.nc"


def test_its_datasets_and_records_open():
    topology = arithmoscope.load_results(RUN / "results/smoke", "modular/topology")
    assert topology.network.values.tolist() == ["mlp_add_depth1/seed_0", "attention_1_depth1/seed_0"]
    content, provenance = read_record(RUN / "results/smoke/tables/modular/published_checkpoints.json")
    assert (bool(content["cells"]), provenance.inputs, provenance.libraries["arithmoscope"]) == (
        True,
        {},
        "0.1.0",
    )


@pytest.mark.xdist_group("upgrade")
def test_keep_lets_its_networks_be_measured_again_without_retraining(tmp_path):
    checkout = Checkout(tmp_path)
    upgrade(RUN, tmp_path)
    stored = {path: path.read_bytes() for path in checkout.results.rglob("*.safetensors")}
    assert len(checkout.would_make("networks")) == len(stored) == 6
    assert "`arithmoscope keep` keeps them" in checkout.cli("status").stdout

    assert "Kept 6 files" in checkout.cli("keep").stdout
    assert checkout.would_make("networks") == set()
    checkout.snakemake(GEOMETRY, PROTOTYPES, "--cores", 1)
    assert {path: path.read_bytes() for path in stored} == stored
    assert (
        "checkpoints/painting/phased/seed_0_phase_3.safetensors"
        in read_provenance(tmp_path / PROTOTYPES).inputs
    )
    assert checkout.would_make(GEOMETRY, PROTOTYPES) == set()
    assert checkout.would_make("networks", painting={"training": {"phase3": {"steps": 61}}}) == {
        "checkpoints/painting/phased/seed_0_phase_3"
    }


@pytest.mark.xdist_group("upgrade")
@pytest.mark.parametrize("release", [RUN, RUN.parents[1] / "version_2"], ids=["version 1", "version 2"])
def test_a_first_run_without_keep_loses_nothing_and_keep_still_works_afterwards(tmp_path, release):
    checkout = Checkout(tmp_path)
    upgrade(release, tmp_path)
    released = {path: path.read_bytes() for path in checkout.results.rglob("*.safetensors")}
    network = checkout.results / "checkpoints/modular/mlp_add_depth1/seed_0.safetensors"
    painter = checkout.results / "checkpoints/painting/phased/seed_0_phase_3.safetensors"
    output = checkout.snakemake(network.relative_to(tmp_path), "--cores", 1).stdout
    assert "`arithmoscope keep` keeps them" in output
    assert network.read_bytes() != released[network]

    with checkout.edited("painting/training/loop.py", line="undefined_name"):
        checkout.snakemake(painter.relative_to(tmp_path), "--cores", 1, check=False)
    assert not painter.with_name("seed_0_phase_1.safetensors").exists()
    everywhere = [path.read_bytes() for path in checkout.results.rglob("*.safetensors")]
    assert [path for path, content in released.items() if content not in everywhere] == []

    checkout.cli("keep")
    checkout.snakemake(painter.relative_to(tmp_path), "--cores", 1)
    phases = [path for path in released if path.parent == painter.parent]
    assert [path.read_bytes() == released[path] for path in phases] == [True] * 3
    assert len(checkout.would_make("networks", painting={"data": {"glyphs_per_operator": 3}})) == 4


@pytest.mark.xdist_group("upgrade")
def test_keep_takes_networks_of_two_versions_but_none_with_other_settings(tmp_path):
    checkout, two = Checkout(tmp_path), {"seeds": {"phased": 2}}
    upgrade(RUN, tmp_path)
    checkout.cli("keep")
    second = "checkpoints/painting/phased/seed_1_phase_"
    checkout.snakemake(f"results/smoke/{second}3.safetensors", "--cores", 1, painting=two)
    first_phases = checkout.results.glob("checkpoints/painting/phased/*_phase_1.safetensors")
    assert len({read_provenance(path).code for path in first_phases}) == 2

    longer = two | {"training": {"phase3": {"steps": 61}}}
    last_phases = {f"{second}3", "checkpoints/painting/phased/seed_0_phase_3"}
    with checkout.edited("painting/training/loop.py"):
        assert "Kept 4 files" in checkout.cli("keep", "--config", f"painting={json.dumps(longer)}").stdout
        assert checkout.would_make("networks", painting=longer) == last_phases
        assert "Kept 2 files" in checkout.cli("keep", "--config", f"painting={json.dumps(two)}").stdout
        assert checkout.would_make("networks", painting=two) == set()
