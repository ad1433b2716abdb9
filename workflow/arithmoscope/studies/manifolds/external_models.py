"""The networks that join the modular study from elsewhere: Zhong et al.'s, and a user's."""

import re
from collections.abc import Iterator
from dataclasses import fields, replace
from pathlib import Path

from arithmoscope.adapters.options import ReadingOptions
from arithmoscope.errors import UserError
from arithmoscope.modular.models.file_kinds import zhong_config_path
from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.pipeline.resources import Cost
from arithmoscope.studies.catalogue import Member, Training
from arithmoscope.studies.manifolds.names import NAMES, PUBLISHED
from arithmoscope.studies.settings.manifolds import ModularSettings
from arithmoscope.studies.settings.user_models import OutsideModel, OwnArchitecture
from arithmoscope.studies.sweeps.modular_cells import Trainings, cost, labels, recipe, size

PAPERS_CHECKPOINTS = {"p99zdpze5l": "zhong_pizza", "l8k1hzciux": "zhong_clock"}


def external_members(trainings: Trainings) -> Iterator[Member]:
    settings = trainings.settings
    _check_names(settings)
    yield from _zhong_members(settings.zhong_folder)
    for own in settings.own_architectures:
        yield from _own_members(own, trainings)
    for model in settings.outside_models:
        yield _outside_member(model)


def _zhong_members(folder: str | None) -> Iterator[Member]:
    if not folder:
        return
    found = sorted(Path(folder).expanduser().glob("model_*.pt"))
    if not found:
        raise UserError(
            f"modular.zhong_folder: there is no model_ID.pt in {folder}. In a clone, it is code/save."
        )
    for path in found:
        run = path.stem.removeprefix("model_")
        config = zhong_config_path(path)
        if not config.is_file():
            raise UserError(f"modular.zhong_folder: {path.name} needs {config.name} beside it in {folder}.")
        name = re.sub(r"[^\w-]", "_", run)
        architecture = PAPERS_CHECKPOINTS.get(run, f"zhong_{name}")
        named = labels(f"zhong/{name}", architecture, "published", 0, 0, "Zhong et al.")
        yield Member(named, files=[path, config])


def _own_members(own: OwnArchitecture, trainings: Trainings) -> Iterator[Member]:
    source, _, class_name = own.source.rpartition(":")
    file = _require_file(source, f"modular.own_architectures, {own.name}")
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
        (one,) = trainings.add(group, range(seed, seed + 1), shared, each, [file])
        named = labels(one.name, own.name, "own", own.depth, seed, recipe(own.name, model, training))
        yield Member(named, [one], [file], size(model))


def _outside_member(model: OutsideModel) -> Member:
    file = _require_file(model.file, f"modular.outside_models, {model.name}")
    beside = [
        zhong_config_path(file) if file.suffix == ".pt" else None,
        model.logits and Path(model.logits).expanduser(),
    ]
    files, name = [file, *(path for path in beside if path and path.is_file())], f"outside/{model.name}"
    reading = {field.name: getattr(model, field.name) for field in fields(ReadingOptions)}
    memory = 800 + 6 * file.stat().st_size // 2**20
    # In the place of its checkpoint is a note that the file was checked, and of how it is read.
    note = Training(name, {"reading": reading}, Cost(0.1, memory, 0), files=files)
    named = labels(name, model.name, "outside", 0, 0, "trained elsewhere")
    return Member(named, [note], files, max(1, memory / 500))


def _check_names(settings: ModularSettings) -> None:
    def plain(name: str) -> str:
        return re.sub(r"[\W_]", "", name.casefold())

    ours = [*vars(settings.architectures), *NAMES.values(), *PUBLISHED.values()]
    taken, mine = {*map(plain, ours)}, set()
    names = [own.name for own in settings.own_architectures] + [
        model.name for model in settings.outside_models
    ]
    for name in names:
        if plain(name) in taken or name.casefold() in mine or name.startswith("zhong_"):
            raise UserError(f"modular: the name {name} is taken. Give each model a name of its own.")
        mine.add(name.casefold())


def _require_file(name: str, key: str) -> Path:
    if not (path := Path(name).expanduser()).is_file():
        raise UserError(f"{key}: there is no file {name}. Paths start from the folder where you run.")
    return path
