"""The networks that join the modular study from elsewhere: Zhong et al.'s, and a user's."""

import re
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path

from arithmoscope.adapters.options import ReadingOptions
from arithmoscope.adapters.saved.lens_config import config_files
from arithmoscope.errors import UserError
from arithmoscope.modular.models.file_kinds import zhong_config_path
from arithmoscope.source.user_code import UserCode
from arithmoscope.studies.manifolds.names import NAMES, PUBLISHED
from arithmoscope.studies.networks import Member, Networks
from arithmoscope.studies.settings.manifolds import ModularSettings
from arithmoscope.studies.settings.sweep import Sweep
from arithmoscope.studies.settings.user_models import OutsideModel, OwnArchitecture
from arithmoscope.studies.sweeps.arm import Arm
from arithmoscope.studies.sweeps.cells import members_of
from arithmoscope.studies.sweeps.modular_cells import network_labels

PAPERS_CHECKPOINTS = {"p99zdpze5l": "zhong_pizza", "l8k1hzciux": "zhong_clock"}


def external_members(networks: Networks) -> Iterator[Member]:
    settings = networks.modular
    _check_names(settings)
    yield from _zhong_members(settings.zhong_folder)
    for architecture in settings.own_architectures:
        yield from members_of([_own_arm(architecture, settings)], networks)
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
        labels = network_labels(f"zhong/{name}", architecture, "published", 0, 0, "Zhong et al.")
        yield Member(labels, files=[path, config])


def _own_arm(architecture: OwnArchitecture, settings: ModularSettings) -> Arm:
    UserCode.parse(architecture.source, f"modular.own_architectures, {architecture.name}")
    changes = {key: getattr(architecture, key) for key in ("options", "depth", "learning_rate", "l2_penalty")}
    if architecture.depth > 1 and settings.deep_max_epochs:
        changes["max_epochs"] = settings.deep_max_epochs
    sweep = Sweep(
        recipe="modular", seeds=architecture.seeds, set={"architecture": architecture.source, **changes}
    )
    return Arm(f"own_{architecture.name}", sweep, {"population": "own", "architecture": architecture.name})


def _outside_member(model: OutsideModel) -> Member:
    file = _require_file(model.file, f"modular.outside_models, {model.name}")
    beside = []
    if file.suffix == ".pt":
        beside.append(zhong_config_path(file))
    beside += config_files(file)
    beside += [Path(name).expanduser() for name in (model.logits, model.config, model.task) if name]
    megabytes = 800 + 6 * file.stat().st_size // 2**20
    return Member(
        network_labels(f"outside/{model.name}", model.name, "outside", 0, 0, "trained elsewhere"),
        size=megabytes / 500,
        files=[file, *filter(Path.is_file, beside)],
        reading={field.name: getattr(model, field.name) for field in fields(ReadingOptions)}
        | {"task": model.task},
    )


def _check_names(settings: ModularSettings) -> None:
    def plain(name: str) -> str:
        return re.sub(r"[\W_]", "", name.casefold())

    ours = {*map(plain, [*vars(settings.architectures), *NAMES.values(), *PUBLISHED.values()])}
    users: set[str] = set()
    names = [architecture.name for architecture in settings.own_architectures]
    names += [model.name for model in settings.outside_models]
    for name in names:
        if plain(name) in ours or name.casefold() in users or name.startswith("zhong_"):
            raise UserError(f"modular: the name {name} is taken. Give each model a name of its own.")
        users.add(name.casefold())


def _require_file(name: str, key: str) -> Path:
    if not (path := Path(name).expanduser()).is_file():
        raise UserError(f"{key}: there is no file {name}. Paths start from the folder where you run.")
    return path
