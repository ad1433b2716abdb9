"""The jobs that train modular networks, one at a time or in blocks of seeds."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.modular.settings.study import ModularSettings, Optimiser
from arithmoscope.modular.settings.training import TrainingSettings
from arithmoscope.modular.settings.user_models import OwnArchitecture
from arithmoscope.pipeline.catalogue import Member
from arithmoscope.pipeline.finished import FOLDER as FINISHED
from arithmoscope.pipeline.job import Cost, Job

STEPS = "arithmoscope.modular.steps"
GPU_BLOCK = 32


class Trainings:
    """A network that is asked for twice, by a study and by an experiment, has one job."""

    def __init__(self, settings: ModularSettings, gpu: bool) -> None:
        self.settings, self._gpu = settings, gpu
        self._block = settings.block or (GPU_BLOCK if gpu else 1)
        self._jobs: dict[str, Job] = {}
        # Snakemake has the one rule or the other, as both would make the same files.
        self.rule = "collect" if self._block > 1 else "train_modular"

    def papers(self, architecture: str) -> tuple[ModelSettings, TrainingSettings]:
        """One of the paper's four architectures at depth 1, as the config has it."""
        own = getattr(self.settings.architectures, architecture)
        rate = getattr(own, "attention_rate", None)
        kind: Any = {"kind": architecture} if rate is None else {"kind": "attention", "attention_rate": rate}
        return ModelSettings(**vars(self.settings.model), **kind), self.schedule(own)

    def schedule(self, own: Optimiser | OwnArchitecture) -> TrainingSettings:
        return TrainingSettings(
            **vars(self.settings.training), learning_rate=own.learning_rate, l2_penalty=own.l2_penalty
        )

    def members(
        self,
        group: str,
        architecture: str,
        population: str,
        seeds: int,
        model: ModelSettings,
        training: TrainingSettings,
    ) -> Iterator[Member]:
        shared, each = {"model": model, "training": training}, cost(model, training)
        for first in range(0, seeds, self._block):
            for seed, job in self.jobs(
                group, range(first, min(first + self._block, seeds)), "train", shared, each
            ):
                named = labels(
                    f"{group}/seed_{seed}", architecture, population, model.depth, seed, recipe(training)
                )
                yield Member(named, f"{STEPS}.ours", inputs={"checkpoint": [job]}, size=size(model))

    def jobs(
        self, group: str, seeds: range, step: str, shared: Mapping[str, object], each: Cost
    ) -> Iterator[tuple[int, Job]]:
        """Each seed's job. Where there are blocks, these seeds are one."""
        block = None
        if self._block > 1:
            block = Job(
                "train_block",
                (f"{FINISHED}/blocks/{group}/seeds_{seeds[0]}-{seeds[-1]}.json",),
                f"{STEPS}.{step}_block",
                settings=shared,
                cost=Cost(each.minutes * len(seeds), each.mem_mb + round(12 * each.disk_mb * len(seeds)), 0),
                gpu=self._gpu,
            )
        for seed in seeds:
            job = Job(
                self.rule,
                (f"checkpoints/modular/{group}/seed_{seed}.safetensors",),
                f"{STEPS}.{step}",
                settings={"seed": seed, **shared},
                cost=replace(each, minutes=0.01, mem_mb=300) if block else each,
                gpu=self._gpu and not block,
                block=block,
            )
            yield seed, self._jobs.setdefault(job.record, job)


def recipe(training: TrainingSettings) -> str:
    return "paper, stopped on purity" if training.early_stop else "paper, all epochs"


def labels(
    network: str, architecture: str, population: str, depth: int, seed: int, recipe: str
) -> dict[str, str | int]:
    return {
        "network": network,
        "architecture": architecture,
        "population": population,
        "depth": depth,
        "seed": seed,
        "recipe": recipe,
    }


def size(model: ModelSettings) -> float:
    paper = ModelSettings()
    return max(
        1, model.depth * (model.modulus / paper.modulus) ** 2 * model.hidden_width / paper.hidden_width
    )


def cost(model: ModelSettings, training: TrainingSettings) -> Cost:
    """Scaled from measurements at the paper's sizes, by the weights and the pairs."""
    pairs, width = model.modulus**2, model.hidden_width
    weights = width * (2 * model.embedding_width + model.modulus) + (model.depth - 1) * width**2
    epochs = training.max_epochs * (0.6 if training.early_stop else 1)
    return Cost(
        0.1 + epochs * pairs * weights * 1.7e-12,
        800 + pairs * width * model.depth * 40 // 2**20,
        weights * 4e-6 * (1 + training.keep_weights * epochs / training.check_every),
    )
