"""From a recipe and a few changes to the whole settings of one network."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from arithmoscope.errors import UserError
from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.modular.settings.recipes import CHUGHTAI_FRACTIONS, POWER_STEPS, RECIPES
from arithmoscope.modular.settings.training import OPTIMISERS, TrainingSettings
from arithmoscope.recordings.limits import limit_exceeded
from arithmoscope.source.user_code import UserCode
from arithmoscope.studies.idle import idle_settings
from arithmoscope.studies.settings.manifolds import Architectures, ModularSettings
from arithmoscope.studies.specification import Design, answers_digest
from arithmoscope.studies.sweeps.cell_task import CellTask, cell_task
from arithmoscope.studies.sweeps.own_parts import OPTIONS, OwnPart, own_part
from arithmoscope.tasks.splits import steps_per_epoch
from arithmoscope.tasks.task import Task
from arithmoscope.validation import checked_section, checked_value, did_you_mean

MODEL, TRAINING = ([field.name for field in fields(kind)] for kind in (ModelSettings, TrainingSettings))
KEYS = ["steps", "architecture", *OPTIONS.values(), *MODEL, *TRAINING]
ARCHITECTURES = tuple(vars(Architectures()))
CONFIGURED = "modular"  # the recipe that is whatever the config's section of this name says
OTHER_NAMES = {  # in other people's code
    **{"lr": "learning_rate", "wd": "weight_decay", "frac_train": "train_fraction", "p": "modulus"},
    **{"d_model": "embedding_width", "d_mlp": "hidden_width", "n_heads": "heads", "n_layers": "depth"},
    **{"act_fn": "activation", "eps": "epsilon", "scheduler": "schedule", "init": "initialisation"},
}
MOST_STEPS, MOST_EMBEDDING, MOST_CHECKS = 10**8, 4096, 20_000

Steps = Annotated[int, Field(ge=1, le=MOST_STEPS)]


class NetworkPlan(NamedTuple):
    """One network's settings and task, and any parts of it that are the user's own.

    `table` is the task's file, if any. `values` has each change as understood, so that `3e-1` is 0.3.
    """

    model: ModelSettings
    training: TrainingSettings
    task: Task
    table: Path | None
    values: dict[str, Any]
    architecture: OwnPart | None = None
    optimiser: OwnPart | None = None

    @property
    def design(self) -> Design:
        settings: dict[str, Any] = {"model": self.model, "training": self.training}
        sources = {}
        if self.architecture:
            settings |= {"class": self.architecture.name, "options": self.architecture.options}
            if isinstance(self.architecture.code, UserCode):
                sources["architecture"] = self.architecture.code.file
                settings["file"] = self.architecture.code.file.name
        if self.optimiser:
            settings["optimiser_options"] = self.optimiser.options
            if isinstance(self.optimiser.code, UserCode):
                sources["optimiser"] = self.optimiser.code.file
        return Design("modular", settings, answers_digest(self.task), sources=sources, table=self.table)


def plan_network(
    recipe: str, changes: Mapping[str, Any], configured: ModularSettings | None = None, limited: bool = True
) -> NetworkPlan:
    """Apply `changes`, which may have any of `KEYS`, to a recipe or to the `configured` networks.

    A task that states its order settles the modulus. An arm of a paper or an experiment is not `limited`: it
    is as large as the config's own networks, whose limits are wider.
    """
    if recipe not in RECIPES and not (configured and recipe == CONFIGURED):
        raise UserError(f"There is no recipe {recipe!r}; {did_you_mean(recipe, RECIPES)}")
    _check_keys(changes)
    architecture = own_part("architecture", changes, ARCHITECTURES)
    optimiser = own_part("optimiser", changes, OPTIMISERS)
    model, training = _starting_point(
        recipe, None if architecture else changes.get("architecture"), configured
    )
    model = checked_section(model, {key: changes[key] for key in MODEL if key in changes})
    named = cell_task(changes.get("task", training.task), model.modulus, "modulus" in changes)
    model = replace(model, modulus=named.task.order)
    if limited:
        _check_size(model, named.task)
    asked = {**changes, "optimiser": str(optimiser)} if optimiser else changes
    training = _with_changes(recipe, training, asked, named)
    training, steps = _with_length(recipe, training, changes, named.task, limited)
    understood = {**changes, **vars(model), **vars(training), "steps": steps, "task": named.label}
    if architecture:
        understood["architecture"] = str(architecture)
    values = {key: understood[key] for key in changes}
    return NetworkPlan(model, training, named.task, named.table, values, architecture, optimiser)


def paper_settings(settings: ModularSettings, architecture: str) -> tuple[ModelSettings, TrainingSettings]:
    """Give one of the paper's four architectures at depth 1, as the config has it."""
    chosen = vars(getattr(settings.architectures, architecture)).copy()
    kind: dict[str, Any] = {"kind": architecture}
    if architecture.startswith("attention"):
        kind = {"kind": "attention", "attention_rate": chosen.pop("attention_rate")}
    for_all = {key: value for key, value in vars(settings.training).items() if value or key not in chosen}
    return ModelSettings(**vars(settings.model), **kind), TrainingSettings(**chosen | for_all)


def refuse_idle_settings(changed: Collection[str], designs: Sequence[Design]) -> None:
    """Refuse a setting that reaches no network, as it would seem to have been tried and to have no effect."""
    any_stops = any(design.settings["training"].early_stop for design in designs)
    idle = [idle_settings(design.settings) for design in designs]
    for key in changed:
        if key.startswith("stop_") and not any_stops:
            raise UserError(f"{key} does nothing unless early_stop is true.")
        if all(key in names for names in idle):
            raise UserError(f"{key} does nothing {idle[0][key]}.")
        for part, options in OPTIONS.items():
            if key.partition(".")[0] == options and not any(options in design.settings for design in designs):
                raise UserError(f"{key} does nothing unless the {part} is your own, as FILE.py:NAME.")


def _check_keys(changes: Collection[str]) -> None:
    for key in changes:
        if key not in KEYS and key.partition(".")[0] not in OPTIONS.values():
            raise UserError(f"{key}: unknown setting; {did_you_mean(OTHER_NAMES.get(key, key), KEYS)}")
    if {"steps", "max_epochs"} <= {*changes}:
        raise UserError("Give steps or max_epochs, not both.")


def _starting_point(
    recipe: str, architecture: str | None, configured: ModularSettings | None
) -> tuple[ModelSettings, TrainingSettings]:
    """Give a recipe's settings. A paper's architecture brings its training only to that paper's recipe."""
    if configured and recipe == CONFIGURED:
        return paper_settings(configured, architecture or "mlp_add")
    model, training, _ = RECIPES[recipe]
    if architecture is None:
        return model, training
    papers_model, papers_training = paper_settings(ModularSettings(), architecture)
    if recipe == "manifolds":
        training = replace(papers_training, early_stop=False)
    return replace(model, kind=papers_model.kind, attention_rate=papers_model.attention_rate), training


def _with_changes(
    recipe: str, training: TrainingSettings, changes: Mapping[str, Any], named: CellTask
) -> TrainingSettings:
    if recipe == "chughtai":
        fraction = CHUGHTAI_FRACTIONS.get(named.task.name, training.train_fraction)
        training = replace(training, train_fraction=fraction)
    training_changes = {key: changes[key] for key in TRAINING if key in changes}
    if recipe != CONFIGURED or "task" in changes:
        training_changes["task"] = named.task.name
    if "checkpoints" in changes and "keep_weights" not in changes:
        training_changes["keep_weights"] = True
    training = checked_section(training, training_changes)
    if recipe == "power" and "batch_size" not in changes:  # at most half of the training pairs
        half = math.ceil(training.train_fraction * named.task.pairs) // 2
        training = replace(training, batch_size=max(1, min(training.batch_size or half, half)))
    return training


def _with_length(
    recipe: str, training: TrainingSettings, changes: Mapping[str, Any], task: Task, limited: bool
) -> tuple[TrainingSettings, int]:
    """Settle the epochs and the checks, and give the steps that were asked for."""
    per_epoch = steps_per_epoch(task.pairs, training.train_fraction, training.batch_size)
    by_steps = recipe == "power" and "max_epochs" not in changes
    steps = changes.get("steps", POWER_STEPS if by_steps else training.max_epochs * per_epoch)
    steps = checked_value(Steps, steps, "steps") if limited else steps
    training = replace(training, max_epochs=math.ceil(steps / per_epoch))
    if "check_every" not in changes and recipe != CONFIGURED:
        training = replace(training, check_every=_check_every(training))
    if limited and training.max_epochs > MOST_CHECKS * training.check_every:
        raise UserError(f"check_every: {training.check_every} would make over {MOST_CHECKS:,} checks.")
    return training, steps


def _check_size(model: ModelSettings, task: Task) -> None:
    if why := limit_exceeded(task.order, [model.hidden_width] * model.depth):
        raise UserError(f"A network for {task.name} {why}")
    if model.embedding_width > MOST_EMBEDDING:
        raise UserError(
            f"embedding_width: {model.embedding_width:,} is past the limit of {MOST_EMBEDDING:,}."
        )


def _check_every(training: TrainingSettings) -> int:
    """Choose checks that are frequent enough to draw a curve, and rare enough to cost little."""
    if training.batch_size is None:
        return max(10, training.max_epochs // 400)
    return min(TrainingSettings.check_every, max(1, training.max_epochs // 40))
