"""The settings and the cost of training each modular network, alone or in a block of seeds."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.modular.settings.training import TrainingSettings
from arithmoscope.pipeline.resources import Cost
from arithmoscope.schema import differences
from arithmoscope.studies.catalogue import Member, Training
from arithmoscope.studies.settings.manifolds import Architectures, ModularSettings, Optimiser
from arithmoscope.studies.settings.user_models import OwnArchitecture
from arithmoscope.tasks.splits import steps_per_epoch

GPU_BLOCK = 64
UNSTATED = (
    *("depth", "later_layers_scale", "max_epochs", "keep_weights"),
    *("early_stop", "check_every", "stop_accuracy", "stop_purity", "stop_checks"),
)


class Trainings:
    """A network that two studies ask for is trained once."""

    def __init__(self, settings: ModularSettings, gpu: bool) -> None:
        self.settings = settings
        self.block_size = settings.block or (GPU_BLOCK if gpu else 1)
        self._by_name: dict[str, Training] = {}

    def paper_settings(self, architecture: str) -> tuple[ModelSettings, TrainingSettings]:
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
        table: Path | None = None,
    ) -> Iterator[Member]:
        shared, each = {"model": model, "training": training}, cost(model, training)
        how = recipe(architecture, model, training)
        for first in range(0, seeds, self.block_size):
            block = range(first, min(first + self.block_size, seeds))
            for seed, one in zip(block, self.add(group, block, shared, each, table=table), strict=True):
                named = labels(one.name, architecture, population, model.depth, seed, how)
                yield Member(named, [one], size=size(model))

    def add(
        self,
        group: str,
        seeds: range,
        shared: Mapping[str, Any],
        each: Cost,
        files: Sequence[Path] = (),
        table: Path | None = None,
    ) -> Iterator[Training]:
        """Enter each seed's training. Where there are blocks, these seeds are one."""
        # This refuses a train_fraction that leaves either side without a pair.
        steps_per_epoch(shared["model"].modulus, shared["training"].train_fraction, None)
        for seed in seeds:
            name = f"{group}/seed_{seed}"
            yield self._by_name.setdefault(
                name, Training(name, {"seed": seed, **shared}, each, files=files, table=table, block=seeds)
            )


def block_cost(each: Cost, seeds: int) -> Cost:
    return Cost(each.minutes * seeds, each.mem_mb + round(12 * each.disk_mb * seeds), each.disk_mb * seeds)


def recipe(architecture: str, model: ModelSettings, training: TrainingSettings) -> str:
    """How a network was trained: `paper` or whatever differs from the paper's, and then for how long.

    The paper gives neither a length nor an initialisation, but it has no stopping rule.
    """
    changes = ["own architecture"]
    if architecture in vars(Architectures()):
        usual_model, usual_training = Trainings(ModularSettings(), False).paper_settings(architecture)
        changes = [
            *differences(model, usual_model, UNSTATED),
            *differences(training, usual_training, UNSTATED),
        ]
    if training.early_stop:
        return ", ".join([*changes, "stopped on purity"])
    return ", ".join([*(changes or ["paper"]), f"{training.max_epochs:,} epochs"])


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
    minutes = epochs * pairs * weights * 1.7e-12
    if (
        training.batch_size is None
    ):  # the first layer's work is then by token, unless attention comes before it
        by_pair = model.embedding_width * (width + model.modulus) * (model.kind == "attention")
        by_pair += width * model.modulus + (model.depth - 1) * width**2
        minutes = epochs * (training.train_fraction * pairs * by_pair * 1.1e-12 + weights * 5e-11)
    kept = min(training.checkpoints or epochs, epochs / training.check_every) * training.keep_weights
    copies = 2 - training.early_stop + kept
    return Cost(
        0.1 + minutes,
        800 + pairs * width * model.depth * 40 // 2**20 + round(weights * 12e-6 * kept),
        weights * 4e-6 * copies,
    )
