"""Every job that a run's settings describe, by name. Snakemake decides which of them run, and when."""

import re
import uuid
from collections.abc import Callable, Collection
from functools import cache, cached_property
from pathlib import Path

from arithmoscope.config.limits import checked_studies
from arithmoscope.config.load import results_root
from arithmoscope.config.settings import Settings
from arithmoscope.config.studies import EXPERIMENTS, PAPERS
from arithmoscope.errors import UserError
from arithmoscope.pipeline import dataset_jobs, exhibit_jobs, network_jobs, report_jobs
from arithmoscope.pipeline.fingerprints import Fingerprints
from arithmoscope.pipeline.job import File, Job
from arithmoscope.pipeline.order import Order, Storing
from arithmoscope.pipeline.staleness import Staleness
from arithmoscope.source.digests import code_digest
from arithmoscope.studies.networks import Member, Training
from arithmoscope.studies.study import Study

# Each kind of job, by the pattern of its names. The function is given the pattern's groups.
KINDS: dict[str, Callable[..., Job]] = {
    r"datasets/(modular|painting)/([^/]+/[^/]+)/([^/]+)": dataset_jobs.analysis,
    r"datasets/modular/([^/]+/[^/]+)": dataset_jobs.cheap_analyses,
    r"datasets/([^/]+)/([^/]+)": dataset_jobs.study_dataset,
    r"checkpoints/modular/(outside/[^/]+)": dataset_jobs.outside_note,
    r"(checkpoints/.+)": network_jobs.checkpoint,
    r"data/painting": network_jobs.images,
    r"figures/([^/]+)/([^/]+)": exhibit_jobs.figure,
    r"tables/([^/]+)/claims": exhibit_jobs.claims,
    r"tables/([^/]+)/([^/]+)": exhibit_jobs.table,
    r"sweeps/([^/]+)": exhibit_jobs.named_sweep,
    r"export": exhibit_jobs.onnx_export,
    r"tables/claims": report_jobs.scoreboard,
    r"tables/verdicts": report_jobs.verdicts,
    r"report/(?:([^/]+)/)?index": report_jobs.html_report,
    r"published": report_jobs.publication,
}


class Plan:
    """The jobs of one results folder. Each is described when it is first asked for.

    Args:
        targets: Gives the run's targets, which Snakemake settles only after it has read the rules.
        run: A word that is the same in every process of one run.
    """

    def __init__(
        self, settings: Settings, targets: Callable[[], Collection[str]] = tuple, run: str | None = None
    ) -> None:
        self.settings = settings
        self.run = run or uuid.uuid4().hex[:8]
        self.root = results_root(settings)
        self.studies = checked_studies(settings)
        self.sweeps = [f"sweep_{name}" for name in settings.sweeps]
        self.fingerprints = Fingerprints(self.root)
        self.staleness = Staleness(self.root, self.fingerprints)
        self._in_root = cache(self.root.joinpath)
        self._targets = targets
        self._jobs: dict[str, Job] = {}

    def job(self, name: str) -> Job:
        if name not in self._jobs:
            self._jobs[name] = self._describe(name)
        return self._jobs[name]

    def path(self, file: File) -> Path:
        return self._in_root(file.name)

    def order(self, job: Job, forced: bool = False, trains: bool = True) -> Order:
        """Write down what a job's script needs to know."""
        design = job.training.design if job.training else None
        storing = Storing(forced, self.settings.save_every, design, trains)
        return Order(
            name=job.name,
            run=self.run,
            script=job.script,
            root=self.root,
            outputs=[*map(self.path, job.results)],
            inputs={name: [*map(self.path, files)] for name, files in job.inputs.items()},
            files=job.files,
            settings=job.settings,
            seed=job.seed,
            modules=job.modules,
            sources=job.sources,
            user_files=job.user_files,
            code=job.code,
            code_digest=code_digest(job.code),
            fingerprint=self.fingerprints.of(job),
            storing=storing if job.stored_code else None,
        )

    def checkpoint(self, training: Training) -> Job:
        return self.job(network_jobs.checkpoint_name(training))

    def checkpoints_of(self, study: str) -> list[Job]:
        """List the jobs of the checkpoints that a study measures."""
        members = self.studies[study].members
        return [*dict.fromkeys(self.checkpoint(stage) for member in members for stage in member.trainings)]

    def stored_jobs(self) -> list[Job]:
        """List the jobs of the images and of every study's checkpoints, each after those that it needs."""
        return [self.job(network_jobs.IMAGES), *map(self.job, self._trainings)]

    def training(self, checkpoint: str) -> Training:
        if checkpoint not in self._trainings:
            raise UserError(f"Nothing makes {checkpoint} at this scale and with these settings.")
        return self._trainings[checkpoint]

    def measured(self, network: str, analysis: str) -> tuple[Study, Member]:
        """Find the first study that runs an analysis on a network, such as `painting/joint/seed_0`."""
        for study, member in self._members.get(network, ()):
            if analysis in study.analyses and study.measures(analysis, member):
                return study, member
        raise UserError(f"Nothing makes {analysis} of {network} at this scale and with these settings.")

    def studies_of(self, target: str) -> list[str]:
        several = {"all": PAPERS, "experiments": EXPERIMENTS, "sweeps": self.sweeps}
        return [*several.get(target, [target])]

    def exhibit_names(self, study: str) -> dict[str, list[str]]:
        """Name the jobs of a study's claims, figures and tables."""
        return {
            "claims": [f"tables/{study}/claims"],
            "figures": [f"figures/{study}/{name}" for name in self.studies[study].figures],
            "tables": [f"tables/{study}/{name}" for name in self.studies[study].tables],
        }

    @cached_property
    def ready_studies(self) -> list[str]:
        """The studies that this run was asked for, and those that are finished and current."""
        asked = {study for target in self._targets() for study in self.studies_of(target)}
        return [study for study in self.studies if study in asked or self._is_finished(study)]

    def _is_finished(self, study: str) -> bool:
        names = [name for names in self.exhibit_names(study).values() for name in names]
        if not all((self.root / f"{name}.json").exists() for name in names):
            return False
        return all(self.staleness.is_current(self.job(name)) for name in names)

    def _describe(self, name: str) -> Job:
        for pattern, describe in KINDS.items():
            if match := re.fullmatch(pattern, name):
                return describe(self, *match.groups())
        raise UserError(f"Nothing makes {name}.")

    @cached_property
    def _trainings(self) -> dict[str, Training]:
        trainings = (training for study in self.studies.values() for training in study.trainings)
        return {network_jobs.checkpoint_name(training): training for training in trainings}

    @cached_property
    def _members(self) -> dict[str, list[tuple[Study, Member]]]:
        members: dict[str, list[tuple[Study, Member]]] = {}
        for study in self.studies.values():
            for member in study.members:
                members.setdefault(f"{study.family}/{member.name}", []).append((study, member))
        return members
