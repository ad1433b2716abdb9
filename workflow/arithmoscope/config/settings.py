"""All the settings of a run."""

from dataclasses import dataclass
from typing import Literal

from arithmoscope.schema import Section, setting
from arithmoscope.studies.settings.experiments import ExperimentSettings
from arithmoscope.studies.settings.manifolds import ModularSettings
from arithmoscope.studies.settings.painting import PaintingSettings
from arithmoscope.studies.settings.sweep import Sweep

Scale = Literal["smoke", "quick", "standard", "paper"]


@dataclass(frozen=True)
class Slurm(Section):
    account: str | None = setting(None, "The account to charge. Empty lets the executor guess.")
    partition: str | None = setting(None, "Where jobs go. Empty means the cluster's default.")
    gpu_partition: str | None = setting(None, "Where jobs that ask for a GPU go. Empty means `partition`.")
    qos: str | None = setting(None, "The quality of service to ask for. Empty means the cluster's default.")
    max_minutes: int | None = setting(
        None, "The partition's time limit. No job asks for more, and groups are cut to fit.", ge=1, le=10**6
    )
    gpu_max_minutes: int | None = setting(
        None, "The same for `gpu_partition`. Empty means `max_minutes`.", ge=1, le=10**6
    )


@dataclass(frozen=True)
class Settings(Section):
    scale: Scale = setting("quick", "The set of values that the rest of the config changes.")
    results: str = setting("results", "Output goes to this folder, under the scale's name.", min_length=1)
    publish_to: str = setting("docs/results", "The folder that the target `publish` writes.", min_length=1)
    gpu: bool = setting(False, "Whether training jobs ask for a GPU. One that gets none fails.")
    save_every: float = setting(60.0, "Seconds between saves of a training job's state.", ge=0)
    slurm: Slurm = setting(Slurm(), "For profiles/slurm.")
    modular: ModularSettings = setting(ModularSettings(), "The Manifolds of Modular Addition.")
    painting: PaintingSettings = setting(PaintingSettings(), "Painting Arithmetic.")
    experiments: ExperimentSettings = setting(ExperimentSettings(), "The targets that go past the papers.")
    sweeps: dict[str, Sweep] = setting({}, "Your own studies, by name. See sweeps.md.")
    own_analyses: tuple[str, ...] = setting(
        (), "Python files, each with analyse(recording), to run on every modular network. See sweeps.md."
    )
