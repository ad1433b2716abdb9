"""Settings so large that they are more likely a slip than a wish."""

from contextlib import suppress
from dataclasses import fields, replace
from functools import reduce
from typing import Any

from arithmoscope.config.settings import Settings
from arithmoscope.config.studies import Studies
from arithmoscope.errors import UserError
from arithmoscope.painting.settings.model import LARGEST
from arithmoscope.studies.cost import Cost, total_cost
from arithmoscope.studies.manifolds import population as manifolds
from arithmoscope.studies.networks import Networks
from arithmoscope.studies.painting import population as painting
from arithmoscope.validation import refusal

MOST_SEEDS = 2000
SEEDS = [
    f"{study}.seeds.{field.name}"
    for study in ("modular", "painting")
    for field in fields(getattr(Settings(), study).seeds)
]
POOLED_SEEDS = [
    f"experiments.pooled_recipe_seeds.{field.name}" for field in fields(Settings().painting.seeds)
]
LIMITS = {
    "modular.model.modulus": 257,
    "modular.model.embedding_width": 4096,
    "modular.model.hidden_width": 8192,
    "modular.analysis.homology.landmarks": 500,
    **{f"painting.model.{name}": limit for name, limit in LARGEST.items()},
} | dict.fromkeys([*SEEDS, *POOLED_SEEDS], MOST_SEEDS)


def checked_studies(settings: Settings) -> Studies:
    """List the run's studies, unless a setting is past its limit."""
    if settings.modular.model.modulus < 3:
        raise refusal(["modular.model.modulus: should be at least 3, since modulo 2 there is no circle."])
    past = [key for key, limit in LIMITS.items() if _value(settings, key) > limit]
    if not past:
        return Studies(settings)
    problems = [f"{key}: {_value(settings, key):,} is past the limit of {LIMITS[key]:,}." for key in past]
    with suppress(OverflowError, UserError):
        if {*past} - {*POOLED_SEEDS}:  # which the default run does not train
            problems.append(f"The run would take {_estimate(settings)}.")
    raise refusal(problems)


def _estimate(settings: Settings) -> Cost:
    """Estimate a run from what a second seed adds, since planning a billion would itself take too long."""
    many = [key for key in SEEDS if _value(settings, key) > MOST_SEEDS]
    few = reduce(lambda so_far, key: _with(so_far, key, 1), many, settings)
    base = _cost(few)
    minutes, disk_mb = base.minutes, base.disk_mb
    for key in many:
        more, rest = _cost(_with(few, key, 2)), _value(settings, key) - 1
        minutes += rest * (more.minutes - base.minutes)
        disk_mb += rest * (more.disk_mb - base.disk_mb)
    return Cost(minutes, base.mem_mb, disk_mb)


def _cost(settings: Settings) -> Cost:
    """Add up the default run's trainings and analyses, which are nearly all of it."""
    networks = Networks(settings.modular, settings.painting)
    papers = [manifolds.study(networks, []), painting.study(networks)]
    costs = [training.cost for study in papers for training in study.trainings if not training.same_as]
    for study in papers:
        costs += [
            study.analysis_cost(name, member) for name in study.analyses for member in study.measured_by(name)
        ]
    return total_cost(costs)


def _value(settings: Settings, key: str) -> Any:
    return reduce(getattr, key.split("."), settings)


def _with(section: Any, key: str, value: int) -> Any:
    name, _, rest = key.partition(".")
    return replace(section, **{name: _with(getattr(section, name), rest, value) if rest else value})
