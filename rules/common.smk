# What all the rules share: the settings, the studies, and the check of what is stale.
#
# Three parameters are common to our rules. `settings` and `code` are stored in the provenance of the first
# output, with the content of the inputs, and the job reruns when one of them differs. `cost` is the estimate
# behind the resources, which `arithmoscope status` adds up. A rule of your own needs none of them.

import gc
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

from arithmoscope.config.files import config_as_typed
from arithmoscope.config.limits import checked_studies
from arithmoscope.config.load import load_settings, results_root
from arithmoscope.config.studies import EXPERIMENTS, PAPERS, look_up
from arithmoscope.execution.adapt import adapt_execution
from arithmoscope.source import digests
from arithmoscope.store import memo
from arithmoscope.pipeline import environments
from arithmoscope.pipeline import resources as estimates
from arithmoscope.pipeline.finished import FINISHED, is_trained, remove_backups
from arithmoscope.pipeline.hooks import check_provenance, plain_errors
from arithmoscope.pipeline.resources import Cost, memory
from arithmoscope.pipeline.results import Results, plain_settings
from arithmoscope.pipeline.staleness import Staleness

gc.set_threshold(200_000)  # else a large DAG is searched for garbage again and again as it grows
memo.make_folder()
sys.executable = environments.shell_safe_executable()

with plain_errors():
    SETTINGS = load_settings(config_as_typed(config, workflow))
    if getattr(workflow.resource_settings.resources.get("gpu"), "value", 0):
        SETTINGS = replace(SETTINGS, gpu=True)
    STUDIES = checked_studies(SETTINGS)
    STALENESS = Staleness(workflow, Results(results_root(SETTINGS)))

# A profile or an option that names one of these earlier rules applies to those that now do its work.
check_provenance(
    STALENESS,
    old_rule_names={
        "train_painter": ["train_joint", "train_phase"],
        "analyse": ["analyse_modular", "analyse_outside", "analyse_painter"],
        "gather": ["gather_networks", "summarise"],
    },
)

adapt_execution(STALENESS, SETTINGS.slurm.max_minutes, SETTINGS.slurm.gpu_max_minutes)

RESULTS = STALENESS.results.root.as_posix()
LOGS, BENCHMARKS = f"{RESULTS}/logs", f"{RESULTS}/benchmarks"
SCRIPTS = Path(workflow.basedir, "workflow", "scripts")
GPUS = int(SETTINGS.gpu)
SWEEPS = [f"sweep_{name}" for name in SETTINGS.sweeps]
ANY_STUDY = "|".join(STUDIES)


def queue(partition):
    """Where a job goes on SLURM. What the config leaves empty is left to the cluster."""
    asked = {"slurm_account": SETTINGS.slurm.account, "slurm_partition": partition}
    return {name: value for name, value in asked.items() if value}


CPU_QUEUE = queue(SETTINGS.slurm.partition)
TRAINING_QUEUE = queue(SETTINGS.gpu and SETTINGS.slurm.gpu_partition or SETTINGS.slurm.partition)


def runtime(cost):
    return estimates.runtime(cost, SETTINGS.slurm.max_minutes)


def training_runtime(cost):
    most = SETTINGS.gpu and SETTINGS.slurm.gpu_max_minutes or SETTINGS.slurm.max_minutes
    return estimates.runtime(cost, most, SETTINGS.gpu)


# Used only with `--software-deployment-method conda`.
ENVIRONMENT = Path(workflow.basedir, "envs", "gpu.yaml" if SETTINGS.gpu else "cpu.yaml")
if any(method.name == "CONDA" for method in workflow.deployment_settings.deployment_method):
    ENVIRONMENT = environments.deployable(ENVIRONMENT)
ENVIRONMENT = str(ENVIRONMENT)


def code_digest(*names):
    """Of scripts, modules and a user's files, and all that they import. Comments and docstrings do not count."""
    return digests.code_of(SCRIPTS, *names)


def names_of(kind):
    """A pattern for the `analyses`, `summaries`, `figures` or `tables` that the studies' catalogues list."""
    return "|".join(sorted({name for study in STUDIES.values() for name in getattr(study, kind)}))


def checkpoints_of(*studies):
    return [
        f"{RESULTS}/checkpoints/{STUDIES[name].family}/{training.name}.safetensors"
        for name in studies
        for member in STUDIES[name].members
        for training in member.trainings
    ]
