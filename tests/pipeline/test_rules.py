import re
import subprocess
import sys
from importlib import import_module

import pytest
from arithmoscope.pipeline.plan import Plan, upstream
from checkout import REPO, Checkout

from arithmoscope.claims.claim import Claim
from arithmoscope.config.load import load_settings
from arithmoscope.experiments.catalogue import EXPERIMENTS


@pytest.mark.xdist_group("paper scale")
def test_the_paper_scale_dry_runs_with_the_papers_counts(tmp_path):
    output = Checkout(tmp_path).snakemake("--dry-run", "--quiet", "rules", "--cores", 1, scale="paper").stdout
    counts = {rule: int(count) for rule, count in re.findall(r"^(\w+) +(\d+)$", output, re.MULTILINE)}
    assert counts["train_modular"] == 4 * (703 + 100 + 100 + 3) + 2 * 10
    assert counts["train_painter"] == 10 * (1 + 3 + 6)


def test_every_job_has_a_log_memory_and_a_runtime_and_only_training_asks_for_a_gpu(tmp_path):
    output = Checkout(tmp_path).snakemake("--dry-run", "--cores", 1, gpu=True, modular={"block": 1}).stdout
    jobs = [job for job in re.findall(r"rule (\w+):\n((?:    .*\n)+)", output) if job[0] != "all"]
    assert {rule for rule, _ in jobs} == {
        job.rule for job in upstream(Plan(load_settings({"scale": "smoke"})).targets["all"])
    }
    assert all(word in text for _, text in jobs for word in ("log: ", "mem_mb=", "runtime="))
    assert {rule for rule, text in jobs if "gpu=1" in text} == {"train_modular", "train_painter"}


def test_planning_imports_no_jax():
    script = (
        "import sys, arithmoscope.pipeline.rules as r;"
        "plan = r.checked_plan(r.load_settings({}));"
        "[plan.ledger.fingerprint(job) for job in plan.targets['all'][-1:]];"
        "print(sorted({'jax', 'xarray', 'matplotlib'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=REPO, text=True) == "[]\n"


@pytest.mark.parametrize("study", ["modular", "painting", *EXPERIMENTS])
def test_the_plan_finds_every_dataset_that_the_claims_read(study):
    job = Plan(load_settings({})).jobs[f"tables/{study}/claims.json"]
    declared = [item for module in job.modules.values() for item in vars(import_module(module)).values()]
    assert {name for item in declared if isinstance(item, Claim) for name in item.reads} == set(job.inputs)


def test_the_scheduler_has_no_rate_limit_unless_the_user_sets_one(tmp_path):
    checkout = Checkout(tmp_path)
    command = ("results/smoke/data/painting.safetensors", "--force", "--verbose", "--cores", 1)
    for option, free in (((), sys.maxsize), (("--max-jobs-per-timespan", "7/1s"), 7)):
        output = checkout.snakemake(*command, *option).stdout
        assert int(re.search(r"after job selection: .*'_job_count': (\d+)", output)[1]) == free
