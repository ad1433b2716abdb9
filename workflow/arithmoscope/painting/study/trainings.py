"""The jobs that train painters, jointly or a phase at a time."""

from dataclasses import replace

from arithmoscope.painting.data.mnist import mnist_files
from arithmoscope.painting.settings.model import PainterSettings
from arithmoscope.painting.settings.study import PaintingSettings
from arithmoscope.painting.settings.training import Recipe, Schedule, Stage
from arithmoscope.pipeline.catalogue import Member
from arithmoscope.pipeline.job import Cost, Job

STEPS = "arithmoscope.painting.steps"

Stages = dict[Stage, Schedule]


class Trainings:
    """A stage that several painters have in common has one job, named for the first that asked for it."""

    def __init__(self, settings: PaintingSettings, gpu: bool) -> None:
        self.settings, self._gpu = settings, gpu
        self.joint, self.phased = (
            PainterSettings(**vars(settings.model), depth=depth)  # type: ignore[arg-type]
            for depth in (settings.joint_depth, settings.phased_depth)
        )
        self._jobs: dict[object, Job] = {}
        self._images = Job(
            "painting_data",
            ("data/painting.safetensors",),
            f"{STEPS}.data",
            settings={"data": replace(settings.data, mnist_folder=None)},
            files={"mnist": mnist_files(settings.data.mnist_folder or None)},
            cost=Cost(
                0.1 + settings.data.glyphs_per_operator * 5e-5,
                700,
                56 + settings.data.glyphs_per_operator * 0.0063,
            ),
        )

    def member(
        self,
        group: str,
        population: str,
        architecture: str,
        seed: int,
        model: PainterSettings,
        stages: Stages,
        recipe: str = "",
    ) -> Member:
        name = f"{group}/seed_{seed}"
        inputs, start = {"images": [self._images]}, None
        for stage, schedule in stages.items():
            role = "joint" if stage == "joint" else f"phase_{stage}"
            # Phase 1 sees neither the trunk nor the task, so all phased painters can start from the same.
            trained = self.phased if stage == 1 else model
            job = Job(
                "train_painter",
                (f"checkpoints/painting/{name if stage == 'joint' else f'{name}_{role}'}.safetensors",),
                f"{STEPS}.train",
                settings={"seed": seed, "model": trained, "stage": stage, "schedule": schedule},
                inputs={"images": [self._images], "start": [start] if start else []},
                cost=_cost(trained, schedule, stage),
                gpu=self._gpu,
            )
            start = self._jobs.setdefault((job.settings_text, start), job)
            inputs[role] = [start]
        labels = {
            "network": name,
            "architecture": architecture,
            "population": population,
            "depth": model.depth,
            "seed": seed,
            "recipe": _recipe(recipe or self.settings.recipe, stages),
            "short_embeddings": any(schedule.embedding_norm for schedule in stages.values()),
            "steps": sum(schedule.steps for schedule in stages.values()),
        }
        return Member(labels, f"{STEPS}.ours", inputs=inputs)


def phases(recipe: Recipe) -> Stages:
    return {1: recipe.phase1, 2: recipe.phase2, 3: recipe.phase3}


def _recipe(name: str, stages: Stages) -> str:
    """Distorted digits make any recipe `best`, on which no verdict rests."""
    return "best" if any(schedule.distortion for schedule in stages.values()) else name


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
