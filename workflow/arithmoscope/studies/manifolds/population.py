"""The modular study's networks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from arithmoscope.studies.catalogue import Member
from arithmoscope.studies.manifolds.catalogue import CATALOGUE
from arithmoscope.studies.manifolds.external_models import external_members
from arithmoscope.studies.study import Study
from arithmoscope.studies.sweeps.modular_cells import Trainings, recipe


def study(trainings: Trainings, own_analyses: Sequence[Path]) -> Study:
    settings, members = trainings.settings, [*_ours(trainings), *external_members(trainings)]
    title = "The Manifolds of Modular Addition"
    return Study(
        "modular",
        title,
        "modular",
        replace(CATALOGUE, own=own_analyses),
        members,
        settings.analysis,
        # The first release had these networks at the `paper` scale too, so its configs may name them.
        [name for name in settings.exclude if settings.seeds.full_length or "_full_length/" not in name],
    )


def _ours(trainings: Trainings) -> Iterator[Member]:
    settings, seeds = trainings.settings, trainings.settings.seeds
    for name in vars(settings.architectures):
        model, training = trainings.paper_settings(name)
        deep, unstopped = (
            replace(training, max_epochs=settings.deep_max_epochs),
            replace(
                training, early_stop=False, max_epochs=settings.full_length_epochs or training.max_epochs
            ),
        )
        groups = {
            "depth1": ("main", seeds.depth_1, model, training),
            "depth2": ("main", seeds.depth_2, replace(model, depth=2), deep),
            "depth3": ("main", seeds.depth_3, replace(model, depth=3), deep),
            "full_length": ("full_length", seeds.full_length, model, unstopped),
        }
        if model.kind != "attention":
            groups["one_hot"] = ("one_hot", seeds.one_hot, replace(model, one_hot=True), training)
        for suffix, described in groups.items():
            members = [*trainings.members(f"{name}_{suffix}", name, *described)]
            yield from members
            if not training.early_stop and suffix != "full_length":
                yield from (_stopped(one) for one in members if one.name not in settings.exclude)


def _stopped(member: Member) -> Member:
    """The same run, as the stopping rule would have left it."""
    labels, settings = member.labels, member.trainings[0].settings
    training = replace(settings["training"], early_stop=True)
    own = {
        "network": member.name.replace("/", "_stopped/"),
        "population": "stopped" if labels["population"] == "main" else "stopped_one_hot",
        "recipe": recipe(labels["architecture"], settings["model"], training),
    }
    return replace(member, labels={**labels, **own})
