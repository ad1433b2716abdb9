# What all the rules share. Every job has one wildcard, `name`, by which the plan (arithmoscope/pipeline/)
# knows its inputs, its slice of the config and its cost. docs/architecture.md describes the whole.

import atexit
import gc
import re
import sys
from pathlib import Path

from arithmoscope.config.studies import EXPERIMENTS, OTHER_RECIPES
from arithmoscope.pipeline import environments, targets
from arithmoscope.pipeline.invocation import RUN_VARIABLE, Invocation
from arithmoscope.pipeline.resources import queue
from arithmoscope.pipeline.rules import Rules, for_each_job, plain_errors
from arithmoscope.pipeline.slurm_states import watch_for_ended_jobs
from arithmoscope.store import memo

# Python would search a large DAG for garbage again and again as it grows, and once more at the end.
gc.set_threshold(20_000, 500)
atexit.register(gc.freeze)

memo.make_folder()
sys.executable = environments.shell_safe_executable()

with plain_errors():
    INVOCATION = Invocation(workflow)
    RULES = Rules(INVOCATION, config)

if INVOCATION.is_main:
    watch_for_ended_jobs(memo.SCRATCH / "slurm")

PLAN = RULES.plan
SETTINGS = PLAN.settings
RESULTS = PLAN.root.as_posix()
STUDY = f"(?:{'|'.join(PLAN.studies)})"

# Used only with `--software-deployment-method conda`.
ENVIRONMENT = Path(workflow.basedir, "envs", "gpu.yaml" if SETTINGS.gpu else "cpu.yaml")
if INVOCATION.uses_conda:
    ENVIRONMENT = environments.deployable(ENVIRONMENT)


envvars:
    RUN_VARIABLE,


onstart:
    with plain_errors():
        RULES.lock_results()


def any_of(names):
    return f"(?:{'|'.join(map(re.escape, sorted(set(names)))) or '(?!)'})"


def listed(kind):
    """Match the `analyses`, `summaries`, `figures` or `tables` that the studies' catalogues list."""
    return any_of(name for study in PLAN.studies.values() for name in getattr(study, kind))


def files_of(list_files, *arguments):
    """Give a target its files, once Snakemake asks for them."""

    def input_function(wildcards):
        with plain_errors():
            return list_files(PLAN, *arguments)

    return input_function


@for_each_job
def job_inputs(wildcards):
    with plain_errors():
        counted, timeless = RULES.inputs(wildcards.name)
        RULES.fingerprint(wildcards.name)  # which reads the user's files, and may refuse one
    return [*counted, *map(ancient, timeless)]


@for_each_job
def memory(wildcards, attempt):
    return RULES.request(wildcards.name).memory(attempt)


@for_each_job
def runtime(wildcards, attempt):
    return RULES.request(wildcards.name).runtime(attempt)


@for_each_job
def job_group(wildcards):
    """Name a job's group. No local rule may have this, since Snakemake submits every rule with a group."""
    return RULES.request(wildcards.name).group


@for_each_job
def fingerprint(wildcards):
    return RULES.fingerprint(wildcards.name)


@for_each_job
def order(wildcards, output):
    """Give the script its order. Snakemake does not track a param that is derived from the output."""
    return RULES.order(wildcards.name)


rule job:
    """The rule that the others inherit from. Its fingerprint digests the job's code, settings and inputs."""
    input:
        job_inputs,
    log:
        f"{RESULTS}/logs/{{name}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/{{name}}.tsv"
    conda:
        str(ENVIRONMENT)
    resources:
        **queue(SETTINGS.slurm),
        mem_mb=memory,
        runtime=runtime,
    params:
        fingerprint=fingerprint,
        order=order,
    script:
        "../workflow/scripts/{params.order.script}"
