"""The networks that join the modular study from elsewhere: Zhong et al.'s, and a user's."""

import re
from collections.abc import Iterator
from dataclasses import fields, replace
from pathlib import Path

from arithmoscope.errors import UserError
from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.modular.settings.study import ModularSettings
from arithmoscope.modular.settings.user_models import OutsideModel, OwnArchitecture, ReadingOptions
from arithmoscope.modular.study.trainings import STEPS, Trainings, cost, labels, recipe, size
from arithmoscope.pipeline.catalogue import Member
from arithmoscope.pipeline.job import Cost, Job

PAPERS_CHECKPOINTS = {"p99zdpze5l": "zhong_pizza", "l8k1hzciux": "zhong_clock"}


def guests(trainings: Trainings) -> Iterator[Member]:
    settings = trainings.settings
    _check_names(settings)
    yield from _published(settings.zhong_folder)
    for own in settings.own_architectures:
        yield from _own(own, trainings)
    for model in settings.outside_models:
        yield _outside(model, trainings.rule)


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
        named = labels(f"zhong/{name}", architecture, "published", 0, 0, "Zhong et al.")
        yield Member(named, f"{STEPS}.published", files={"checkpoint": [path, config]})


def _own(own: OwnArchitecture, trainings: Trainings) -> Iterator[Member]:
    source, _, class_name = own.source.rpartition(":")
    file = _existing(source, f"modular.own_architectures, {own.name}")
    if "." in file.stem:
        raise UserError(
            f"modular.own_architectures, {own.name}: Python cannot import a name like {file.name}."
        )
    model = ModelSettings(**vars(trainings.settings.model), depth=own.depth)
    training = trainings.schedule(own)
    if own.depth > 1:
        training = replace(training, max_epochs=trainings.settings.deep_max_epochs)
    shared = {"model": model, "training": training, "class": class_name, "options": own.options}
    group, each = f"own_{own.name}", cost(model, training)
    each = replace(each, minutes=2 * each.minutes)  # it may have none of the fast paths
    for seed in range(own.seeds):
        ((_, job),) = trainings.jobs(group, range(seed, seed + 1), "train_own", shared, each)
        job = replace(job, modules={"architecture": str(file)})
        named = labels(f"{group}/seed_{seed}", own.name, "own", own.depth, seed, recipe(training))
        yield Member(named, f"{STEPS}.own", {"checkpoint": [job]}, {"source": [file]}, size(model))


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
        settings={"reading": {field.name: getattr(model, field.name) for field in fields(ReadingOptions)}},
        files=files,
        cost=Cost(0.1, 800 + 6 * file.stat().st_size // 2**20, 0),
    )
    named = labels(name, model.name, "outside", 0, 0, "trained elsewhere")
    return Member(named, f"{STEPS}.outside", {"admitted": [admit]}, files, max(1, admit.cost.mem_mb / 500))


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
