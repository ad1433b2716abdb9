"""profiles/slurm against a real Slurm. .ci/run names the tests of the short version."""

import subprocess
import tempfile
from pathlib import Path

import pytest
from checkout import Checkout
from one_node_slurm import ACCOUNT, QOS, one_node_slurm

PROFILE = ("--profile", "profiles/slurm", "--slurm-init-seconds-before-status-checks", 3)
PROFILE += ("--seconds-between-status-checks", 2)
WHERE = {"account": ACCOUNT, "partition": "cpus", "gpu_partition": "gpus", "qos": QOS}
FIELDS = ("JobID", "Comment", "Account", "Partition", "QOS", "ReqTRES", "TimelimitRaw", "State")
SEEDS = [f"results/smoke/checkpoints/modular/mlp_add_depth1/seed_{seed}.safetensors" for seed in (0, 1)]
LOG = "logs/checkpoints/modular/mlp_add_depth1/seed_0.log"


@pytest.fixture(scope="module")
def slurm():
    with tempfile.TemporaryDirectory(prefix="slurm") as folder, one_node_slurm(Path(folder)) as environment:
        yield environment


@pytest.fixture
def checkout(slurm, tmp_path):
    return Checkout(tmp_path, slurm)


@pytest.fixture
def submitted(slurm):
    """A function that lists the jobs submitted since the test began."""

    def every():
        command = ["sacct", "--allocations", "--noheader", "--parsable2", f"--format={','.join(FIELDS)}"]
        lines = subprocess.check_output(command, env=slurm, text=True).splitlines()
        return [dict(zip(FIELDS, line.split("|"), strict=True)) for line in lines]

    earlier = len(every())
    return lambda: every()[earlier:]


def requested(job):
    return dict(item.split("=") for item in job["ReqTRES"].split(","))


def megabytes(job):
    memory = requested(job)["mem"]
    return float(memory[:-1]) * {"M": 1, "G": 1024}[memory[-1]]


def test_a_cancelled_group_is_retried_with_more_and_keeps_its_finished_networks(checkout, submitted):
    with checkout.running(*SEEDS, *PROFILE, slurm=WHERE, modular={"seeds": {"depth_1": 2}}) as run:
        run.wait_for(lambda: [*checkout.results.glob("store/*/*.safetensors")])
        checkout.call(["scancel", "--signal=KILL", "--full", "--user=root"])
        assert run.wait(300) == 0

    assert sorted(checkout.stored().values()) == sorted(
        (checkout.folder / seed).read_bytes() for seed in SEEDS
    )
    first, second = submitted()  # both seeds go in one job
    assert (first["State"] != "COMPLETED", second["State"]) == (True, "COMPLETED")
    assert (second["Account"], second["Partition"], requested(second)["cpu"]) == (ACCOUNT, "cpus", "1")
    assert (second["QOS"], "gres/gpu" in requested(second)) == (QOS, False)
    assert megabytes(second) == pytest.approx(2 * megabytes(first), rel=0.01)
    assert int(second["TimelimitRaw"]) == 2 * int(first["TimelimitRaw"])


def test_a_preempted_training_continues_on_its_retry(checkout, submitted):
    long = {"training": {"max_epochs": 3000, "early_stop": False}}
    with checkout.running(SEEDS[0], *PROFILE, slurm=WHERE, modular=long, save_every=0) as run:
        run.wait_for(lambda: [*checkout.results.glob("checkpoints/**/*.resume")])
        checkout.call(["sbatch", "-purgent", "-c2", "--wrap=true"])
        assert run.wait(600) == 0
    assert [job["State"] for job in submitted() if job["Partition"] == "cpus"] == ["PREEMPTED", "COMPLETED"]
    assert "Continuing from" in (checkout.results / LOG).read_text()


def test_a_forced_run_trains_again_and_a_stored_network_does_not(checkout, submitted):
    checkout.snakemake(SEEDS[0], "--cores", 1)
    checkout.snakemake(SEEDS[0], *PROFILE, "--force", slurm=WHERE)
    assert len(checkout.stored()) == 2
    (checkout.folder / SEEDS[0]).unlink()
    checkout.snakemake(SEEDS[0], *PROFILE, slurm=WHERE)
    assert (len(checkout.stored()), len(submitted())) == (2, 2)
    assert checkout.would_make(SEEDS[0]) == set()


def test_a_block_is_one_job_and_its_seeds_are_copied_without_submitting(checkout, submitted):
    checkout.snakemake(*SEEDS, *PROFILE, slurm=WHERE, modular={"seeds": {"depth_1": 2}, "block": 2})
    assert [job["Comment"].split("_wildcards")[0] for job in submitted()] == ["rule_train_block"]
    assert all((checkout.folder / seed).exists() for seed in SEEDS)


def test_groups_ask_for_their_summed_estimate_and_fit_the_partition(checkout, submitted):
    seeds = [SEEDS[0].replace("seed_0", f"seed_{seed}") for seed in range(3)]
    where = {**WHERE, "partition": "short", "max_minutes": 5}
    checkout.snakemake(*seeds, *PROFILE, "--retries", 0, slurm=where, modular={"seeds": {"depth_1": 3}})
    assert sorted((job["TimelimitRaw"], job["State"]) for job in submitted()) == [
        ("2", "COMPLETED"),
        ("4", "COMPLETED"),
    ]


def test_only_training_asks_for_a_gpu_and_it_fails_clearly_without_a_real_one(checkout, submitted):
    painter = "results/smoke/checkpoints/painting/joint/seed_0.safetensors"
    done = checkout.snakemake(painter, SEEDS[0], *PROFILE, "--retries", 0, check=False, gpu=True, slurm=WHERE)

    assert done.returncode != 0
    asked = {
        job["Comment"].split("_wildcards")[0]: (requested(job).get("gres/gpu"), job["Partition"])
        for job in submitted()
    }
    assert asked == {
        "rule_painting_data": (None, "cpus"),
        "rule_train_joint": ("1", "gpus"),
        "rule_train_block": ("1", "gpus"),
    }
    assert "asked for a GPU" in (checkout.results / "logs/checkpoints/painting/joint/seed_0.log").read_text()
    assert not (checkout.folder / painter).exists()


def test_a_job_that_reaches_its_time_limit_continues_on_its_retry(checkout, submitted):
    endless = {"training": {"max_epochs": 10**6, "check_every": 1000, "early_stop": False}}
    limited = (SEEDS[0], *PROFILE, "--retries", 1, "--set-resources", "train_modular:runtime=1")
    checkout.snakemake(*limited, check=False, slurm=WHERE, modular=endless, save_every=3600)

    assert [job["State"] for job in submitted()] == ["TIMEOUT", "TIMEOUT"]
    log = (checkout.results / LOG).read_text()
    assert "Continuing from epoch" in log
    assert "Told to stop" in log


def test_the_whole_smoke_scale_runs_in_a_few_grouped_jobs(checkout, submitted):
    steps = len(checkout.would_make())
    checkout.snakemake(*PROFILE, slurm=WHERE)

    assert (checkout.results / "report/index.html").exists()
    jobs = submitted()
    assert len(jobs) < steps / 5
    assert {(job["State"], job["Account"], job["Partition"]) for job in jobs} == {
        ("COMPLETED", ACCOUNT, "cpus")
    }
    assert not any("gres/gpu" in requested(job) for job in jobs)
    assert checkout.would_make() == set()


def test_a_whole_sweep_runs_in_fewer_jobs_than_it_has_networks(checkout, submitted):
    config = {"sweeps": {"s": {"recipe": "modular", "seeds": 3, "vary": {"weight_decay": [0, 1]}}}}
    checkout.snakemake("sweep_s", *PROFILE, slurm=WHERE, **config)

    assert (checkout.results / "figures/sweeps/s.pdf").exists()
    assert [job["State"] for job in submitted()] in [["COMPLETED"] * count for count in range(1, 6)]
    assert checkout.would_make("sweep_s", **config) == set()
