"""What the rule files ask of the plan, in Snakemake's terms."""

import gc
import json
import math
import re
import sys
import uuid
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from snakemake.io import ancient, report

from arithmoscope.config.files import read_config, with_default_file
from arithmoscope.config.load import load_settings
from arithmoscope.errors import UserError
from arithmoscope.pipeline import finished
from arithmoscope.pipeline.interpreter import shell_safe_executable
from arithmoscope.pipeline.job import Job
from arithmoscope.pipeline.limits import checked_plan
from arithmoscope.pipeline.scheduler import lift_rate_limit
from arithmoscope.pipeline.staleness import current_code
from arithmoscope.report.caption import Caption
from arithmoscope.store.atomic import write_atomically

Wildcards = Mapping[str, str]


class Run:
    """The plan for the config of a Snakemake workflow."""

    def __init__(self, config: dict[str, Any], workflow: Any) -> None:
        gc.set_threshold(200_000)  # else a large DAG is searched for garbage again and again as it grows
        for file in workflow.configfiles:
            read_config(Path(file))  # Snakemake has read these into `config`, but lets a repeated key through
        settings = load_settings(with_default_file(config))
        gpu = settings.gpu or "gpu" in workflow.resource_settings.resources
        self.plan = checked_plan(replace(settings, gpu=gpu))
        sys.executable = shell_safe_executable()
        self.ledger, self.root = self.plan.ledger, self.plan.root.as_posix()
        self._workflow = workflow
        self._markers: dict[Job, str] = {}
        self._check(self.plan.jobs.values())

    @cached_property
    def jobs(self) -> dict[str, Job]:
        """First read while the DAG is built, as only then does Snakemake say what it was asked to do."""
        lift_rate_limit(self._workflow)
        self._check(self.plan.show(self._workflow.dag_settings.targets))
        return self.plan.jobs

    def target(self, name: str) -> list[str]:
        return [self.path(output) for job in self.plan.targets[name] for output in job.outputs]

    def path(self, relative: str) -> str:
        return f"{self.root}/{relative}"

    def rule(self, stem: str, *suffixes: str, trains: bool = False) -> "Rule":
        """The jobs whose outputs are `stem`, a pattern with wildcards, followed by each suffix."""
        return Rule(self, stem, suffixes, trains)

    def inputs(self, job: Job) -> list[str]:
        """The job's inputs, arranged so that Snakemake's rule of modification times agrees with the ledger.

        A stale job gains a newly written marker. An input that only looks newer, after a copy, is ancient.
        """
        needs = [self.path(output) for need in job.needs for output in need.outputs]
        if job.block and (job in self._markers or not _modified(self.path(job.record))):
            needs.append(self.path(job.block.record))
        if job in self._markers:
            return [*needs, self._markers[job]]
        if any(need in self._markers for need in job.needs):
            return needs  # Snakemake would skip a missing output whose inputs are all ancient, though remade
        made = [_modified(self.path(output)) for output in job.outputs]
        timed = _modified(self.path(_beside(job.record, "benchmarks", "tsv"))) or math.inf
        oldest = min(*made, timed)
        return [ancient(need) if _modified(need) > oldest else need for need in needs]

    def order(self, job: Job) -> dict[str, Any]:
        """Everything that the job's own process must know."""
        inputs = {name: [self.path(need.record) for need in needs] for name, needs in job.inputs.items()}
        return {
            "root": self.root,
            "outputs": job.outputs,
            "step": job.step,
            "modules": job.modules,
            "inputs": inputs | {name: [*map(str, paths)] for name, paths in job.files.items()},
            "seed": job.seed,
            "settings": json.loads(job.settings_text),
            "code": self.ledger.code(job),
            "code_as_planned": current_code(job),
            "fingerprint": self.ledger.fingerprint(job),
            "from_block": job.block is not None,
            "gpu": job.gpu,
            "save_every": self.plan.settings.save_every,
            "parts": [self.order(part) for part in self.plan.parts.get(job, [])],
        }

    def succeeded(self) -> None:
        finished.release(self.plan.root)

    def _check(self, jobs: Iterable[Job]) -> None:
        if not self._workflow.is_main_process:  # on a cluster node, the main one has found the jobs due
            return
        reasons = {job: self._why_due(job) for job in jobs}
        markers = {reason: self._mark(reason) for reason in set(reasons.values()) if reason}
        self._markers |= {job: markers[reason] for job, reason in reasons.items() if reason}

    def _why_due(self, job: Job) -> str | None:
        if job in self.plan.parts and self._unfinished(job):
            return "seeds to train"
        if job in self.plan.targets["publish"] and self.ledger.stored(job):
            return "asked to publish"  # what it writes lies outside the results, where nothing watches it
        return self.ledger.why_stale(job)

    def _unfinished(self, block: Job) -> bool:
        """Whether a block that has run before has since gained a seed to train."""
        root, parts = self.plan.root, self.plan.parts[block]
        return (root / block.record).exists() and not all(
            finished.trained(root, part.record, self.ledger.fingerprint(part)) for part in parts
        )

    def _mark(self, reason: str) -> str:
        """Snakemake names a newer input as its reason to rerun a job, so the marker is named for ours."""
        marker = self.path(".stale/" + re.sub(r"\W+", "-", reason)[:100])
        write_atomically(
            Path(marker), f"{uuid.uuid4()}\n"
        )  # new content, as Snakemake compares checksums too
        return marker


class Rule:
    """The directives of one rule, each looked up in the plan."""

    def __init__(self, run: Run, stem: str, suffixes: tuple[str, ...], trains: bool) -> None:
        self._run, self._record, self._trains = run, f"{stem}.{suffixes[0]}", trains
        self.output = [run.path(f"{stem}.{suffix}") for suffix in suffixes]
        self.log = run.path(_beside(self._record, "logs", "log"))
        self.benchmark = run.path(_beside(self._record, "benchmarks", "tsv"))

    def job(self, wildcards: Wildcards) -> Job:
        record = self._record.format_map(dict(wildcards.items()))
        if record not in self._run.jobs:
            raise UserError(f"Nothing makes {record} at this scale and with these settings.")
        return self._run.jobs[record]

    def input(self, wildcards: Wildcards) -> list[str]:
        return self._run.inputs(self.job(wildcards))

    def order(self, wildcards: Wildcards) -> str:
        return json.dumps(self._run.order(self.job(wildcards)))

    def caption(self, wildcards: Wildcards) -> Caption:
        return Caption(self._run.path(self.job(wildcards).record))

    def reported(self, suffix: str, kind: str) -> list[Any]:
        """`output`, with one file marked for `snakemake --report`."""

        def labels(wildcards: Wildcards) -> dict[str, str]:
            return {kind: self.caption(wildcards).title}

        marks: dict[str, Any] = {
            "caption": "caption.rst",
            "category": "{study}",
            "subcategory": f"{kind}s",
            "labels": labels,
        }
        return [report(path, **marks) if path.endswith(f".{suffix}") else path for path in self.output]

    @property
    def resources(self) -> dict[str, Any]:
        """Memory and minutes, with room for a slower machine, and more on each retry; and where to run."""
        settings, job = self._run.plan.settings, self.job
        slurm = settings.slurm
        wanted: dict[str, Any] = {
            "mem_mb": lambda wildcards, attempt: job(wildcards).cost.mem_mb * attempt,
            "runtime": lambda wildcards, attempt: math.ceil(2 + 3 * job(wildcards).cost.minutes) * attempt,
            "slurm_account": slurm.account,
            "slurm_partition": slurm.partition,
        }
        if settings.gpu and self._trains:
            wanted |= {"gpu": 1, "slurm_partition": slurm.gpu_partition or slurm.partition}
        return {name: value for name, value in wanted.items() if value}


def _beside(record: str, folder: str, suffix: str) -> str:
    return f"{folder}/{record.rpartition('.')[0]}.{suffix}"


def _modified(path: str) -> float:
    try:
        return Path(path).stat().st_mtime
    except OSError:
        return 0.0
