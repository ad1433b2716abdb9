"""The painting study's networks: the joint painter, the phased one, and the ablations of Table 1."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from arithmoscope.painting.settings.model import PainterSettings
from arithmoscope.painting.settings.training import Recipe
from arithmoscope.studies.catalogue import Member
from arithmoscope.studies.painting.catalogue import CATALOGUE
from arithmoscope.studies.settings.painting import Seeds
from arithmoscope.studies.study import Study
from arithmoscope.studies.sweeps.painter_cells import Stages, Trainings, phases

TABLE_1: dict[str, dict[str, Any]] = {
    "v1": {"variant": "v1"},
    "v2": {"variant": "v2"},
    "v3_mse": {"pixel_loss": "mse", "slot_heads": False},
    "v3": {},
}
SINGLE_FACTOR: dict[str, dict[str, Any]] = {
    "v3_no_slots": {"slot_heads": False},
    "v3_mse_slots": {"pixel_loss": "mse"},
    "v3_one_layer": {"depth": 1},
}


def study(trainings: Trainings) -> Study:
    settings = trainings.settings
    members = [*painters_of(trainings, settings.seeds, settings.training, settings.ablation_steps)]
    title = "Painting Arithmetic"
    return Study("painting", title, "painting", CATALOGUE, members, settings.analysis, settings.exclude)


def painters_of(
    trainings: Trainings, seeds: Seeds, recipe: Recipe, ablation_steps: int | None, other: str = ""
) -> Iterator[Member]:
    """`other` names a recipe that is not the config's own, and ends the names of its painters' folders."""

    def member(group: str, variant: str, seed: int, model: PainterSettings, stages: Stages) -> Member:
        folder = f"{group}_{other}" if other else group
        return trainings.member(folder, group.partition("_")[0], variant, seed, model, stages, other)

    for seed in range(seeds.joint):
        yield member("joint", "v3", seed, trainings.joint, {"joint": recipe.joint})
    for seed in range(seeds.phased):
        yield member("phased", "v3", seed, trainings.phased, phases(recipe))
    # Table 1's v3 is the joint painter itself when their budgets are equal.
    budget = replace(recipe.joint, steps=ablation_steps or recipe.joint.steps)
    for variants, count in ((TABLE_1, seeds.ablations), (SINGLE_FACTOR, seeds.single_factor)):
        for name, change in variants.items():
            model = replace(trainings.joint, **change)
            for seed in range(count):
                yield member(f"ablation_{name}", name, seed, model, {"joint": budget})


def exported_painter(painting: Study) -> Member | None:
    """The first phased painter, which the paper's interventions are on, or else the first joint one."""
    of_each = (
        member
        for population in ("phased", "joint")
        for member in painting.members
        if member.labels["population"] == population
    )
    return next(of_each, None)
