"""A sweep, as a config describes it (docs/sweeps.md)."""

from dataclasses import dataclass
from typing import Any

from arithmoscope.schema import Section, setting


@dataclass(frozen=True)
class Sweep(Section):
    task: str | None = setting(None, "A formula, a group or a file of answers. Empty means the recipe's own.")
    recipe: str = setting(
        "manifolds",
        "manifolds, zhong, nanda, chughtai, gromov or power; for the painter, pooled, paper or best. "
        "`modular` and `painting` start from those sections of the config.",
    )
    seeds: int = setting(3, "Networks in each cell.", ge=1, le=2000)
    set: dict[str, Any] = setting({}, "Settings that every cell changes.")
    vary: dict[str, Any] = setting({}, "Settings and their lists of values. Each combination is a cell.")
    cases: dict[str, dict[str, Any] | None] = setting(
        {}, "Named groups of settings that go together. Each is crossed with the combinations of `vary`."
    )
    first_seed: int = setting(0, "The seed that each cell counts from.", ge=0, le=10**9)
    train: str | None = setting(None, "FILE.py:NAME, your own training loop, in place of a recipe.")
    minutes: float = setting(10.0, "What your own loop takes for one network, on one core.", gt=0, le=10**6)
    mem_mb: int = setting(2000, "The memory that your own loop takes.", ge=100, le=10**7)
