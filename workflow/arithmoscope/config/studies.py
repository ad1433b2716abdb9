"""Every study that a run's settings describe. The rules look networks and modules up here."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from arithmoscope.config.settings import Settings
from arithmoscope.errors import UserError
from arithmoscope.pipeline.resources import Cost
from arithmoscope.studies.catalogue import Member, Training
from arithmoscope.studies.experiments import catalogue as experiments
from arithmoscope.studies.manifolds import population as modular
from arithmoscope.studies.painting import population as painting
from arithmoscope.studies.signatures import own_analysis_file
from arithmoscope.studies.study import Study
from arithmoscope.studies.sweeps.catalogue import sweep_study
from arithmoscope.studies.sweeps.cells import Run
from arithmoscope.studies.sweeps.modular_cells import Trainings as ModularTrainings
from arithmoscope.studies.sweeps.painter_cells import Trainings as PaintingTrainings

PAPERS = ("modular", "painting")
EXPERIMENTS = tuple(experiments.EXPERIMENTS)

Found = TypeVar("Found")


class NetworkAnalysis(NamedTuple):
    """One analysis of one network. `reads` has the earlier analyses of the same network that it asks for."""

    member: Member
    module: str | Path
    reads: tuple[str, ...]
    settings: dict[str, Any]
    cost: Cost


class Studies(dict[str, Study]):
    """The two papers' studies, the experiments, the other recipes and a user's sweeps, by name."""

    def __init__(self, settings: Settings) -> None:
        self.networks = ModularTrainings(settings.modular, settings.gpu)
        self.painters = PaintingTrainings(settings.painting)
        files = [*dict.fromkeys(map(own_analysis_file, settings.own_analyses))]
        papers = modular.study(self.networks, files), painting.study(self.painters)
        run = Run(self.networks, self.painters)
        others = experiments.studies(settings.experiments, run)
        own = [sweep_study(name, sweep, run, files) for name, sweep in settings.sweeps.items()]
        super().__init__({study.name: study for study in (*papers, *others, *own)})
        self._trainings = {
            f"checkpoints/{study.family}/{training.name}": training
            for study in self.values()
            for member in study.members
            for training in member.trainings
        }
        self._measured = {
            f"{study.family}/{member.name}/{analysis}": (study, member)
            for study in reversed(self.values())
            for analysis in study.analyses
            for member in study.measured_by(analysis)
        }

    def training(self, family: str, checkpoint: str) -> Training:
        name = f"checkpoints/{family}/{checkpoint}"
        return look_up(self._trainings, name, name)

    def block(self, group: str, seeds: range) -> list[Training]:
        """The modular networks that one job trains: not those excluded, nor those that another block has."""
        found = (self._trainings.get(f"checkpoints/modular/{group}/seed_{seed}") for seed in seeds)
        return [training for training in found if training and training.block == seeds]

    def analysis(self, family: str, network: str, name: str) -> NetworkAnalysis:
        """As the first study that runs this analysis on this network lists it."""
        study, member = look_up(self._measured, f"{family}/{network}/{name}", f"{name} of {network}")
        return NetworkAnalysis(member, *study.analyses[name], study.analysis_cost(name, member))


def look_up(known: Mapping[str, Found], name: str, output: str) -> Found:
    if name not in known:
        raise UserError(f"Nothing makes {output} at this scale and with these settings.")
    return known[name]
