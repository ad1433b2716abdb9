"""A Snakemake user's own rules, options and profiles, beside ours."""

import os
import re

import pytest
from manual import block

from arithmoscope import load_results

pytestmark = pytest.mark.xdist_group("smoke run")

OWN_RULE = """
rule mine:
    input:
        f"{RESULTS}/tables/claims.csv",
        "notes.txt",
    output:
        f"{RESULTS}/figures/modular/mine.txt",
    params:
        word="one",
    shell:
        "echo {params.word} > {output}"


rule with_our_wildcard_names:
    output:
        "paper/{study}/{figure}_{seed}.svg",
    shell:
        "touch {output}"
"""
MINE = "figures/modular/mine"


def test_a_users_rule_keeps_snakemakes_own_triggers(copied):
    snakefile, notes = copied.folder / "Snakefile", copied.folder / "notes.txt"
    ours = snakefile.read_text()
    snakefile.write_text(ours + OWN_RULE)
    notes.write_text("first")
    copied.snakemake("mine", "paper/my_own/plot_best.svg", "--cores", 1)
    assert copied.would_make("mine") == set()
    for old, new in (('"one"', '"two"'), ("echo", "printf"), ('        "notes.txt",\n', "")):
        snakefile.write_text(ours + OWN_RULE.replace(old, new))
        assert copied.would_make("mine") == {MINE}, new
    snakefile.write_text(ours + OWN_RULE)
    notes.write_text("second")
    assert copied.would_make("mine") == {MINE}


def test_a_newer_script_reruns_nothing_and_an_edited_one_reruns_its_own_jobs(run):
    script = run.folder / "workflow/scripts/export_painter.py"
    original = script.read_text()
    try:
        for path in script.parent.glob("*.py"):
            os.utime(path)
        assert run.would_make() == set()
        script.write_text(original + "EDITED = True\n")
        assert run.would_make() == {"export/export"}
    finally:
        script.write_text(original)


def test_options_that_name_a_rule_reach_its_jobs(run):
    due = run.would_make("--forcerun", "analyse_painter")
    assert {name.split("/")[1] for name in due if "/seed_" in name} == {"painting"}
    assert not any(name.startswith("checkpoints") for name in due)
    options = ("--forcerun", "train_phase", "--set-resources", "train_phase:runtime=77")
    output = run.snakemake("networks", "--dry-run", "--cores", 1, *options).stdout
    jobs = re.findall(r"rule (train_\w+):\n((?:    .*\n)+)", output)
    assert [rule for rule, _ in jobs] == ["train_phase"] * 3
    assert all("runtime=77" in text for _, text in jobs)


def test_a_path_that_nothing_makes_is_refused_plainly(run):
    seed = "results/smoke/checkpoints/modular/mlp_add_depth1/seed_9.safetensors"
    done = run.snakemake(seed, "--cores", 1, check=False)
    assert done.returncode == 1
    assert "Nothing makes checkpoints/modular/mlp_add_depth1/seed_9" in done.stdout
    assert "Traceback" not in done.stdout


def test_the_manuals_new_analysis_is_one_module_and_one_line(copied):
    copied.module("studies/manifolds/analyses/dead_share.py").write_text(
        block("extending.md", "python", "def analyse")
    )
    catalogue = copied.module("studies/manifolds/catalogue.py")
    catalogue.write_text(catalogue.read_text().replace("analyses=(", 'analyses=(Analysis("dead_share"),'))
    assert {name.split("/")[-1] for name in copied.would_make()} == {"dead_share", "index"}
    few = {"seeds": {"depth_2": 0}, "exclude": [f"attention_{rate}_depth1/seed_0" for rate in (0, 1)]}
    copied.snakemake("results/smoke/datasets/modular/dead_share.nc", "--cores", 1, modular=few)
    found = load_results(copied.results, "modular/dead_share").dead_share
    assert found.architecture.values.tolist() == ["mlp_add", "mlp_concat"]
    assert ((found >= 0) & (found < 1)).all()
