"""A network's specification: all that decides its weights. Equal specifications are one network."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from arithmoscope.schema import plain_settings
from arithmoscope.store.digests import digest
from arithmoscope.studies.idle import idle_settings
from arithmoscope.tasks.task import Task

USERS = ("options", "optimiser_options", "given")  # the settings that only a user's code reads


@dataclass(frozen=True, eq=False)
class Design:
    """A specification less the seed, which is what the networks of one cell share.

    Attributes:
        family: `modular` or `painting`.
        settings: The sections that training is given.
        answers: For a modular network, the digest of its task's table.
        start: For a painter's later phase, the design of the phase before.
        sources: The files of a user's own `architecture`, `optimiser` or `loop`.
        table: The file that the task is read from. Only its answers count.
    """

    family: str
    settings: Mapping[str, Any]
    answers: str = ""
    start: "Design | None" = None
    sources: Mapping[str, Path] = field(default_factory=dict)
    table: Path | None = None

    @property
    def is_own_loop(self) -> bool:
        return "loop" in self.sources

    @cached_property
    def plain(self) -> dict[str, Any]:
        return plain_settings(self.settings)

    @cached_property
    def settings_digest(self) -> str:
        return settings_digest(self.plain, self.answers)

    @cached_property
    def key(self) -> str:
        """A digest that two designs share exactly if they give the same networks."""
        return digest(
            self.settings_digest, self.start.key if self.start else "", *map(str, self.sources.values())
        )

    @cached_property
    def shape_key(self) -> str:
        """A digest that modular designs share if they differ only in rates, and so in no compiled code."""
        training = {**self.plain["training"], "learning_rate": None, "weight_decay": None}
        return settings_digest({**self.plain, "training": training}, self.answers)


def settings_digest(settings: Mapping[str, Any], answers: str) -> str:
    """Digest plain settings, less the seed and whatever cannot reach the weights."""
    # In our own settings 1 is 1.0. A user's code may tell them apart.
    deciding = json.loads(json.dumps(settings), parse_int=float)
    deciding |= {name: settings[name] for name in USERS if name in settings}
    deciding.pop("seed", None)
    deciding.pop("file", None)  # whose code is part of the fingerprint
    if "training" in deciding:
        passed_over = {"task", *idle_settings(deciding)}  # a task counts by its answers, and not its name
        for section in ("model", "training"):
            deciding[section] = {
                key: value for key, value in deciding[section].items() if key not in passed_over
            }
    return digest(json.dumps(deciding, sort_keys=True), answers)


def answers_digest(task: Task) -> str:
    """Digest a task's answers, however the task was named or saved."""
    return digest(np.ascontiguousarray(np.where(task.defined, task.table, -1), "<i4").tobytes())
