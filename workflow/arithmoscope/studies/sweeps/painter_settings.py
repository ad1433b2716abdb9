"""From a recipe and a few changes to the whole settings of one painter."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any, Literal, NamedTuple

from arithmoscope.errors import UserError
from arithmoscope.painting.settings.model import LARGEST, PainterSettings
from arithmoscope.painting.settings.training import RECIPES, Recipe, Schedule, Stage
from arithmoscope.studies.settings.painting import PaintingSettings
from arithmoscope.validation import checked_section, checked_value, did_you_mean

MODEL, SCHEDULE = ([field.name for field in fields(kind)] for kind in (PainterSettings, Schedule))
KEYS = ["training", *MODEL, *SCHEDULE]
PHASE_KEYS = [f"phase{phase}.{name}" for phase in (1, 2, 3) for name in SCHEDULE]
CONFIGURED = "painting"  # the recipe that is whatever the config's section of this name says

Stages = dict[Stage, Schedule]


class PainterPlan(NamedTuple):
    """One painter's settings. `values` has each change as understood, so that `3e-1` is 0.3."""

    model: PainterSettings
    stages: Stages
    values: dict[str, Any]


def plan_painter(recipe: str, changes: Mapping[str, Any], configured: PaintingSettings) -> PainterPlan:
    """Apply `changes` to a recipe. A schedule's setting changes every stage, unless as in `phase2.steps`."""
    if unknown := [key for key in changes if key not in (*KEYS, *PHASE_KEYS)]:
        known = PHASE_KEYS if "." in unknown[0] else KEYS
        raise UserError(f"{unknown[0]}: unknown setting of the painter; {did_you_mean(unknown[0], known)}")
    training = checked_value(Literal["phased", "joint"], changes.get("training", "phased"), "training")
    joint = training == "joint"
    if recipe == CONFIGURED:
        model, schedules = configured_painter(configured, joint), configured.training
    else:
        model, schedules = PainterSettings(depth=2 if joint else 1), RECIPES[recipe]
    model = checked_section(model, {key: changes[key] for key in MODEL if key in changes})
    _check(model, joint, changes)
    stages: Stages = {"joint": schedules.joint} if joint else phases(schedules)
    understood = {"training": training, **vars(model)}
    for stage, schedule in stages.items():
        common = checked_section(schedule, {key: changes[key] for key in SCHEDULE if key in changes})
        of_phase = {key: changes[name] for key in SCHEDULE if (name := f"phase{stage}.{key}") in changes}
        stages[stage] = checked_section(common, of_phase)
        understood |= vars(common) | {f"phase{stage}.{key}": getattr(stages[stage], key) for key in of_phase}
    return PainterPlan(model, stages, {key: understood[key] for key in changes})


def configured_painter(settings: PaintingSettings, joint: bool) -> PainterSettings:
    depth: Any = settings.joint_depth if joint else settings.phased_depth
    return PainterSettings(**vars(settings.model), depth=depth)


def phases(recipe: Recipe) -> Stages:
    return {1: recipe.phase1, 2: recipe.phase2, 3: recipe.phase3}


def _check(model: PainterSettings, joint: bool, changes: Mapping[str, Any]) -> None:
    if joint and (phased := [key for key in changes if key in PHASE_KEYS]):
        raise UserError(f"{phased[0]}: a joint painter has no phases.")
    if not joint and (model.variant != "v3" or not model.slot_heads):
        raise UserError("Training in phases needs the v3 variant with its slot heads. Set training: joint.")
    for key, limit in LARGEST.items():
        if key in changes and getattr(model, key) > limit:
            raise UserError(f"{key}: {getattr(model, key):,} is past the limit of {limit:,}.")
