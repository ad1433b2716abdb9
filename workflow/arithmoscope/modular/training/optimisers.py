"""From settings to an Optax transformation: one of ours or a user's, under the schedule."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeAlias

import equinox as eqx
import numpy as np
import optax

from arithmoscope.errors import UserError
from arithmoscope.modular.settings.training import TrainingSettings
from arithmoscope.modular.training import transformations
from arithmoscope.modular.training.schedules import rate_schedule
from arithmoscope.source.user_code import UserCode, check_call

Transformation: TypeAlias = optax.GradientTransformation
MUON_MOMENTUM = 0.95


def adamw(settings: TrainingSettings) -> Transformation:
    direction = transformations.scale_by_fused_adam(settings.beta_1, settings.beta_2, settings.epsilon)
    return _descend(direction, settings)


def sgd(settings: TrainingSettings) -> Transformation:
    return _descend(optax.trace(settings.momentum) if settings.momentum else optax.identity(), settings)


def muon(settings: TrainingSettings) -> Transformation:
    """Muon on every matrix, and AdamW with Nesterov's momentum on the rest."""
    return optax.contrib.muon(
        settings.learning_rate,
        beta=MUON_MOMENTUM if settings.momentum is None else settings.momentum,
        eps=settings.epsilon,
        weight_decay=settings.weight_decay,
        adam_b1=settings.beta_1,
        adam_b2=settings.beta_2,
        adam_weight_decay=settings.weight_decay,
    )


def grokfast(settings: TrainingSettings) -> Transformation:
    amplify = transformations.amplify_slow_gradients(settings.grokfast_alpha, settings.grokfast_lambda)
    return optax.chain(amplify, adamw(settings))


def orthogonal(settings: TrainingSettings) -> Transformation:
    return optax.chain(transformations.orthogonal_to_weights(), adamw(settings))


def _descend(direction: Transformation, settings: TrainingSettings) -> Transformation:
    decay = optax.add_decayed_weights(settings.weight_decay)
    return optax.chain(direction, decay, optax.scale_by_learning_rate(settings.learning_rate))


OURS = {make.__name__: make for make in (adamw, sgd, muon, grokfast, orthogonal)}
ELEMENTWISE = ("adamw", "sgd", "grokfast")  # which treat each weight alone, however the weights are laid out
RATES = ("learning_rate", "weight_decay")


class Optimiser(eqx.Module):
    """An optimiser, as the argument of a compiled function.

    The `rates` of ours are arrays, so that networks which differ only in them share their compiled code.
    """

    settings: TrainingSettings = eqx.field(static=True)
    steps: int = eqx.field(static=True)
    users: Transformation | None = eqx.field(static=True)
    rates: dict[str, np.ndarray]

    def __init__(self, settings: TrainingSettings, steps: int, users: Transformation | None = None) -> None:
        """Prepare for so many steps. `users` takes the place of the optimiser that the settings name."""
        if users is None and settings.optimiser not in OURS:
            users = users_optimiser(UserCode.parse(settings.optimiser, "optimiser").load(), settings, {})
        self.rates = {name: np.asarray(getattr(settings, name), np.float32) for name in RATES}
        self.settings = replace(settings, learning_rate=0.0, weight_decay=0.0)
        self.steps = steps
        self.users = users

    @property
    def is_elementwise(self) -> bool:
        return self.users is None and self.settings.optimiser in ELEMENTWISE

    def transformation(self) -> optax.GradientTransformationExtraArgs:
        """Give the whole of a step. The schedule scales the optimiser's update, weight decay included."""
        rates: dict[str, Any] = self.rates
        settings = replace(self.settings, **rates)
        parts = [self.users or OURS[settings.optimiser](settings)]
        if settings.warmup_steps or settings.schedule != "constant":
            parts.append(optax.scale_by_schedule(rate_schedule(settings, self.steps)))
        if settings.fixed_norm:
            parts.append(transformations.keep_initial_norm())
        return optax.chain(*parts)


class SettingsForUsers(Mapping[str, Any]):
    """The training settings, to be read as `settings.learning_rate` or as `settings["learning_rate"]`."""

    def __init__(self, settings: TrainingSettings) -> None:
        vars(self).update(vars(settings))

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]

    def __iter__(self) -> Iterator[str]:
        return iter(vars(self))

    def __len__(self) -> int:
        return len(vars(self))


def users_optimiser(
    make: Callable[..., Any] | Transformation, settings: TrainingSettings, options: Mapping[str, Any]
) -> Transformation:
    """Call a user's `make(settings, **options)`, or take their transformation as it is."""
    if callable(make):
        check_call(make, "settings", **options)
        make = make(SettingsForUsers(settings), **options)
    if not isinstance(make, optax.GradientTransformation):
        raise UserError(
            f"An optimiser must be an Optax transformation, or a function of the settings that returns one, "
            f"and this gives {type(make).__name__}."
        )
    return make
