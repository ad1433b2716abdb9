"""A study: its networks, and what each module of its catalogue reads."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from arithmoscope.errors import UserError
from arithmoscope.schema import plain_settings
from arithmoscope.studies.catalogue import Analysis, Catalogue
from arithmoscope.studies.cost import Cost
from arithmoscope.studies.networks import Member, Training
from arithmoscope.studies.signatures import decorated_parameters, defined_names, docstring, parameters

SETTINGS = "_settings"
PACKAGES = {"modular": "manifolds", "painting": "painting"}  # where each family's paper has its modules
USERS_COST = Cost(0.1, 1500)


class Product(NamedTuple):
    """An analysis, summary, figure or table: its module, and the datasets and settings that it asks for."""

    module: str | Path
    reads: tuple[str, ...]
    settings: dict[str, Any]


class Study:
    """Networks, and the `analyses`, `summaries`, `figures` and `tables` of them, by their outputs' names.

    Args:
        family: `modular` or `painting`: whose networks it measures, and whose modules it names.
        sections: An object with a field for each section that a function may ask for as `NAME_settings`.
        exclude: Networks that are neither trained nor measured, but named in the summaries.
        question: What an experiment asks. A paper's own study has none.
        repeats: A study whose claims this one judges again, on other networks, to be shown beside it.
        dimensions: The labels that a sweep's gathered datasets have as dimensions, in place of `network`.
    """

    def __init__(
        self,
        name: str,
        title: str,
        family: str,
        catalogue: Catalogue,
        members: Sequence[Member],
        sections: object,
        exclude: Sequence[str] = (),
        question: str = "",
        repeats: str = "",
        dimensions: Sequence[str] = (),
    ) -> None:
        if unknown := set(exclude) - {member.name for member in members}:
            raise UserError(f"{name}.exclude: this run has no network named {min(unknown)}.")
        self.name = name
        self.family = family
        self.dimensions = dimensions
        self.together = catalogue.together
        self.description = {
            "name": name,
            "title": title,
            "family": family,
            "question": question,
            "repeats": repeats,
        }
        self.members = [member for member in members if member.name not in exclude]
        self._excluded = {member.name: member for member in members if member.name in exclude}
        self._exclude = exclude
        self.sections = sections
        self._entries = {analysis.dataset_name: analysis for analysis in catalogue.analyses}

        self.analyses: dict[str, Product] = {}
        self.summaries: dict[str, Product] = {}
        for dataset, analysis in self._entries.items():
            self.analyses[dataset] = self._analysis(dataset, self._module("analyses", analysis.name))
        for summary in catalogue.summaries:
            self.summaries[_last(summary.name)] = self._product("analyses", summary.name, "summarise")
        self.summary_costs = {
            _last(summary.name): summary.cost(sections) if callable(summary.cost) else summary.cost
            for summary in catalogue.summaries
        }
        self.figures = {_last(name): self._product("figures", name, "draw") for name in catalogue.figures}
        self.tables = {_last(name): self._product("tables", name, "tabulate") for name in catalogue.tables}
        for file in catalogue.user_analyses:
            self._add_users(file)
        for dataset in (*catalogue.by_value, *(file.stem for file in catalogue.user_analyses)):
            self.tables[dataset] = Product("arithmoscope.studies.value_table", (dataset,), {})
        self.claim_modules = [self._module("claims", name) for name in catalogue.claims]
        read = (self._reads(module, decorated_parameters(module, "claim")) for module in self.claim_modules)
        self.claims_read = [*dict.fromkeys(dataset for names in read for dataset in names)]

    @property
    def datasets(self) -> list[str]:
        return [*self.analyses, *self.summaries]

    @property
    def trainings(self) -> list[Training]:
        """Every training that its networks need, each after those that it needs itself."""
        last_stages = (member.trainings[-1] for member in self.members if member.trainings)
        return [*dict.fromkeys(needed for training in last_stages for needed in training.with_earlier())]

    def measures(self, analysis: str, member: Member) -> bool:
        return self._entries[analysis].on(member.labels)

    def measured_by(self, analysis: str) -> list[Member]:
        return [member for member in self.members if self.measures(analysis, member)]

    def excluded_from(self, analysis: str) -> list[str]:
        return [name for name in self._exclude if self.measures(analysis, self._excluded[name])]

    def analysis_cost(self, analysis: str, member: Member) -> Cost:
        cost = self._entries[analysis].cost
        cost = cost(self.sections, member.labels) if callable(cost) else cost
        return Cost(cost.minutes * member.size, round(cost.mem_mb * max(1, member.size / 2)), cost.disk_mb)

    def _add_users(self, file: Path) -> None:
        name = file.stem
        if name in (*self.datasets, *self.figures, *self.tables, "claims"):
            raise UserError(f"own_analyses: the name of {file} is taken, in {self.name}. Rename the file.")
        self._entries[name] = Analysis(name, cost=USERS_COST)
        self.analyses[name] = Product(file, (), {})
        if "draw" in defined_names(file):
            # A docstring is no part of the code's digest, but here it may be the caption.
            caption = {} if "CAPTION" in defined_names(file) else {"caption": docstring(file)}
            self.figures[name] = Product(file, (name,), caption)
        elif self.dimensions:
            self.figures[name] = Product("arithmoscope.studies.sweeps.measure_figure", (name,), {})

    def _module(self, folder: str, name: str) -> str:
        return (
            f"arithmoscope.studies.{name}"
            if "." in name
            else f"arithmoscope.studies.{PACKAGES[self.family]}.{folder}.{name}"
        )

    def _analysis(self, dataset: str, module: str) -> Product:
        """Describe an analysis. Its parameters name earlier analyses, settings, or what a network offers."""
        names = parameters(module, "analyse")
        earlier = tuple(name for name in names if name in self.analyses)
        for name in earlier:
            for member in self.measured_by(dataset):
                if not self.measures(name, member):
                    raise UserError(f"{module} reads {name}, which is not run on {member.name}.")
        return Product(module, earlier, self._settings(module, names))

    def _product(self, folder: str, name: str, function: str) -> Product:
        module = self._module(folder, name)
        names = [name for name in parameters(module, function) if name != "sheet"]
        return Product(module, self._reads(module, names), self._settings(module, names))

    def _settings(self, module: str, names: Iterable[str]) -> dict[str, Any]:
        sections = vars(self.sections)
        asked = {name: name.removesuffix(SETTINGS) for name in names if name.endswith(SETTINGS)}
        if unknown := [section for section in asked.values() if section not in sections]:
            raise UserError(f"{module} asks for {self.family}.analysis.{unknown[0]}, which is not a setting.")
        return plain_settings({name: sections[section] for name, section in asked.items()})

    def _reads(self, module: str, names: Iterable[str]) -> tuple[str, ...]:
        asked = tuple(name for name in names if not name.endswith(SETTINGS))
        if unknown := [name for name in asked if name not in self.datasets]:
            raise UserError(f"{module} reads {unknown[0]}, which the catalogue does not list before it.")
        return asked


def _last(module: str) -> str:
    """Name a module's outputs, after the last part of its own name."""
    return module.rpartition(".")[2]
