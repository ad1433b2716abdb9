"""A study's catalogue, spelled out as jobs."""

from collections.abc import Iterable
from typing import Any

from arithmoscope.errors import UserError
from arithmoscope.pipeline.catalogue import Analysis, Member, Study, Summary
from arithmoscope.pipeline.job import Cost, Job
from arithmoscope.pipeline.source import decorated_parameters, parameters

STEPS = "arithmoscope.steps"
SETTINGS = "_settings"


class StudyJobs:
    """Every job of a study: `trainings`, `datasets` by name, `figures`, `tables` and `claims`."""

    def __init__(self, study: Study, verdicts: bool, measured: dict[str, Job]) -> None:
        """`measured` holds the analyses of single networks that other studies have planned, to share them."""
        self.name, self.title, self.exports = study.name, study.title, study.exports
        self.question, self.family, self.repeats = study.question, study.family, study.repeats
        self._study, self._measured = study, measured
        if unknown := set(study.exclude) - {member.labels["network"] for member in study.members}:
            raise UserError(f"{study.name}.exclude: this run has no network named {min(unknown)}.")
        kept = (member for member in study.members if member.labels["network"] not in study.exclude)
        self.trainings = [job for member in kept for jobs in member.inputs.values() for job in jobs]
        self._analysed: dict[str, dict[str, Job]] = {}
        self.datasets: dict[str, Job] = {}
        for analysis in study.catalogue.analyses:
            self.datasets[_last(analysis.name)] = self._gather(analysis)
        for summary in study.catalogue.summaries:
            self.datasets[_last(summary.name)] = self._summarise(summary)
        self.figures = [self._present("figure", name, "draw", "png pdf") for name in study.catalogue.figures]
        self.tables = [
            self._present("table", name, "tabulate", "csv md tex") for name in study.catalogue.tables
        ]
        self.claims = self._judge(verdicts)

    @property
    def shown(self) -> list[Job]:
        return [self.claims, *self.figures, *self.tables]

    @property
    def products(self) -> list[Job]:
        return [*self.datasets.values(), *self.shown]

    def _module(self, folder: str, name: str) -> str:
        return f"arithmoscope.{name}" if "." in name else f"arithmoscope.{self.family}.study.{folder}.{name}"

    def _settings(self, module: str, names: Iterable[str]) -> dict[str, Any]:
        sections = vars(self._study.analysis)
        asked = {name: name.removesuffix(SETTINGS) for name in names if name.endswith(SETTINGS)}
        if unknown := [section for section in asked.values() if section not in sections]:
            raise UserError(f"{module} asks for {self.family}.analysis.{unknown[0]}, which is not a setting.")
        return {name: sections[section] for name, section in asked.items()}

    def _reads(self, module: str, names: Iterable[str]) -> dict[str, list[Job]]:
        asked = [name for name in names if not name.endswith(SETTINGS)]
        if unknown := [name for name in asked if name not in self.datasets]:
            raise UserError(f"{module} reads {unknown[0]}, which the catalogue does not list before it.")
        return {name: [self.datasets[name]] for name in asked}

    def _analyse(self, analysis: Analysis, member: Member) -> Job:
        module, network = self._module("analyses", analysis.name), member.labels["network"]
        names = parameters(module, "analyse")
        earlier = [name for name in names if name in self._analysed]
        if lacking := [name for name in earlier if network not in self._analysed[name]]:
            raise UserError(f"{module} reads {lacking[0]}, which the catalogue does not run on {network}.")
        cost = (
            analysis.cost(self._study.analysis, member.labels) if callable(analysis.cost) else analysis.cost
        )
        job = Job(
            "analyse",
            (f"datasets/{self.family}/{network}/{_last(analysis.name)}.nc",),
            f"{STEPS}.analyse",
            modules={"subject": member.subject, "analysis": module},
            settings=self._settings(module, names),
            inputs={**member.inputs, **{name: [self._analysed[name][network]] for name in earlier}},
            files=member.files,
            cost=Cost(cost.minutes * member.size, round(cost.mem_mb * max(1, member.size / 2)), cost.disk_mb),
        )
        return self._measured.setdefault(job.record, job)

    def _gather(self, analysis: Analysis) -> Job:
        asked = {
            member.labels["network"]: member for member in self._study.members if analysis.on(member.labels)
        }
        members = [member for name, member in asked.items() if name not in self._study.exclude]
        jobs = {member.labels["network"]: self._analyse(analysis, member) for member in members}
        self._analysed[_last(analysis.name)] = jobs
        return Job(
            "gather",
            (f"datasets/{self.name}/{_last(analysis.name)}.nc",),
            f"{STEPS}.gather",
            settings={
                "networks": [member.labels for member in members],
                "excluded": [name for name in self._study.exclude if name in asked],
            },
            inputs={"datasets": list(jobs.values())},
            cost=Cost(0.05 + 0.001 * len(jobs), 500 + 2 * len(jobs), 0.05 * len(jobs)),
        )

    def _summarise(self, summary: Summary) -> Job:
        module = self._module("analyses", summary.name)
        names = parameters(module, "summarise")
        return Job(
            "gather",
            (f"datasets/{self.name}/{_last(summary.name)}.nc",),
            f"{STEPS}.summarise",
            modules={"summary": module},
            settings=self._settings(module, names),
            inputs=self._reads(module, names),
            cost=summary.cost,
        )

    def _present(self, kind: str, name: str, function: str, formats: str) -> Job:
        module = self._module(f"{kind}s", name)
        names = parameters(module, function)
        return Job(
            kind,
            tuple(f"{kind}s/{self.name}/{_last(name)}.{suffix}" for suffix in ("json", *formats.split())),
            f"{STEPS}.{kind}",
            modules={kind: module},
            settings=self._settings(module, names),
            inputs=self._reads(module, names),
            cost=self._reading_cost(),
        )

    def _judge(self, verdicts: bool) -> Job:
        modules = {name: self._module("claims", name) for name in self._study.catalogue.claims}
        inputs: dict[str, list[Job]] = {}
        for module in modules.values():
            inputs |= self._reads(module, decorated_parameters(module, "claim"))
        return Job(
            "judge",
            (f"tables/{self.name}/claims.json", f"tables/{self.name}/claims.csv"),
            f"{STEPS}.judge",
            modules=modules,
            settings={"study": self.name, "verdicts": verdicts},
            inputs=inputs,
            cost=self._reading_cost(),
        )

    def _reading_cost(self) -> Cost:
        networks = len(self._study.members)
        return Cost(0.08 + 0.0005 * networks, 600 + networks)


def _last(module: str) -> str:
    """What a module's outputs are called."""
    return module.rpartition(".")[2]
