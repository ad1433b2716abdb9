"""What a user brings to the modular study: models trained elsewhere, and architectures of their own."""

import re
from dataclasses import dataclass
from typing import Any

from arithmoscope.adapters.options import ReadingOptions
from arithmoscope.errors import UserError
from arithmoscope.schema import Section, setting


@dataclass(frozen=True)
class OutsideModel(ReadingOptions):
    name: str = setting("", "What the figures call it.")
    file: str = setting("", "Anything that `arithmoscope inspect` reads.")
    task: str | None = setting(
        None, "Its task. Empty means what it was trained on, or what its logits follow."
    )

    def __post_init__(self) -> None:
        _check_name(self.name)
        if not self.file:
            raise UserError(f"{self.name} needs a file.")


@dataclass(frozen=True)
class OwnArchitecture(Section):
    name: str = setting("", "What the figures call it.")
    source: str = setting("", "FILE.py:CLASS, a subclass of arithmoscope.Network. The pipeline imports it.")
    options: dict[str, Any] = setting({}, "Further keyword arguments for the class.")
    seeds: int = setting(1, "Networks to train.", ge=0, le=2000)
    depth: int = setting(1, "Hidden layers.", ge=1, le=3)
    learning_rate: float = setting(5e-4, "Adam's learning rate.", gt=0)
    l2_penalty: float = setting(1e-4, "The λ of the λ‖w‖² that is added to the loss.", ge=0)

    def __post_init__(self) -> None:
        _check_name(self.name)
        if not re.fullmatch(r".+\.py:\w+", self.source):
            raise UserError(
                f"source must be FILE.py:CLASS, such as gated.py:Gated, and it is {self.source!r}."
            )


def _check_name(name: str) -> None:
    if not re.fullmatch(r"[^\W_][\w-]{0,39}", name):
        raise UserError(f"name must be up to 40 letters, digits, - and _, and it is {name!r}.")
