import re
import sys
from collections import Counter
from importlib import import_module

import pytest
from checkout import Checkout, planned_jobs

from arithmoscope.claims.claim import Claim
from arithmoscope.cli.pipeline import plan_for
from arithmoscope.config.load import load_settings
from arithmoscope.config.studies import Studies
from arithmoscope.pipeline.blocks import form_blocks
from arithmoscope.studies.experiments.catalogue import EXPERIMENTS


@pytest.mark.xdist_group("paper scale")
def test_the_paper_scale_plans_the_papers_counts(tmp_path):
    jobs = planned_jobs({"scale": "paper", "results": str(tmp_path)})
    counts = Counter(job.rule for job, _ in jobs.values() if not job.is_copy)
    assert counts["train_modular"] == 4 * (703 + 100 + 100) + 2 * 10
    assert (counts["train_joint"], counts["train_phase"]) == (10 * (1 + 6), 10 * 3)


def test_every_job_has_a_log_memory_and_a_runtime_and_only_training_asks_for_a_gpu(tmp_path):
    output = Checkout(tmp_path).snakemake("--dry-run", "--cores", 1, gpu=True, modular={"block": 1}).stdout
    jobs = [job for job in re.findall(r"rule (\w+):\n((?:    .*\n)+)", output) if job[0] != "all"]
    planned = planned_jobs({"scale": "smoke", "results": str(tmp_path)}).values()
    assert {rule for rule, _ in jobs} == {job.rule for job, _ in planned} | {"export", "verdicts"}
    assert all(word in text for _, text in jobs for word in ("log: ", "mem_mb=", "runtime="))
    assert {rule for rule, text in jobs if "gpu=1" in text} == {"train_modular", "train_joint", "train_phase"}


def test_planning_imports_no_jax_and_neither_it_nor_a_dry_run_writes_a_result(tmp_path):
    checkout = Checkout(tmp_path)
    script = (
        "import sys; from arithmoscope.cli.main import app; app(['status'], standalone_mode=False);"
        "print(sorted({'jax', 'xarray', 'matplotlib.pyplot'} & set(sys.modules)))"
    )
    assert checkout.call([sys.executable, "-c", script]).stdout.endswith(" checkpoints.\n[]\n")
    assert len(checkout.would_make()) > 100
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize("study", ["modular", "painting", *EXPERIMENTS])
def test_the_plan_finds_every_dataset_that_the_claims_read(study):
    planned = Studies(load_settings({}))[study]
    declared = [item for module in planned.claim_modules for item in vars(import_module(module)).values()]
    assert {name for item in declared if isinstance(item, Claim) for name in item.reads} == {
        *planned.claims_read
    }


def test_blocks_leave_out_excluded_seeds_and_never_share_one(tmp_path):
    modular = {"block": 8, "seeds": {"depth_1": 3}, "exclude": ["mlp_add_depth1/seed_0"]}
    config = {"scale": "smoke", "results": str(tmp_path), "modular": modular, "experiments": {"seeds": 5}}

    def blocks_of(group):
        blocks = form_blocks(plan_for(config).studies.values(), 8)
        return [
            [training.seed for training in block.trainings] for block in blocks if f"/{group}/" in block.name
        ]

    assert blocks_of("mlp_concat_depth1") == [[0, 1, 2], [3, 4]]
    config["experiments"] = {"seeds": 1, "exclude": modular["exclude"]}
    assert blocks_of("mlp_add_depth1") == [[1, 2]]
