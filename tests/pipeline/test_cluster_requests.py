import re

import yaml
from checkout import REPO, Checkout, planned_jobs
from hypothesis import given, settings
from hypothesis import strategies as st

from arithmoscope.config.settings import Slurm
from arithmoscope.pipeline.job import Job
from arithmoscope.pipeline.resources import queue, request, request_alone
from arithmoscope.studies.cost import Cost

COMPONENTS = yaml.safe_load((REPO / "profiles/slurm/config.yaml").read_text())["group-components"]


def test_a_gpu_job_asks_for_less_time_and_no_job_for_more_than_the_partition_allows():
    painter = Cost(minutes=120)
    assert [request_alone(painter, Slurm()).runtime(attempt) for attempt in (1, 2)] == [362, 724]
    assert request_alone(painter, Slurm(), gpu=True).runtime(1) == 26
    assert [request_alone(painter, Slurm(max_minutes=400)).runtime(attempt) for attempt in (1, 2)] == [
        362,
        400,
    ]
    assert request_alone(painter, Slurm(max_minutes=400, gpu_max_minutes=20), gpu=True).runtime(1) == 20


def test_a_gpu_job_asks_for_more_of_the_hosts_memory():
    asked = [request_alone(Cost(1, 1000), Slurm(), gpu).memory(1) for gpu in (False, True)]
    assert asked == [1400, 5400]


def test_a_job_joins_only_a_group_that_the_profile_offers():
    job = Job("train_modular", "name", [], "", Cost(minutes=10))
    slurm = Slurm(max_minutes=240)
    assert request(job, slurm, {}) == request(job, slurm, {"report_5": 5}) == request_alone(job.cost, slurm)
    assert request(job, slurm, {"training_3": 3, "training_7": 7, "training_8": 8}).group == "training_7"


@settings(derandomize=True, deadline=None)
@given(
    st.sampled_from(["train_modular", "figure"]), st.floats(0, 200), st.integers(1, 3000), st.integers(1, 3)
)
def test_a_full_group_fits_the_partition_on_every_attempt(rule, minutes, limit, attempt):
    asked = request(Job(rule, "name", [], "", Cost(minutes)), Slurm(max_minutes=limit), COMPONENTS)
    assert COMPONENTS.get(asked.group, 1) * asked.runtime(attempt) <= limit
    assert asked.runtime(1) >= min(limit, 3 * minutes)


def test_no_job_is_in_the_group_of_one_that_it_needs():
    jobs = [job for job, _ in planned_jobs({"scale": "smoke"}).values()]
    groups = {job: request(job, Slurm(), COMPONENTS).group for job in jobs}
    assert {*groups.values()} == {None, "training_20", "analyses_100", "gathering_5", "report_100"}
    assert not [job for job in jobs for file in job.needs if groups[job] and groups[file.job] == groups[job]]


def test_copies_of_equal_networks_share_a_group():
    sweep = {"recipe": "modular", "seeds": 3, "vary": {"weight_decay": [0, 1]}}
    jobs = [job for job, _ in planned_jobs({"scale": "smoke", "sweeps": {"s": sweep}}, "sweep_s").values()]
    copies = [job for job in jobs if job.is_copy and job.rule == "train_modular"]
    assert {request(job, Slurm(), COMPONENTS).group for job in copies} == {"copies_100"}


def test_the_queue_has_only_what_the_config_names():
    slurm = Slurm(partition="cpus", gpu_partition="gpus", qos="long")
    assert queue(slurm) == {"slurm_partition": "cpus", "qos": "long"}
    assert queue(slurm, gpu=True)["slurm_partition"] == "gpus"


def test_snakemake_forms_groups_with_the_profiles_sizes_and_none_without(tmp_path):
    checkout = Checkout(tmp_path)
    seeds = [f"results/smoke/checkpoints/modular/mlp_add_depth1/seed_{seed}.safetensors" for seed in range(3)]

    def groups(*options):
        planned = checkout.snakemake(*seeds, "--dry-run", *options, modular={"seeds": {"depth_1": 3}})
        return re.findall(r"Group job (\w+)", planned.stdout)

    assert groups("--cores", 1) == []
    assert groups("--cores", 1, "--group-components", "training_2=2") == ["training_2"] * 2
