"""The networks of Painting Arithmetic: the joint painter, the phased one, and the ablations of Table 1."""

from collections.abc import Iterator, Mapping
from typing import Any

from arithmoscope.studies.networks import Member, Networks
from arithmoscope.studies.painting.catalogue import CATALOGUE
from arithmoscope.studies.settings.painting import Seeds
from arithmoscope.studies.settings.sweep import Sweep
from arithmoscope.studies.study import Study
from arithmoscope.studies.sweeps.arm import Arm
from arithmoscope.studies.sweeps.cells import members_of

TITLE = "Painting Arithmetic"
TABLE_1: dict[str, dict[str, Any]] = {
    "v1": {"variant": "v1"},
    "v2": {"variant": "v2"},
    "v3_mse": {"pixel_loss": "mse", "slot_heads": False},
    "v3": {},  # the joint painter itself, when their budgets are equal
}
SINGLE_FACTOR: dict[str, dict[str, Any]] = {
    "v3_no_slots": {"slot_heads": False},
    "v3_mse_slots": {"pixel_loss": "mse"},
    "v3_one_layer": {"depth": 1},
}


def study(networks: Networks) -> Study:
    settings = networks.painting
    joint = Sweep(recipe="painting", set={"training": "joint"})
    phased = Sweep(recipe="painting")
    members = members_of(paper_arms(joint, phased, settings.seeds, settings.ablation_steps), networks)
    return Study("painting", TITLE, "painting", CATALOGUE, members, settings.analysis, settings.exclude)


def paper_arms(
    joint: Sweep, phased: Sweep, seeds: Seeds, ablation_steps: int | None = None, suffix: str = ""
) -> Iterator[Arm]:
    """Describe the paper's painters, from its two main ones. `suffix` ends the names of their folders."""

    def arm(group: str, architecture: str, base: Sweep, count: int, changes: Mapping[str, Any]) -> Arm:
        sweep = Sweep(recipe=base.recipe, seeds=count, set={**base.set, **changes})
        labels = {"population": group.partition("_")[0], "architecture": architecture}
        return Arm(group + suffix, sweep, labels)

    yield arm("joint", "v3", joint, seeds.joint, {})
    yield arm("phased", "v3", phased, seeds.phased, {})
    budget = {"steps": ablation_steps} if ablation_steps else {}
    for variants, count in ((TABLE_1, seeds.ablations), (SINGLE_FACTOR, seeds.single_factor)):
        for name, changes in variants.items():
            yield arm(f"ablation_{name}", name, joint, count, changes | budget)


def exported_painter(painting: Study) -> Member | None:
    """Find the first phased painter, which the paper's interventions are on, or else the first joint one."""
    for population in ("phased", "joint"):
        for member in painting.members:
            if member.labels["population"] == population:
                return member
    return None
