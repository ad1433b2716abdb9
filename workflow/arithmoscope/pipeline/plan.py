"""Every job of a run, from its settings."""

from collections.abc import Collection, Iterable

from arithmoscope.config.load import results_root
from arithmoscope.config.settings import Settings
from arithmoscope.experiments import catalogue as experiments
from arithmoscope.modular.study import population as modular
from arithmoscope.modular.study.trainings import Trainings as ModularTrainings
from arithmoscope.painting.study import population as painting
from arithmoscope.painting.study.trainings import Trainings as PaintingTrainings
from arithmoscope.pipeline import showing
from arithmoscope.pipeline.job import Job
from arithmoscope.pipeline.staleness import Ledger
from arithmoscope.pipeline.study import StudyJobs

GROUPS = {"all": ("modular", "painting"), "experiments": tuple(experiments.EXPERIMENTS)}


class Plan:
    """`targets` gives the jobs that each target asks for, and `jobs` all that they need, by first output."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.root = results_root(settings)
        self.ledger = Ledger(self.root)
        self._studies = studies = _studies(settings)
        self._papers, six = ([studies[name] for name in group] for group in GROUPS.values())
        self._scoreboard = showing.scoreboard(self._papers)
        products = {name: self._products(study) for name, study in studies.items()}
        self._products_of_all = [job for study in self._papers for job in products[study.name]]
        self.targets = {
            name: [*products[name], showing.report(f"report/{name}", [study], settings)]
            for name, study in studies.items()
        }
        self.targets["experiments"] = [
            *(job for study in six for job in study.products),
            showing.report("report/experiments", six, settings),
        ]
        self.targets["networks"] = [*dict.fromkeys(job for study in self._papers for job in study.trainings)]
        self.trainings = [*dict.fromkeys(job for study in studies.values() for job in study.trainings)]
        self.jobs = {job.record: job for job in upstream(j for jobs in self.targets.values() for j in jobs)}
        self.parts: dict[Job, list[Job]] = {}
        for job in self.jobs.values():
            if job.block:
                self.parts.setdefault(job.block, []).append(job)
        self.jobs |= {job.record: job for job in (*self.parts, self._scoreboard)}
        self.show(())

    def show(self, asked: Collection[str]) -> tuple[Job, Job]:
        """Plan the main report and `publish`: of the studies that are finished, or `asked` for."""
        wanted = {name for target in asked for name in GROUPS.get(target, [target])}
        ready = [one for name, one in self._studies.items() if name in wanted or self.ledger.holds(one.shown)]
        kept = [study.name for study in ready if any(map(self.ledger.is_kept, study.trainings))]
        report = showing.report(
            "report", [*dict.fromkeys([*self._papers, *ready])], self.settings, self._scoreboard
        )
        publication = showing.publication(ready, self.settings, order=[*self._studies], kept=kept)
        self.targets |= {"all": [*self._products_of_all, self._scoreboard, report], "publish": [publication]}
        self.jobs |= {job.record: job for job in (report, publication)}
        return report, publication

    def _products(self, study: StudyJobs) -> list[Job]:
        """Where datasets were copied without the checkpoints, an export is not worth training for again."""
        trained = all((self.root / need.record).exists() for job in study.exports for need in job.needs)
        worthwhile = trained or not self.ledger.holds(study.datasets.values())
        return [*study.products, *(study.exports if worthwhile else ())]


def _studies(settings: Settings) -> dict[str, StudyJobs]:
    networks = ModularTrainings(settings.modular, settings.gpu)
    painters = PaintingTrainings(settings.painting, settings.gpu)
    described = [
        modular.study(networks),
        painting.study(painters),
        *experiments.studies(settings.experiments, networks, painters),
    ]
    measured: dict[str, Job] = {}
    return {study.name: StudyJobs(study, settings.scale != "smoke", measured) for study in described}


def upstream(jobs: Iterable[Job]) -> list[Job]:
    """The jobs and all that they need, each after its needs."""
    ordered: dict[Job, None] = {}

    def visit(job: Job) -> None:
        if job not in ordered:
            for need in job.needs:
                visit(need)
            ordered[job] = None

    for job in jobs:
        visit(job)
    return list(ordered)
