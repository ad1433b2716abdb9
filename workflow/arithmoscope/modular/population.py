"""The modular study's networks: those to train, those published by Zhong et al., and a user's."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import fields, replace
from pathlib import Path

from arithmoscope.errors import UserError
from arithmoscope.modular.catalogue import CATALOGUE
from arithmoscope.modular.settings.guests import OutsideModel, OwnArchitecture, Reading
from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.modular.settings.study import ModularSettings, Optimiser
from arithmoscope.modular.settings.training import TrainingSettings
from arithmoscope.pipeline.catalogue import Member, Study
from arithmoscope.pipeline.finished import FOLDER as FINISHED
from arithmoscope.pipeline.job import Cost, Job

STEPS = "arithmoscope.modular.steps"
GPU_BLOCK = 32
PAPERS_CHECKPOINTS = {"p99zdpze5l": "zhong_pizza", "l8k1hzciux": "zhong_clock"}


def study(settings: ModularSettings, gpu: bool) -> Study:
    size = settings.block or (GPU_BLOCK if gpu else 1)
    _check_names(settings)
    members = [*_trained(settings, size, gpu), *_published(settings.zhong_folder)]
    members += [member for own in settings.own_architectures for member in _own(own, settings, size, gpu)]
    # Snakemake has the rule `collect` in place of `train_modular` wherever there are blocks.
    blocks = any(job.block for member in members for job in member.inputs.get("checkpoint", ()))
    members += [
        _outside(model, "collect" if blocks else "train_modular") for model in settings.outside_models
    ]
    return Study(
        "modular",
        "The Manifolds of Modular Addition",
        CATALOGUE,
        members,
        settings.analysis,
        settings.exclude,
    )


def _trained(settings: ModularSettings, size: int, gpu: bool) -> Iterator[Member]:
    for group, architecture, population, seeds, model, training in _groups(settings):
        shared, cost = {"model": model, "training": training}, _cost(model, training)
        for first in range(0, seeds, size):
            together = range(first, min(first + size, seeds))
            block = _block(group, together, "train_block", shared, cost, gpu) if size > 1 else None
            for seed in together:
                name = f"{group}/seed_{seed}"
                job = _training(name, "train", {"seed": seed, **shared}, cost, gpu, block)
                labels = _labels(name, architecture, population, model.depth, seed, _recipe(training))
                yield Member(labels, f"{STEPS}.ours", inputs={"checkpoint": [job]}, size=_size(model))


def _own(own: OwnArchitecture, settings: ModularSettings, size: int, gpu: bool) -> Iterator[Member]:
    source, _, class_name = own.source.rpartition(":")
    file = _existing(source, f"modular.own_architectures, {own.name}")
    if "." in file.stem:
        raise UserError(
            f"modular.own_architectures, {own.name}: Python cannot import a name like {file.name}."
        )
    model = ModelSettings(**vars(settings.model), depth=own.depth)
    training = _schedule(settings, own)
    if own.depth > 1:
        training = replace(training, max_epochs=settings.deep_max_epochs)
    shared = {"model": model, "training": training, "class": class_name, "options": own.options}
    group, cost = f"own_{own.name}", _cost(model, training)
    cost = replace(cost, minutes=2 * cost.minutes)  # it may have none of the fast paths
    for seed in range(own.seeds):
        name = f"{group}/seed_{seed}"
        block = (
            _block(group, range(seed, seed + 1), "train_own_block", shared, cost, gpu) if size > 1 else None
        )
        job = _training(name, "train_own", {"seed": seed, **shared}, cost, gpu, block)
        job = replace(job, modules={"architecture": str(file)})
        labels = _labels(name, own.name, "own", own.depth, seed, _recipe(training))
        yield Member(labels, f"{STEPS}.own", {"checkpoint": [job]}, {"source": [file]}, _size(model))


def _outside(model: OutsideModel, rule: str) -> Member:
    file = _existing(model.file, f"modular.outside_models, {model.name}")
    beside = [
        _config_of(file) if file.suffix == ".pt" else None,
        model.logits and Path(model.logits).expanduser(),
    ]
    files = {"file": [file, *(path for path in beside if path and path.is_file())]}
    name = f"outside/{model.name}"
    admit = Job(
        rule,
        (f"checkpoints/modular/{name}.safetensors",),
        f"{STEPS}.admit",
        settings={"reading": {field.name: getattr(model, field.name) for field in fields(Reading)}},
        files=files,
        cost=Cost(0.1, 800 + 6 * file.stat().st_size // 2**20, 0),
    )
    labels = _labels(name, model.name, "outside", 0, 0, "trained elsewhere")
    return Member(labels, f"{STEPS}.outside", {"admitted": [admit]}, files, max(1, admit.cost.mem_mb / 500))


def _check_names(settings: ModularSettings) -> None:
    taken = {*vars(settings.architectures)}
    names = [own.name for own in settings.own_architectures] + [
        model.name for model in settings.outside_models
    ]
    for name in names:
        if name.casefold() in taken or name.startswith("zhong_"):
            raise UserError(f"modular: the name {name} is taken. Give each model a name of its own.")
        taken.add(name.casefold())


def _existing(name: str, key: str) -> Path:
    if not (path := Path(name).expanduser()).is_file():
        raise UserError(f"{key}: there is no file {name}. Paths start from the folder where you run.")
    return path


def _config_of(checkpoint: Path) -> Path:
    return checkpoint.with_name(f"config_{checkpoint.stem.removeprefix('model_')}.json")


def _schedule(settings: ModularSettings, own: Optimiser | OwnArchitecture) -> TrainingSettings:
    return TrainingSettings(
        **vars(settings.training), learning_rate=own.learning_rate, l2_penalty=own.l2_penalty
    )


def _recipe(training: TrainingSettings) -> str:
    return "paper, stopped on purity" if training.early_stop else "paper, all epochs"


def _training(
    name: str, step: str, given: Mapping[str, object], cost: Cost, gpu: bool, block: Job | None
) -> Job:
    return Job(
        "collect" if block else "train_modular",
        (f"checkpoints/modular/{name}.safetensors",),
        f"{STEPS}.{step}",
        settings=given,
        cost=replace(cost, minutes=0.01, mem_mb=300) if block else cost,
        gpu=gpu and not block,
        block=block,
    )


def _block(group: str, seeds: range, step: str, shared: Mapping[str, object], each: Cost, gpu: bool) -> Job:
    return Job(
        "train_block",
        (f"{FINISHED}/blocks/{group}/seeds_{seeds[0]}-{seeds[-1]}.json",),
        f"{STEPS}.{step}",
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
        training = _schedule(settings, own)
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
        config = _config_of(path)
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
    epochs = training.max_epochs * (0.6 if training.early_stop else 1)
    return Cost(
        0.1 + epochs * pairs * weights * 1.7e-12,
        800 + pairs * width * model.depth * 40 // 2**20,
        weights * 4e-6,
    )
