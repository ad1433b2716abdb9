"""The painting study's networks: the joint painter, the phased one, and the ablations of Table 1."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from arithmoscope.painting.study.catalogue import CATALOGUE
from arithmoscope.painting.study.trainings import Trainings, phases
from arithmoscope.studies.catalogue import Member
from arithmoscope.studies.study import Study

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
    settings, members = trainings.settings, [*_members(trainings)]
    title = "Painting Arithmetic"
    return Study("painting", title, "painting", CATALOGUE, members, settings.analysis, settings.exclude)


def _members(trainings: Trainings) -> Iterator[Member]:
    settings, seeds, recipe = trainings.settings, trainings.settings.seeds, trainings.settings.training
    for seed in range(seeds.joint):
        yield trainings.member("joint", "joint", "v3", seed, trainings.joint, {"joint": recipe.joint})
    for seed in range(seeds.phased):
        yield trainings.member("phased", "phased", "v3", seed, trainings.phased, phases(recipe))
    # Table 1's v3 is the joint painter itself when their budgets are equal.
    budget = replace(recipe.joint, steps=settings.ablation_steps or recipe.joint.steps)
    for variants, count in ((TABLE_1, seeds.ablations), (SINGLE_FACTOR, seeds.single_factor)):
        for name, change in variants.items():
            model = replace(trainings.joint, **change)
            for seed in range(count):
                yield trainings.member(f"ablation_{name}", "ablation", name, seed, model, {"joint": budget})


def exported_painter(painting: Study) -> Member | None:
    """The first phased painter, which the paper's interventions are on, or else the first joint one."""
    of_each = (
        member
        for population in ("phased", "joint")
        for member in painting.members
        if member.labels["population"] == population
    )
    return next(of_each, None)
