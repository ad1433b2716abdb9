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
from arithmoscope.studies.sweeps.modular_cells import Trainings
from arithmoscope.tasks.splits import steps_per_epoch
from arithmoscope.tasks.task import Task, TaskLike, given_task, table_file
from arithmoscope.validation import checked_section, checked_value, did_you_mean

MODEL, TRAINING = ([field.name for field in fields(kind)] for kind in (ModelSettings, TrainingSettings))
KEYS = ["steps", "architecture", *MODEL, *TRAINING]
CONFIGURED = "modular"  # the recipe that is whatever the config's section of this name says
ATTENTION_ONLY = ("attention_rate", "heads", "equals_token", "later_layers_scale")
OTHER_NAMES = {  # in other people's code
    **{"lr": "learning_rate", "wd": "weight_decay", "frac_train": "train_fraction", "p": "modulus"},
    **{"d_model": "embedding_width", "d_mlp": "hidden_width", "n_heads": "heads", "n_layers": "depth"},
}
MOST_STEPS, MOST_EMBEDDING, MOST_CHECKS = 10**8, 4096, 20_000

Architecture = Literal["mlp_add", "mlp_concat", "attention_0", "attention_1"]
Steps = Annotated[int, Field(ge=1, le=MOST_STEPS)]


class NetworkPlan(NamedTuple):
    """`table` is the task's file, if any. `values` has each change as understood, so that `3e-1` is 0.3."""

    model: ModelSettings
    training: TrainingSettings
    task: Task
    table: Path | None
    values: dict[str, Any]


def plan_network(
    recipe: str, changes: Mapping[str, Any], run: Trainings | None = None, limited: bool = True
) -> NetworkPlan:
    """`changes` may have any of `KEYS`. A task that states its order settles the modulus.

    An experiment's arm is not `limited`: it is as large as the config's own networks, whose limits are wider.
    """
    if recipe not in RECIPES and not (run and recipe == CONFIGURED):
        raise UserError(f"There is no recipe {recipe!r}; {did_you_mean(recipe, RECIPES)}")
    if unknown := [key for key in changes if key not in KEYS]:
        raise UserError(
            f"{unknown[0]}: unknown setting; {did_you_mean(OTHER_NAMES.get(unknown[0], unknown[0]), KEYS)}"
        )
    if {"steps", "max_epochs"} <= {*changes}:
        raise UserError("Give steps or max_epochs, not both.")
    model, training = _starting_point(recipe, changes.get("architecture"), run)
    model = checked_section(model, {key: changes[key] for key in MODEL if key in changes})
    named = changes.get("task", training.task)
    if named is not None and "operation" in changes:
        raise UserError("operation: give the task instead, such as a-b.")
    task = _task(named, model.modulus, "modulus" in changes)
    table = table_file(named) if isinstance(named, str | Path) else None
    model = replace(model, modulus=task.order)
    if limited:
        _check_size(model, task)
    if recipe == "chughtai":
        training = replace(
            training, train_fraction=CHUGHTAI_FRACTIONS.get(task.name, training.train_fraction)
        )
    own = {key: changes[key] for key in TRAINING if key in changes}
    own |= {} if named is None and recipe == CONFIGURED else {"task": task.name}
    training = checked_section(training, own)
    if "checkpoints" in own and "keep_weights" not in own:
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


def refuse_idle_settings(changed: Collection[str], networks: Sequence[Mapping[str, Any]]) -> None:
    """A setting that reaches no network would seem to have been tried, and to have no effect.

    Each of `networks` has its `model` and its `training` settings.
    """
    if (idle := [key for key in changed if key.startswith("stop_")]) and not any(
        one["training"].early_stop for one in networks
    ):
        raise UserError(f"{idle[0]} does nothing unless early_stop is true.")
    if (idle := [key for key in ATTENTION_ONLY if key in changed]) and all(
        one["model"].kind != "attention" for one in networks
    ):
        raise UserError(
            f"{idle[0]} does nothing in an MLP. Use the recipe zhong or nanda, or architecture: attention_1."
        )


def _starting_point(
    recipe: str, architecture: Any, run: Trainings | None
) -> tuple[ModelSettings, TrainingSettings]:
    """One of the modular paper's architectures brings its own optimiser only to that paper's recipe."""
    if run and recipe == CONFIGURED:
        return run.paper_settings(checked_value(Architecture, architecture or "mlp_add", "architecture"))
    model, training, _ = RECIPES[recipe]
    if architecture is None:
        return model, training
    papers = Trainings(ModularSettings(), False)
    kind, optimiser = papers.paper_settings(checked_value(Architecture, architecture, "architecture"))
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
    """It must depend on no other setting, such as the modulus, and must tell two files of one name apart."""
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
    """Often enough to draw a curve, and seldom enough to cost little."""
    if training.batch_size is None:
        return max(10, training.max_epochs // 400)
    return min(TrainingSettings.check_every, max(1, training.max_epochs // 40))
