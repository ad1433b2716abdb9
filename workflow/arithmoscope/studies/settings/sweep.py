"""A sweep, as a config describes it (docs/sweeps.md)."""

from dataclasses import dataclass
from typing import Any

from arithmoscope.schema import Section, setting


@dataclass(frozen=True)
class Sweep(Section):
    task: str | None = setting(None, "A formula, a group or a file of answers. Empty means the recipe's own.")
    recipe: str = setting(
        "manifolds",
        "manifolds, zhong, nanda or chughtai; for the painter, pooled, paper or best. `modular` and "
        "`painting` start from those sections of the config.",
    )
    seeds: int = setting(3, "Networks in each cell.", ge=1, le=2000)
    set: dict[str, Any] = setting({}, "Settings that every cell changes.")
    vary: dict[str, Any] = setting({}, "Settings and their lists of values. Each combination is a cell.")
