"""From a recipe and a few changes to the whole settings of one network."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from arithmoscope.errors import UserError
from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.modular.settings.recipes import CHUGHTAI_FRACTIONS, RECIPES
from arithmoscope.modular.settings.training import TrainingSettings
from arithmoscope.recordings.limits import limit_exceeded
from arithmoscope.studies.settings.manifolds import ModularSettings
from arithmoscope.studies.specification import ATTENTION_ONLY
from arithmoscope.tasks.splits import steps_per_epoch
from arithmoscope.tasks.task import Task, TaskLike, given_task, table_file
from arithmoscope.validation import checked_section, checked_value, did_you_mean

MODEL, TRAINING = ([field.name for field in fields(kind)] for kind in (ModelSettings, TrainingSettings))
KEYS = ["steps", "architecture", *MODEL, *TRAINING]
CONFIGURED = "modular"  # the recipe that is whatever the config's section of this name says
OTHER_NAMES = {  # in other people's code
    **{"lr": "learning_rate", "wd": "weight_decay", "frac_train": "train_fraction", "p": "modulus"},
    **{"d_model": "embedding_width", "d_mlp": "hidden_width", "n_heads": "heads", "n_layers": "depth"},
}
MOST_STEPS, MOST_EMBEDDING, MOST_CHECKS = 10**8, 4096, 20_000

Architecture = Literal["mlp_add", "mlp_concat", "attention_0", "attention_1"]
Steps = Annotated[int, Field(ge=1, le=MOST_STEPS)]


class NetworkPlan(NamedTuple):
    """One network's settings and task.

    `table` is the task's file, if any. `values` has each change as understood, so that `3e-1` is 0.3.
    """

    model: ModelSettings
    training: TrainingSettings
    task: Task
    table: Path | None
    values: dict[str, Any]


def plan_network(
    recipe: str, changes: Mapping[str, Any], configured: ModularSettings | None = None, limited: bool = True
) -> NetworkPlan:
    """Apply `changes`, which may have any of `KEYS`, to a recipe or to the `configured` networks.

    A task that states its order settles the modulus. An arm of a paper or an experiment is not `limited`: it
    is as large as the config's own networks, whose limits are wider.
    """
    if recipe not in RECIPES and not (configured and recipe == CONFIGURED):
        raise UserError(f"There is no recipe {recipe!r}; {did_you_mean(recipe, RECIPES)}")
    if unknown := [key for key in changes if key not in KEYS]:
        raise UserError(
            f"{unknown[0]}: unknown setting; {did_you_mean(OTHER_NAMES.get(unknown[0], unknown[0]), KEYS)}"
        )
    if {"steps", "max_epochs"} <= {*changes}:
        raise UserError("Give steps or max_epochs, not both.")
    model, training = _starting_point(recipe, changes.get("architecture"), configured)
    model = checked_section(model, {key: changes[key] for key in MODEL if key in changes})
    named = changes.get("task", training.task)
    task = _task(named, model.modulus, "modulus" in changes)
    table = table_file(named) if isinstance(named, str | Path) else None
    model = replace(model, modulus=task.order)
    if limited:
        _check_size(model, task)
    if recipe == "chughtai":
        training = replace(
            training, train_fraction=CHUGHTAI_FRACTIONS.get(task.name, training.train_fraction)
        )
    training_changes = {key: changes[key] for key in TRAINING if key in changes}
    if recipe != CONFIGURED or "task" in changes:
        training_changes["task"] = task.name
    training = checked_section(training, training_changes)
    if "checkpoints" in changes and "keep_weights" not in changes:
        training = replace(training, keep_weights=True)
    per_epoch = steps_per_epoch(task.order, training.train_fraction, training.batch_size)
    steps = changes.get("steps", training.max_epochs * per_epoch)
    steps = checked_value(Steps, steps, "steps") if limited else steps
    training = replace(training, max_epochs=math.ceil(steps / per_epoch))
    if "check_every" not in changes and recipe != CONFIGURED:
        training = replace(training, check_every=_check_every(training))
    if limited and training.max_epochs > MOST_CHECKS * training.check_every:
        raise UserError(f"check_every: {training.check_every} would make over {MOST_CHECKS:,} checks.")
    understood = {**changes, **vars(model), **vars(training), "steps": steps}
    if "task" in changes:
        understood["task"] = _task_label(named, task, table)
    return NetworkPlan(model, training, task, table, {key: understood[key] for key in changes})


def paper_settings(settings: ModularSettings, architecture: str) -> tuple[ModelSettings, TrainingSettings]:
    """Give one of the paper's four architectures at depth 1, as the config has it."""
    chosen = getattr(settings.architectures, architecture)
    kind: dict[str, Any] = {"kind": architecture}
    if architecture.startswith("attention"):
        kind = {"kind": "attention", "attention_rate": chosen.attention_rate}
    optimiser = {"learning_rate": chosen.learning_rate, "l2_penalty": chosen.l2_penalty}
    model = ModelSettings(**vars(settings.model), **kind)
    return model, TrainingSettings(**vars(settings.training), **optimiser)


def refuse_idle_settings(changed: Collection[str], networks: Sequence[Mapping[str, Any]]) -> None:
    """Refuse a setting that reaches no network, as it would seem to have been tried and to have no effect.

    Each of `networks` has its `model` and its `training` settings.
    """
    any_stops = any(network["training"].early_stop for network in networks)
    any_attends = any(network["model"].kind == "attention" for network in networks)
    for key in changed:
        if key.startswith("stop_") and not any_stops:
            raise UserError(f"{key} does nothing unless early_stop is true.")
        if key in ATTENTION_ONLY and not any_attends:
            raise UserError(
                f"{key} does nothing in an MLP. Use the recipe zhong or nanda, or architecture: attention_1."
            )


def _starting_point(
    recipe: str, architecture: Any, configured: ModularSettings | None
) -> tuple[ModelSettings, TrainingSettings]:
    """Give a recipe's settings. A paper's architecture brings its optimiser only to that paper's recipe."""
    name = checked_value(Architecture, architecture or "mlp_add", "architecture")
    if configured and recipe == CONFIGURED:
        return paper_settings(configured, name)
    model, training, _ = RECIPES[recipe]
    if architecture is None:
        return model, training
    kind, optimiser = paper_settings(ModularSettings(), name)
    if recipe == "manifolds":
        training = replace(training, learning_rate=optimiser.learning_rate, l2_penalty=optimiser.l2_penalty)
    return replace(model, kind=kind.kind, attention_rate=kind.attention_rate), training


def _task(named: TaskLike | None, modulus: int, modulus_is_given: bool) -> Task:
    task = given_task(named)
    if not isinstance(task, Task):
        return Task.parse(task or "a+b", modulus)
    if modulus_is_given and modulus != task.order:
        raise UserError(f"modulus is {modulus}, and the task {task.name} has {task.order} elements.")
    return task


def _task_label(named: TaskLike | None, task: Task, table: Path | None) -> str:
    """Label a task by no other setting, such as the modulus, and tell two files of one name apart."""
    if table:
        return str(named)
    return task.name if isinstance(given_task(named), Task) else task.name.rpartition(" mod ")[0]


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
