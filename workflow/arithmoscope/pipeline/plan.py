"""Every job of a run, from its settings."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from arithmoscope.config.settings import Settings
from arithmoscope.modular.population import study as modular_study
from arithmoscope.painting.population import study as painting_study
from arithmoscope.pipeline.job import Cost, Job
from arithmoscope.pipeline.staleness import Ledger
from arithmoscope.pipeline.study import STEPS, StudyJobs

TEMPLATES = Path(__file__).parents[1] / "report" / "templates"


class Plan:
    """`targets` gives the jobs that each target asks for, and `jobs` all that they need, by first output."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.root = Path(settings.results).expanduser() / settings.scale
        described = (
            modular_study(settings.modular, settings.gpu),
            painting_study(settings.painting, settings.gpu),
        )
        studies = [StudyJobs(study, verdicts=settings.scale != "smoke") for study in described]
        scoreboard = Job(
            "scoreboard",
            ("tables/claims.json", "tables/claims.csv"),
            f"{STEPS}.scoreboard",
            inputs={"claims": [study.claims for study in studies]},
            cost=Cost(0.02, 300),
        )
        self.targets = {
            study.name: [*self._products(study), self._report(f"report/{study.name}", [study], study.claims)]
            for study in studies
        }
        products = [job for study in studies for job in self._products(study)]
        self.targets["all"] = [*products, scoreboard, self._report("report", studies, scoreboard)]
        self.targets["networks"] = [*dict.fromkeys(job for study in studies for job in study.trainings)]
        self.jobs = {job.record: job for job in upstream(j for jobs in self.targets.values() for j in jobs)}
        self.parts: dict[Job, list[Job]] = {}
        for job in self.jobs.values():
            if job.block:
                self.parts.setdefault(job.block, []).append(job)
        self.jobs |= {block.record: block for block in self.parts}

    def _products(self, study: StudyJobs) -> list[Job]:
        """Where datasets were copied without the checkpoints, an export is not worth training for again."""
        ledger = Ledger(self.root)

        def needless(export: Job) -> bool:
            if all((self.root / need.record).exists() for need in export.needs):
                return False
            return all(ledger.stored(job) and not ledger.why_stale(job) for job in study.datasets.values())

        return [*study.products, *(job for job in study.exports if not needless(job))]

    def _report(self, folder: str, studies: Sequence[StudyJobs], scoreboard: Job) -> Job:
        inputs = {"scoreboard": [scoreboard]}
        for study in studies:
            inputs |= {f"{study.name} figures": study.figures, f"{study.name} tables": study.tables}
        return Job(
            "html_report",
            (f"{folder}/index.json", f"{folder}/index.html"),
            f"{STEPS}.report",
            settings={
                "scale": self.settings.scale,
                "studies": [(study.name, study.title) for study in studies],
            },
            inputs=inputs,
            files={"templates": sorted(TEMPLATES.glob("report.*"))},
            cost=Cost(0.02, 300),
        )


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
