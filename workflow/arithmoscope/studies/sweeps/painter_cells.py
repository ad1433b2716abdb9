"""The settings and the cost of training each painter, jointly or a phase at a time."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from arithmoscope.painting.data.mnist import check_validation_digits, mnist_files
from arithmoscope.painting.settings.data import DataSettings
from arithmoscope.painting.settings.model import PainterSettings
from arithmoscope.painting.settings.training import RECIPES, Recipe, Schedule, Stage
from arithmoscope.pipeline.resources import Cost
from arithmoscope.schema import differences
from arithmoscope.studies.catalogue import Member, Training
from arithmoscope.studies.settings.painting import PaintingSettings

Stages = dict[Stage, Schedule]

PAPERS_VARIANTS = ("depth", "variant", "pixel_loss", "slot_heads")
CHECKS = ("checks", "validation_triples")  # they watch training, and do not change it


class Trainings:
    """A stage that several painters have in common is trained once, and named for the first to ask for it."""

    def __init__(self, settings: PaintingSettings) -> None:
        self.settings, self.mnist = settings, mnist_files(settings.data.mnist_folder or None)
        check_validation_digits(settings.data.validation_digits, settings.data.mnist_folder or None)
        depths: Any = settings.joint_depth, settings.phased_depth
        self.joint, self.phased = (PainterSettings(**vars(settings.model), depth=depth) for depth in depths)
        self._by_recipe: dict[object, Training] = {}

    def member(
        self,
        group: str | Callable[[dict[str, Any]], str],
        population: str,
        architecture: str,
        seed: int,
        model: PainterSettings,
        stages: Stages,
        recipe: str = "",
    ) -> Member:
        """If `group` is a function, it names each stage's folder from the settings of the stages so far."""
        trainings: list[Training] = []
        so_far: dict[str, Any] = {}
        # Phase 1 sees neither the trunk nor the task, so all phased painters of one encoder start the same.
        first = replace(self.phased, encoder_channels=model.encoder_channels, embedding=model.embedding)
        for stage, schedule in stages.items():
            trained, start = first if stage == 1 else model, trainings[-1] if trainings else None
            so_far[str(stage)] = {"model": trained, "stage": stage, "schedule": schedule}
            settings = {"seed": seed, **so_far[str(stage)]}
            name = f"{group(so_far) if callable(group) else group}/seed_{seed}"
            called = name if stage == "joint" else f"{name}_phase_{stage}"
            one = Training(called, settings, _cost(trained, schedule, stage), start)
            trainings.append(self._by_recipe.setdefault((*settings.values(), start), one))
        labels = {
            "network": name,
            "architecture": architecture,
            "population": population,
            "depth": model.depth,
            "seed": seed,
            "recipe": self._label(recipe or self.settings.recipe, model, stages),
            "short_embeddings": any(schedule.embedding_norm for schedule in stages.values()),
            "steps": sum(schedule.steps for schedule in stages.values()),
        }
        return Member(labels, trainings)

    def _label(self, name: str, model: PainterSettings, stages: Stages) -> str:
        """Distorted digits make any recipe `best`, on which no verdict rests. Only the paper's is `paper`."""
        if any(schedule.distortion for schedule in stages.values()):
            return "best"
        if name != "paper":
            return name
        usual = {"joint": RECIPES[name].joint, **phases(RECIPES[name])}
        changes = differences(model, PainterSettings(), PAPERS_VARIANTS)
        changes += [
            change for stage, own in stages.items() for change in differences(own, usual[stage], CHECKS)
        ]
        changes += [f"max_digits {count}"] if (count := self.settings.data.max_digits) else []
        return f"changed: {', '.join(dict.fromkeys(changes))}" if changes else name


def phases(recipe: Recipe) -> Stages:
    return {1: recipe.phase1, 2: recipe.phase2, 3: recipe.phase3}


def images_cost(settings: DataSettings) -> Cost:
    glyphs = settings.glyphs_per_operator
    return Cost(0.1 + glyphs * 5e-5, 700, 56 + glyphs * 0.0063)


def _cost(model: PainterSettings, schedule: Schedule, stage: Stage) -> Cost:
    """Scaled from measurements at the paper's sizes, by the images encoded and decoded in a step."""
    pooled = schedule.sampling == "pool"
    pool = 10 * schedule.pool_digits + 4 * schedule.pool_glyphs + schedule.pool_replays
    images = pool if pooled else 3 * schedule.triples
    encoded = images * (model.encoder_channels / 32) ** 2 if stage in ("joint", 1) else 0
    painted = (
        min(schedule.painted, schedule.triples) if stage in ("joint", 3) and model.variant == "v3" else 0
    )
    milliseconds = 3 + 1.3 * encoded + painted * (model.decoder_channels / 16) ** 2 + 0.015 * schedule.triples
    disk_mb = 4e-6 * model.trunk_width * (147 * model.decoder_channels + 3 * model.trunk_width)
    return Cost(0.3 + schedule.steps * milliseconds / 60_000, 1500 + round(2 * (encoded + painted)), disk_mb)
