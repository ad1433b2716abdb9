"""The arms of the experiments that need many seeds, and so train small networks by Zhong et al.'s optimiser.

Sizes, rates and lengths were chosen on seed 100, by test accuracy alone.
"""

from collections.abc import Iterator
from typing import Any

from arithmoscope.studies.manifolds.names import NAMES
from arithmoscope.studies.settings.experiments import BeyondAdditionSettings, ClockSettings, WarningSettings
from arithmoscope.studies.settings.sweep import Sweep

Arm = tuple[str, str, Sweep]  # the names of each cell's arm and of its folder, and the sweep

WIDTH = 48
SMALL = {"embedding_width": WIDTH, "hidden_width": 128, "learning_rate": 3e-3}
TASKS = {
    "addition": "a+b mod 23",
    "multiplication": "a*b mod 23",
    "subtraction": "a-b mod 23",
    "dihedral": "D11",
}
SUMS = ("mlp_add", "attention_0")  # with one table, a sum cannot tell a from b
GROKKERS: dict[str, dict[str, Any]] = {
    "mlp": {"architecture": "mlp_add", "table_per_operand": True, "train_fraction": 0.6},
    "transformer": {"equals_token": True, "train_fraction": 0.5},
}


def clock_arms(own: ClockSettings) -> Iterator[Arm]:
    """Every rate at the usual width, and the other widths at rate 1; each without `=` and with it."""
    cells = [(rate, WIDTH) for rate in sorted({0, *own.rates, 1})] + [(1, width) for width in own.widths]
    for tokens in ("ab", "equals"):
        for rate, width in dict.fromkeys(cells):
            changes = {"attention_rate": rate, "embedding_width": width, "equals_token": tokens == "equals"}
            changes |= {"train_fraction": 0.75, **_watched(own.steps, 12)}
            name = f"{tokens}_rate_{100 * rate:g}_width_{width}".replace(".", "_")
            yield name, f"clock_{name}", Sweep(TASKS["addition"], "zhong", own.seeds, SMALL | changes)
    if own.zhong_seeds:
        yield "zhong", "clock_zhong", Sweep(None, "zhong", own.zhong_seeds, _watched(own.zhong_steps, 8))


def task_arms(own: BeyondAdditionSettings) -> Iterator[Arm]:
    for task in own.tasks:
        for name in NAMES:
            changes = {
                "architecture": name,
                "table_per_operand": name in SUMS and task in ("subtraction", "dihedral"),
                "train_fraction": 0.9,
                "learning_rate": 1e-2,
                "keep_weights": False,
                "steps": own.steps,
                "check_every": max(1, own.steps // 20),
            }
            yield f"{task}_{name}", f"{task}_{name}", Sweep(TASKS[task], "zhong", own.seeds, SMALL | changes)


def warning_arms(own: WarningSettings) -> Iterator[Arm]:
    """Each network that groks has two twins that are meant never to generalise."""
    for model, usual in GROKKERS.items():
        kinds = {
            "groks": {},
            "no_decay": {"weight_decay": 0},
            "little_data": {"train_fraction": usual["train_fraction"] / 2},
        }
        for kind, change in kinds.items():
            changes = SMALL | usual | change | _watched(own.steps, 40)
            yield f"{model}_{kind}", f"{model}_{kind}", Sweep("a+b mod 31", "zhong", own.seeds, changes)


def _watched(steps: int, checks: int) -> dict[str, Any]:
    return {"steps": steps, "check_every": -(-steps // checks), "checkpoints": checks}
