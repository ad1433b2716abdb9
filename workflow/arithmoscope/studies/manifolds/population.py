"""The networks of The Manifolds of Modular Addition."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from arithmoscope.studies.manifolds.catalogue import CATALOGUE
from arithmoscope.studies.manifolds.external_models import external_members
from arithmoscope.studies.networks import Member, Networks
from arithmoscope.studies.settings.manifolds import SHARED_OPTIMISER, ModularSettings
from arithmoscope.studies.settings.sweep import Sweep
from arithmoscope.studies.study import Study
from arithmoscope.studies.sweeps.arm import Arm
from arithmoscope.studies.sweeps.cells import members_of
from arithmoscope.studies.sweeps.modular_cells import describe_recipe

TITLE = "The Manifolds of Modular Addition"
STOPPED = {"main": "stopped", "one_hot": "stopped_one_hot"}  # the populations that have a stopped twin


def study(networks: Networks, user_analyses: Sequence[Path]) -> Study:
    settings = networks.modular
    members = []
    for arm in _arms(settings):
        trained = members_of([arm], networks)
        members += trained
        if not settings.training.early_stop and arm.labels["population"] in STOPPED:
            members += [_stopped(member) for member in trained if member.name not in settings.exclude]
    members += external_members(networks)
    catalogue = replace(CATALOGUE, user_analyses=user_analyses)
    return Study("modular", TITLE, "modular", catalogue, members, settings.analysis, settings.exclude)


def paper_arm(architecture: str, suffix: str, population: str, seeds: int, **changes: Any) -> Arm:
    """Describe seeds of one of the paper's architectures, as the config has it but for `changes`."""
    sweep = Sweep(recipe="modular", seeds=seeds, set={"architecture": architecture, **changes})
    return Arm(f"{architecture}_{suffix}", sweep, {"population": population})


def _arms(settings: ModularSettings) -> Iterator[Arm]:
    seeds = settings.seeds
    deep = _length(settings.deep_max_epochs)
    full = _length(settings.full_length_epochs)
    for name in vars(settings.architectures):
        yield paper_arm(name, "depth1", "main", seeds.depth_1)
        yield paper_arm(name, "depth2", "main", seeds.depth_2, depth=2, **deep)
        yield paper_arm(name, "depth3", "main", seeds.depth_3, depth=3, **deep)
        yield paper_arm(name, "full_length", "full_length", seeds.full_length, early_stop=False, **full)
        if name.startswith("mlp"):
            yield paper_arm(name, "one_hot", "one_hot", seeds.one_hot, one_hot=True)
        else:
            yield paper_arm(name, "one_optimiser", "one_optimiser", seeds.one_optimiser, **SHARED_OPTIMISER)


def _length(epochs: int | None) -> dict[str, Any]:
    return {"max_epochs": epochs} if epochs else {}


def _stopped(member: Member) -> Member:
    """Describe the same run as the stopping rule would have left it."""
    settings = member.trainings[0].settings
    stopping = replace(settings["training"], early_stop=True)
    labels = {
        "network": member.name.replace("/", "_stopped/"),
        "population": STOPPED[member.labels["population"]],
        "recipe": describe_recipe(member.labels["architecture"], settings["model"], stopping),
    }
    return replace(member, labels={**member.labels, **labels}, stopped=True)
