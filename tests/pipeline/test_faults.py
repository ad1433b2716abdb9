"""What happens on a shared cluster, made to happen to real jobs."""

import csv
import os
import shlex
import shutil
import signal
import sys
from dataclasses import replace

import pytest
from checkout import REPO, Checkout

from arithmoscope.store.checkpoints import read_checkpoint, read_header, write_checkpoint

NETWORK = "results/smoke/checkpoints/modular/mlp_add_depth1/seed_0.safetensors"
PAINTER = "results/smoke/checkpoints/painting/joint/seed_0.safetensors"
LONG = {"modular": {"training": {"max_epochs": 400, "early_stop": False}}}
LONG |= {"painting": {"training": {"joint": {"checks": 30}}}}

pytestmark = pytest.mark.xdist_group("faults")


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path)


def log_of(checkout, output):
    return (checkout.folder / output.replace("smoke/", "smoke/logs/")).with_suffix(".log").read_text()


def interrupt(checkout, output, how):
    """Signal Snakemake and its job, as Slurm does, once the job has saved a state."""
    state = (checkout.folder / output).with_suffix(".resume")
    with checkout.running(output, "--cores", 1, save_every=0, **LONG) as run:
        run.wait_for(state.exists)
        os.killpg(run.pid, how)
        run.wait()
    assert not (checkout.folder / output).exists()
    if how == signal.SIGKILL:
        checkout.snakemake("--unlock")
    return state


@pytest.mark.parametrize(("output", "how"), [(NETWORK, signal.SIGKILL), (PAINTER, signal.SIGTERM)])
def test_a_killed_job_continues_and_ends_bit_identical_to_an_unbroken_one(checkout, output, how):
    checkout.snakemake(output, "--cores", 1, **LONG)
    unbroken = (checkout.folder / output).read_bytes()
    (checkout.folder / output).unlink()
    shutil.rmtree(checkout.results / "store")

    state = interrupt(checkout, output, how)
    assert ("Told to stop" in log_of(checkout, output)) == (how == signal.SIGTERM)
    checkout.snakemake(output, "--cores", 1, **LONG)

    assert "Continuing from" in log_of(checkout, output)
    assert (checkout.folder / output).read_bytes() == unbroken
    assert not state.exists()


@pytest.mark.parametrize("change", ["code", "settings"])
def test_a_state_from_other_code_or_settings_is_set_aside_for_its_own_training(checkout, change):
    interrupt(checkout, NETWORK, signal.SIGTERM)
    other = {**LONG["modular"]}
    if change == "code":
        module = checkout.module("modular/training/loop.py")
        module.write_text(module.read_text() + "EDITED = True\n")
    else:
        other["architectures"] = {"mlp_add": {"l2_penalty": 0.002}}
    checkout.snakemake(NETWORK, "--cores", 1, modular=other)
    assert "a saved state that is from other code or settings" in log_of(checkout, NETWORK)
    assert "Continuing" not in log_of(checkout, NETWORK)
    if change == "settings":
        checkout.snakemake(NETWORK, "--cores", 1, **LONG)
        assert "Continuing" in log_of(checkout, NETWORK)


def test_a_state_that_began_from_other_inputs_is_never_resumed(checkout):
    interrupt(checkout, PAINTER, signal.SIGTERM)
    path = checkout.results / "data/painting.safetensors"
    images = read_checkpoint(path, "set of images")
    write_checkpoint(
        path, replace(images, arrays={**images.arrays, "train_glyphs": images.arrays["test_glyphs"]})
    )
    checkout.snakemake(PAINTER, "--cores", 1, **LONG)
    assert "Setting aside" in log_of(checkout, PAINTER)
    assert "Continuing" not in log_of(checkout, PAINTER)


def on_a_small_disk(checkout, folder, script):
    private = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    mount = f"mkdir -p {folder} && mount -t tmpfs -o size=64k tmpfs {folder}"
    if checkout.call(["sh", "-c", shlex.join([*private, mount])], check=False).returncode:
        pytest.skip("this system does not let a user mount a small disk")
    return checkout.call([*private, f"{mount}; {script}"]).stdout


def test_a_full_disk_gives_a_clear_error_and_leaves_no_file(checkout):
    run = shlex.join(checkout.command("results/smoke/data/painting.safetensors", "--cores", 1))
    after = "echo exit $? left: $(ls -A results/smoke/data)."
    output = on_a_small_disk(
        checkout, "results/smoke/data", f"touch results/smoke/data/other; {run}; {after}"
    )
    assert "Could not write results/smoke/data/painting.safetensors: No space left on device" in output
    assert output.endswith("exit 1 left: other.\n")
    assert "Traceback" not in output


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda whole: whole[:-100], "is cut short"),
        (lambda whole: b"\2" + bytes(7) + b"{}", "was not written by"),
    ],
)
def test_a_truncated_or_foreign_checkpoint_is_named_with_the_remedy_and_left_alone(checkout, damage, message):
    whole = (REPO / "tests/formats/version_1/modular.safetensors").read_bytes()
    path = checkout.folder / NETWORK
    path.parent.mkdir(parents=True)
    path.write_bytes(damage(whole))
    done = checkout.snakemake("--cores", 1, check=False)
    assert done.returncode == 1
    assert f"{NETWORK} {message}" in done.stdout
    assert "delete it and run again" in done.stdout
    assert "Traceback" not in done.stdout
    assert path.read_bytes() == damage(whole)


def test_seeds_that_diverge_or_are_excluded_are_named_and_the_others_go_on(checkout):
    excluded = ["mlp_add_depth1/seed_1", "attention_0_depth1/seed_0", "attention_1_depth1/seed_0"]
    excluded += [f"{name}_depth1/seed_1" for name in ("mlp_concat", "attention_0", "attention_1")]
    modular = {
        "seeds": {"depth_1": 2, "depth_2": 0, "depth_3": 0, "one_hot": 0, "full_length": 0},
        "architectures": {"mlp_concat": {"learning_rate": 1e30}},
        "exclude": excluded,
    }
    table = "results/smoke/tables/modular/networks.csv"
    output = checkout.snakemake(table, "--cores", 1, modular=modular).stdout

    assert "The loss became nan by epoch 1 of 100" in output
    assert "failure" in read_header(checkout.folder / NETWORK.replace("mlp_add", "mlp_concat"))[0]
    assert "failure" not in read_header(checkout.folder / NETWORK)[0]
    with (checkout.folder / table).open(encoding="utf-8") as file:
        cells = " ".join(cell for row in csv.reader(file) for cell in row)
    assert all(name in cells for name in ["mlp_concat_depth1/seed_0", *excluded])


def test_the_gpu_profile_never_falls_back_to_the_cpu(checkout):
    done = checkout.snakemake(NETWORK, "--profile", "profiles/gpu", "--config", "save_every=1", check=False)
    assert done.returncode == 1
    assert "This job asked for a GPU" in done.stdout
    assert "Traceback" not in done.stdout
    assert not (checkout.folder / NETWORK).exists()


def test_jobs_run_from_an_environment_with_a_space_in_its_path(checkout):
    environment = checkout.folder / "my environment"
    environment.symlink_to(sys.prefix)
    figure = "results/smoke/figures/modular/figure_01_clock_and_pizza.png"
    checkout.call([environment / "bin/python", *checkout.command(figure, "--cores", 1)[1:]])
    assert (checkout.folder / figure).exists()


def test_a_job_whose_code_is_edited_during_the_run_stops_instead_of_taking_the_old_digest(checkout):
    edit = "echo 'EDITED = True' >> workflow/arithmoscope/modular/training/loop.py"
    with (checkout.folder / "Snakefile").open("a") as snakefile:
        snakefile.write(f"\nonstart:\n    shell({edit!r})\n")
    done = checkout.snakemake(NETWORK, "--cores", 1, check=False)
    assert "has been edited since this run began" in done.stdout
    assert not (checkout.folder / NETWORK).exists()


def test_a_state_with_a_zeroed_block_is_not_resumed(checkout):
    state = interrupt(checkout, NETWORK, signal.SIGTERM)
    whole = state.read_bytes()
    state.write_bytes(whole[:-8192] + bytes(4096) + whole[-4096:])
    checkout.snakemake(NETWORK, "--cores", 1, **LONG)
    assert "the saved state is damaged" in log_of(checkout, NETWORK)


def test_a_run_from_another_folder_is_kept_out_of_the_same_results(tmp_path):
    first, second = Checkout(tmp_path / "first"), Checkout(tmp_path / "second")
    shared = {"results": str(tmp_path / "shared")}
    target = tmp_path / NETWORK.replace("results", "shared")
    endless = {"training": {"max_epochs": 10**6, "check_every": 1000, "early_stop": False}}
    with first.running(target, "--cores", 1, modular=endless, **shared) as run:
        run.wait_for(lambda: [*tmp_path.glob("shared/smoke/.locks/*.json")])
        refused = second.snakemake(target, "--cores", 1, check=False, **shared)
    assert (refused.returncode, f"is in use by a run in {first.folder}" in refused.stdout) == (1, True)
    second.snakemake(target, "--cores", 1, **shared)  # a dead run holds nothing


def test_a_full_or_read_only_disk_is_called_that(checkout):
    write = (
        "import pathlib, xarray; from arithmoscope.store.datasets import *;"
        "write_dataset(pathlib.Path('disk/a.nc'), xarray.Dataset(), Provenance())"
    )
    full = f"head -c 99999 /dev/zero > disk/other; {shlex.join([sys.executable, '-c', write])}"
    run = shlex.join(checkout.command("--cores", 1, results="disk"))
    output = on_a_small_disk(
        checkout, "disk", f"{full} 2>&1 | tail -n 1; mount -o remount,ro disk; {run}; true"
    )
    assert "Could not write disk/a.nc: No space left on device" in output
    assert "Read-only file system" in output
    assert "Traceback" not in output


def test_names_in_snakemakes_own_options_arrive_as_typed_and_no_gpu_is_none(checkout):
    (checkout.folder / "mine.yaml").write_text("scale: smoke\nslurm: {account: 00417}\n")
    options = ("--configfile", "mine.yaml", "--config", "results=2.50", "--resources", "gpu=0")
    output = checkout.call([sys.executable, "-m", "snakemake", "networks", "-n", "-c1", *options]).stdout
    assert "output: 2.50/smoke/" in output
    assert "slurm_account=00417" in output
    assert "gpu=1" not in output
