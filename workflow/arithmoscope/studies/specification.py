"""A network's specification: all that decides its weights. Equal specifications are one network."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from arithmoscope.schema import plain_settings
from arithmoscope.store.digests import digest
from arithmoscope.tasks.task import Task

ATTENTION_ONLY = ("attention_rate", "heads", "equals_token", "later_layers_scale")


@dataclass(frozen=True, eq=False)
class Design:
    """A specification less the seed, which is what the networks of one cell share.

    Attributes:
        family: `modular` or `painting`.
        settings: The sections that training is given.
        answers: For a modular network, the digest of its task's table.
        start: For a painter's later phase, the design of the phase before.
        source: The file of a user's own architecture.
        table: The file that the task is read from. Only its answers count.
    """

    family: str
    settings: Mapping[str, Any]
    answers: str = ""
    start: "Design | None" = None
    source: Path | None = None
    table: Path | None = None

    @cached_property
    def plain(self) -> dict[str, Any]:
        return plain_settings(self.settings)

    @cached_property
    def settings_digest(self) -> str:
        return settings_digest(self.plain, self.answers)

    @cached_property
    def key(self) -> str:
        """A digest that two designs share exactly if they give the same networks."""
        return digest(self.settings_digest, self.start.key if self.start else "", str(self.source or ""))


def settings_digest(settings: Mapping[str, Any], answers: str) -> str:
    """Digest plain settings, less the seed and whatever cannot reach the weights."""
    deciding = json.loads(json.dumps(settings), parse_int=float)  # so that 1 is 1.0
    deciding.pop("seed", None)
    if answers:
        del deciding["training"]["task"]  # only its name
        is_our_mlp = "class" not in deciding and deciding["model"]["kind"] != "attention"
        if is_our_mlp:
            for name in ATTENTION_ONLY:
                del deciding["model"][name]
    return digest(json.dumps(deciding, sort_keys=True), answers)


def answers_digest(task: Task) -> str:
    """Digest a task's answers, however the task was named or saved."""
    return digest(np.ascontiguousarray(task.table, "<i4").tobytes())
