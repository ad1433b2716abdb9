"""The painting study's networks: the joint painter, the phased one, and the ablations of Table 1."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from arithmoscope.painting.catalogue import CATALOGUE
from arithmoscope.painting.mnist import mnist_files
from arithmoscope.painting.settings.model import PainterSettings
from arithmoscope.painting.settings.study import PaintingSettings
from arithmoscope.painting.settings.training import Schedule, Stage
from arithmoscope.pipeline.catalogue import Member, Study
from arithmoscope.pipeline.job import Cost, Job

STEPS = "arithmoscope.painting.steps"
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


def study(settings: PaintingSettings, gpu: bool) -> Study:
    members = [*_Painters(settings, gpu).members()]
    exports = _exports([member for member in members if member.labels["network"] not in settings.exclude])
    return Study(
        "painting", "Painting Arithmetic", CATALOGUE, members, settings.analysis, settings.exclude, exports
    )


def _exports(members: list[Member]) -> list[Job]:
    """The first phased painter, which the paper's interventions are on, or else the first joint one."""
    return [
        Job(
            "export",
            ("export/export.json", "export/encode.onnx", "export/decode.onnx"),
            f"{STEPS}.export",
            settings={"network": member.labels["network"]},
            inputs={"painter": member.inputs[last], "images": member.inputs["images"]},
            cost=Cost(0.1, 1000),
        )
        for population, last in (("phased", "phase_3"), ("joint", "joint"))
        for member in members
        if member.labels["population"] == population
    ][:1]


class _Painters:
    def __init__(self, settings: PaintingSettings, gpu: bool) -> None:
        self._settings, self._gpu = settings, gpu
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

    def members(self) -> Iterator[Member]:
        settings, seeds, recipe = self._settings, self._settings.seeds, self._settings.training
        sizes = vars(settings.model)
        joint = PainterSettings(**sizes, depth=settings.joint_depth)  # type: ignore[arg-type]
        for seed in range(seeds.joint):
            yield self._member("joint", "v3", seed, joint, {"joint": recipe.joint})
        phased = PainterSettings(**sizes, depth=settings.phased_depth)  # type: ignore[arg-type]
        for seed in range(seeds.phased):
            yield self._member(
                "phased", "v3", seed, phased, {1: recipe.phase1, 2: recipe.phase2, 3: recipe.phase3}
            )
        budget = replace(recipe.joint, steps=settings.ablation_steps or recipe.joint.steps)
        for variants, count in ((TABLE_1, seeds.ablations), (SINGLE_FACTOR, seeds.single_factor)):
            for name, change in variants.items():
                for seed in range(count):
                    yield self._member("ablation", name, seed, replace(joint, **change), {"joint": budget})

    def _member(
        self,
        population: str,
        architecture: str,
        seed: int,
        model: PainterSettings,
        stages: dict[Stage, Schedule],
    ) -> Member:
        group = f"ablation_{architecture}" if population == "ablation" else population
        name = f"{group}/seed_{seed}"
        inputs, start = {"images": [self._images]}, None
        for stage, schedule in stages.items():
            role = "joint" if stage == "joint" else f"phase_{stage}"
            job = Job(
                "train_painter",
                (f"checkpoints/painting/{name if stage == 'joint' else f'{name}_{role}'}.safetensors",),
                f"{STEPS}.train",
                settings={"seed": seed, "model": model, "stage": stage, "schedule": schedule},
                inputs={"images": [self._images], "start": [start] if start else []},
                cost=_cost(model, schedule, stage),
                gpu=self._gpu,
            )
            # Table 1's v3 is the joint painter itself when their budgets are equal.
            start = self._jobs.setdefault((job.settings_text, start), job)
            inputs[role] = [start]
        labels = {
            "network": name,
            "architecture": architecture,
            "population": population,
            "depth": model.depth,
            "seed": seed,
            "recipe": _recipe(self._settings.recipe, stages),
            "short_embeddings": any(schedule.embedding_norm for schedule in stages.values()),
            "steps": sum(schedule.steps for schedule in stages.values()),
        }
        return Member(labels, f"{STEPS}.ours", inputs=inputs)


def _recipe(name: str, stages: dict[Stage, Schedule]) -> str:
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
