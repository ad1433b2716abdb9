"""Each way in which trained weights could be lost, made to happen to real jobs."""

import json
import os
import shutil
import signal

import pytest
from checkout import Checkout

from arithmoscope.store.checkpoints import read_header

NETWORK = "results/smoke/checkpoints/modular/mlp_add_depth1/seed_0.safetensors"
SECOND = NETWORK.replace("seed_0", "seed_1")
LOOP = "modular/training/loop.py"
OTHER = {"architectures": {"mlp_add": {"l2_penalty": 0.002}}}

pytestmark = pytest.mark.xdist_group("store")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    checkout = Checkout(tmp_path_factory.mktemp("trained"))
    checkout.snakemake(NETWORK, "--cores", 1)
    return checkout


@pytest.fixture
def trained(original, tmp_path):
    """A working folder with one network, and with Snakemake's records of it."""
    return original.duplicate(tmp_path / "copy")


def weights(checkout, path=NETWORK):
    return (checkout.folder / path).read_bytes()


def test_going_back_to_a_setting_trains_nothing_and_only_clean_deletes(trained):
    first = weights(trained)
    trained.snakemake(NETWORK, "--cores", 1, modular=OTHER)
    second = weights(trained)
    assert second != first
    both = trained.stored()
    assert sorted(both.values()) == sorted([first, second])

    assert "It takes 1 checkpoints from the store" in trained.cli("status", NETWORK, *trained.SMOKE).stdout
    trained.snakemake(NETWORK, "--cores", 1)
    assert (weights(trained), trained.stored()) == (first, both)

    (unused,) = (path for path, content in both.items() if content == second)
    listed = trained.cli("clean", *trained.SMOKE).stdout
    assert ([path for path in both if path.name in listed], trained.stored()) == ([unused], both)
    trained.cli("clean", "--yes", *trained.SMOKE)
    assert ([*trained.stored().values()], weights(trained)) == ([first], first)
    assert trained.would_make(NETWORK) == set()


def test_a_typo_in_training_code_a_failed_run_and_a_revert_lose_nothing(trained):
    first, stored = weights(trained), trained.stored()
    with trained.edited(LOOP, line="undefined_name"):
        assert trained.snakemake(NETWORK, "--cores", 1, check=False).returncode == 1
    assert not (trained.folder / NETWORK).exists()
    trained.snakemake(NETWORK, "--cores", 1)
    assert (weights(trained), trained.stored()) == (first, stored)


def test_ctrl_c_during_an_unwanted_training_loses_nothing(trained):
    first, stored = weights(trained), trained.stored()
    endless = {"training": {"max_epochs": 10**6, "check_every": 1000, "early_stop": False}}
    with trained.running(NETWORK, "--cores", 1, modular=endless, save_every=0) as run:
        run.wait_for((trained.folder / NETWORK).with_suffix(".resume").exists)
        os.killpg(run.pid, signal.SIGINT)
        run.wait(120)
    assert not (trained.folder / NETWORK).exists()
    trained.snakemake(NETWORK, "--cores", 1)
    assert (weights(trained), trained.stored()) == (first, stored)


@pytest.mark.parametrize("flag", [["--forceall"], ["--force"], ["--forcerun", "train_modular"]], ids=str)
def test_a_forced_run_really_trains_and_keeps_the_old_network(trained, flag):
    before = trained.stored()
    trained.snakemake(NETWORK, *flag, "--cores", 1)
    after = trained.stored()
    assert (len(after), before.items() <= after.items()) == (2, True)


def test_a_checkpoint_from_elsewhere_survives_snakemakes_deleting_of_all_output(trained):
    first = weights(trained)
    shutil.rmtree(trained.results / "store")
    trained.snakemake(NETWORK, "--delete-all-output", "--cores", 1)
    assert not (trained.folder / NETWORK).exists()
    assert [*trained.stored().values()] == [first]


def test_writing_over_a_checkpoint_leaves_the_store_whole(trained):
    first = weights(trained)
    (trained.folder / NETWORK).write_bytes(first[:-512] + bytes(512))
    assert f"{NETWORK} is damaged" in trained.snakemake(NETWORK, "--cores", 1, check=False).stdout
    (trained.folder / NETWORK).unlink()
    trained.snakemake(NETWORK, "--cores", 1)
    assert (weights(trained), len(trained.stored())) == (first, 1)


def test_blocks_train_only_what_the_store_lacks_and_forcing_them_keeps_the_old(trained):
    blocks = {"block": 4, "seeds": {"depth_1": 2}}
    first = weights(trained)
    assert trained.would_make(NETWORK, modular=blocks) == trained.would_make(NETWORK, gpu=True) == set()
    trained.snakemake(NETWORK, SECOND, "--cores", 1, modular=blocks)
    before = trained.stored()
    assert (weights(trained), len(before), read_header(trained.folder / SECOND)[1].seed) == (first, 2, 1)
    assert "Nothing to be done" in trained.snakemake(NETWORK, SECOND, "--cores", 1, modular=blocks).stdout

    trained.snakemake(NETWORK, SECOND, "--forceall", "--cores", 1, modular=blocks)
    after = trained.stored()
    assert (len(after), before.items() <= after.items()) == (4, True)
    assert {weights(trained), weights(trained, SECOND)} == {
        after[path] for path in after.keys() - before.keys()
    }
    assert trained.would_make(NETWORK, SECOND, modular={"seeds": {"depth_1": 2}}) == set()


def test_a_task_counts_by_its_answers_and_equal_specifications_are_one_network(trained):
    table = trained.folder / "sums.csv"
    rows = [",".join(str((a + b) % 11) for b in range(11)) for a in range(11)]
    table.write_text("\n".join(rows))
    config = {"sweeps": {"s": {"recipe": "modular", "task": "sums.csv", "seeds": 1}}}
    (cell,) = (name for name in trained.would_make("sweep_s", **config) if name.startswith("checkpoints/"))
    path = f"results/smoke/{cell}.safetensors"
    trained.snakemake(path, "--cores", 1, **config)
    assert (weights(trained, path), len(trained.stored())) == (weights(trained), 1)

    table.write_bytes("\r\n".join(rows).encode("utf-8-sig"))
    assert trained.would_make(path, **config) == set()
    trained.snakemake(path, "--force", "--cores", 1, **config)
    assert len(trained.stored()) == 2


def test_windows_line_ends_in_a_tasks_table_train_nothing_and_other_answers_do(tmp_path):
    checkout = Checkout(tmp_path)
    table = tmp_path / "table.csv"
    table.write_text("1,0,2\n0,2,1\n2,1,0\n")
    sweep = {"task": "table.csv", "recipe": "chughtai", "set": {"steps": 2, "hidden_width": 8}, "seeds": 1}

    def checkpoints_due():
        return {
            name for name in checkout.would_make("sweep_s", sweeps={"s": sweep}) if "checkpoints/" in name
        }

    (cell,) = checkpoints_due()
    checkout.snakemake(f"results/smoke/{cell}.safetensors", "--cores", 1, sweeps={"s": sweep})
    table.write_bytes(table.read_bytes().replace(b"\n", b"\r\n"))
    assert checkpoints_due() == set()
    table.write_text("1,0,2\n0,2,1\n2,1,1\n")
    assert len(checkpoints_due() - {cell}) == 1


def test_a_network_trained_after_keep_records_the_code_that_trained_it(trained):
    two = {"seeds": {"depth_1": 2}}
    old_code = read_header(trained.folder / NETWORK)[1].code
    with trained.edited(LOOP):
        assert "Kept 1 file." in trained.cli("keep", *trained.SMOKE).stdout
        trained.snakemake(NETWORK, SECOND, "--cores", 1, modular=two)
        assert trained.would_make(NETWORK, SECOND, modular=two) == set()
        assert "Nothing to clean" in trained.cli("clean", *trained.SMOKE, f"modular={json.dumps(two)}").stdout
    codes = [read_header(trained.folder / path)[1].code for path in (NETWORK, SECOND)]
    assert (codes[0], codes[1] != old_code, len(trained.stored())) == (old_code, True, 2)


def test_clean_spares_what_keep_could_keep_and_waits_for_any_run(trained):
    (trained.folder / NETWORK).unlink()
    with trained.edited(LOOP):
        assert "Nothing to clean" in trained.cli("clean", "--yes", *trained.SMOKE).stdout
    holder = {"folder": str(trained.folder), "machine": "elsewhere", "process": 1}
    (trained.results / ".locks/elsewhere-1.json").write_text(json.dumps(holder))
    refused = trained.cli("clean", "--yes", *trained.SMOKE, f"modular={json.dumps(OTHER)}", check=False)
    assert ("is in use by a run" in refused.stdout, len(trained.stored())) == (True, 1)
