"""The modular study's networks: those to train, and those published by Zhong et al."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from arithmoscope.errors import UserError
from arithmoscope.modular.catalogue import CATALOGUE
from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.modular.settings.study import ModularSettings
from arithmoscope.modular.settings.training import TrainingSettings
from arithmoscope.pipeline.catalogue import Member, Study
from arithmoscope.pipeline.finished import FOLDER as FINISHED
from arithmoscope.pipeline.job import Cost, Job

STEPS = "arithmoscope.modular.steps"
GPU_BLOCK = 32
PAPERS_CHECKPOINTS = {"p99zdpze5l": "zhong_pizza", "l8k1hzciux": "zhong_clock"}


def study(settings: ModularSettings, gpu: bool) -> Study:
    members = [*_trained(settings, gpu), *_published(settings.zhong_folder)]
    return Study(
        "modular",
        "The Manifolds of Modular Addition",
        CATALOGUE,
        members,
        settings.analysis,
        settings.exclude,
    )


def _trained(settings: ModularSettings, gpu: bool) -> Iterator[Member]:
    size = settings.block or (GPU_BLOCK if gpu else 1)
    for group, architecture, population, seeds, model, training in _groups(settings):
        recipe = "paper, stopped on purity" if training.early_stop else "paper, all epochs"
        shared, cost = {"model": model, "training": training}, _cost(model, training)
        for first in range(0, seeds, size):
            together = range(first, min(first + size, seeds))
            block = _block(group, together, shared, cost, gpu) if size > 1 else None
            for seed in together:
                name = f"{group}/seed_{seed}"
                job = Job(
                    "collect" if block else "train_modular",
                    (f"checkpoints/modular/{name}.safetensors",),
                    f"{STEPS}.train",
                    settings={"seed": seed, **shared},
                    cost=replace(cost, minutes=0.01, mem_mb=300) if block else cost,
                    gpu=gpu and not block,
                    block=block,
                )
                labels = _labels(name, architecture, population, model.depth, seed, recipe)
                yield Member(labels, f"{STEPS}.ours", inputs={"checkpoint": [job]}, size=_size(model))


def _block(group: str, seeds: range, shared: dict[str, object], each: Cost, gpu: bool) -> Job:
    return Job(
        "train_block",
        (f"{FINISHED}/blocks/{group}/seeds_{seeds[0]}-{seeds[-1]}.json",),
        f"{STEPS}.train_block",
        settings=shared,
        cost=Cost(each.minutes * len(seeds), each.mem_mb + round(12 * each.disk_mb * len(seeds)), 0),
        gpu=gpu,
    )


def _groups(
    settings: ModularSettings,
) -> Iterator[tuple[str, str, str, int, ModelSettings, TrainingSettings]]:
    seeds = settings.seeds
    for name, own in vars(settings.architectures).items():
        rate = getattr(own, "attention_rate", None)
        kind = {"kind": name} if rate is None else {"kind": "attention", "attention_rate": rate}
        model = ModelSettings(**vars(settings.model), **kind)
        rates = {"learning_rate": own.learning_rate, "l2_penalty": own.l2_penalty}
        training = TrainingSettings(**vars(settings.training), **rates)
        deep = replace(training, max_epochs=settings.deep_max_epochs)
        yield f"{name}_depth1", name, "main", seeds.depth_1, model, training
        yield f"{name}_depth2", name, "main", seeds.depth_2, replace(model, depth=2), deep
        yield f"{name}_depth3", name, "main", seeds.depth_3, replace(model, depth=3), deep
        unstopped = replace(training, early_stop=False)
        yield f"{name}_full_length", name, "full_length", seeds.full_length, model, unstopped
        if rate is None:
            yield f"{name}_one_hot", name, "one_hot", seeds.one_hot, replace(model, one_hot=True), training


def _published(folder: str | None) -> Iterator[Member]:
    if not folder:
        return
    found = sorted(Path(folder).expanduser().glob("model_*.pt"))
    if not found:
        raise UserError(
            f"modular.zhong_folder: there is no model_ID.pt in {folder}. In a clone, it is code/save."
        )
    for path in found:
        run = path.stem.removeprefix("model_")
        config = path.with_name(f"config_{run}.json")
        if not config.is_file():
            raise UserError(f"modular.zhong_folder: {path.name} needs {config.name} beside it in {folder}.")
        name = re.sub(r"[^\w-]", "_", run)
        architecture = PAPERS_CHECKPOINTS.get(run, f"zhong_{name}")
        labels = _labels(f"zhong/{name}", architecture, "published", 0, 0, "Zhong et al.")
        yield Member(labels, f"{STEPS}.published", files={"checkpoint": [path, config]})


def _labels(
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


def _size(model: ModelSettings) -> float:
    paper = ModelSettings()
    return max(
        1, model.depth * (model.modulus / paper.modulus) ** 2 * model.hidden_width / paper.hidden_width
    )


def _cost(model: ModelSettings, training: TrainingSettings) -> Cost:
    """Scaled from measurements at the paper's sizes, by the weights and the pairs."""
    pairs, width = model.modulus**2, model.hidden_width
    weights = width * (2 * model.embedding_width + model.modulus) + (model.depth - 1) * width**2
    epochs = training.max_epochs * (0.4 if training.early_stop else 1)
    return Cost(
        0.1 + epochs * pairs * weights * 2.2e-12,
        800 + pairs * width * model.depth * 40 // 2**20,
        weights * 4e-6,
    )
