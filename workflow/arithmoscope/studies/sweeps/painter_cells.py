"""The painters of a cell, with their labels and the cost of training them, jointly or a phase at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from arithmoscope.painting.settings.model import PainterSettings
from arithmoscope.painting.settings.training import RECIPES, Schedule, Stage
from arithmoscope.schema import differences
from arithmoscope.studies.cost import Cost
from arithmoscope.studies.networks import Member, Networks, Training
from arithmoscope.studies.settings.painting import PaintingSettings
from arithmoscope.studies.specification import Design
from arithmoscope.studies.sweeps.arm import Cell, cell_folder
from arithmoscope.studies.sweeps.painter_settings import (
    CONFIGURED,
    PainterPlan,
    configured_painter,
    phases,
    plan_painter,
)

PAPERS_VARIANTS = ("depth", "variant", "pixel_loss", "slot_heads")
CHECKS = ("checks", "validation_triples")  # they watch training, and do not change it


def painter_cell(
    recipe: str, changes: Mapping[str, Any], seeds: range, networks: Networks, folder: str
) -> Cell:
    plan = plan_painter(recipe, changes, networks.painting)
    designs = _designs(plan, networks.painting)
    folders = [cell_folder(folder, plan.values, design) for design in designs]
    recipe_label = _describe_recipe(recipe, plan, networks.painting)
    members = []
    for seed in seeds:
        labels = {
            "network": f"{folders[-1]}/seed_{seed}",
            "architecture": plan.model.variant,
            "population": plan.values.get("training", "phased"),
            "depth": plan.model.depth,
            "seed": seed,
            "recipe": recipe_label,
            "short_embeddings": any(schedule.embedding_norm for schedule in plan.stages.values()),
            "steps": sum(schedule.steps for schedule in plan.stages.values()),
        }
        members.append(Member(labels, _trainings(folders, designs, seed, networks)))
    return Cell({"recipe": recipe, **plan.values}, members, designs[-1])


def _designs(plan: PainterPlan, settings: PaintingSettings) -> list[Design]:
    """List a design for each stage. Phase 1 sees neither trunk nor task, so one encoder has one phase 1."""
    encoder: dict[str, Any] = {
        "encoder_channels": plan.model.encoder_channels,
        "embedding": plan.model.embedding,
    }
    designs: list[Design] = []
    for stage, schedule in plan.stages.items():
        model = replace(configured_painter(settings, joint=False), **encoder) if stage == 1 else plan.model
        start = designs[-1] if designs else None
        designs.append(
            Design("painting", {"model": model, "stage": stage, "schedule": schedule}, start=start)
        )
    return designs


def _trainings(
    folders: Sequence[str], designs: Sequence[Design], seed: int, networks: Networks
) -> list[Training]:
    """Enter a painter's stages. Only the last needs a checkpoint under the painter's own name."""
    trainings: list[Training] = []
    for folder, design in zip(folders, designs, strict=True):
        stage = design.settings["stage"]
        name = f"{folder}/seed_{seed}" if stage == "joint" else f"{folder}/seed_{seed}_phase_{stage}"
        start = trainings[-1] if trainings else None
        training = networks.add(name, design, seed, _cost(**design.settings), start)
        trainings.append(training if design is designs[-1] else training.original)
    return trainings


def _describe_recipe(recipe: str, plan: PainterPlan, settings: PaintingSettings) -> str:
    """Name the recipe. Distorted digits make any `best`, and only the paper's own settings are `paper`."""
    name = settings.recipe if recipe == CONFIGURED else recipe
    if any(schedule.distortion for schedule in plan.stages.values()):
        return "best"
    if name != "paper":
        return name
    papers = {"joint": RECIPES[name].joint, **phases(RECIPES[name])}
    changes = differences(plan.model, PainterSettings(), PAPERS_VARIANTS)
    for stage, schedule in plan.stages.items():
        changes += differences(schedule, papers[stage], CHECKS)
    if settings.data.max_digits:
        changes.append(f"max_digits {settings.data.max_digits}")
    return f"changed: {', '.join(dict.fromkeys(changes))}" if changes else name


def _cost(model: PainterSettings, schedule: Schedule, stage: Stage) -> Cost:
    """Scale measurements at the paper's sizes by the images that a step encodes and paints."""
    pool = 10 * schedule.pool_digits + 4 * schedule.pool_glyphs + schedule.pool_replays
    images = pool if schedule.sampling == "pool" else 3 * schedule.triples
    encoded = images * (model.encoder_channels / 32) ** 2 if stage in ("joint", 1) else 0
    paints = stage in ("joint", 3) and model.variant == "v3"
    painted = min(schedule.painted, schedule.triples) if paints else 0
    milliseconds = 3 + 1.3 * encoded + painted * (model.decoder_channels / 16) ** 2 + 0.015 * schedule.triples
    disk_mb = 4e-6 * model.trunk_width * (147 * model.decoder_channels + 3 * model.trunk_width)
    return Cost(0.3 + schedule.steps * milliseconds / 60_000, 1500 + round(2 * (encoded + painted)), disk_mb)
