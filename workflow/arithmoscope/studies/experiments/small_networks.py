"""The arms of the experiments that need many seeds, and so train small networks by Zhong et al.'s optimiser.

Sizes, rates and lengths were chosen on seed 100, by test accuracy alone.
"""

from collections.abc import Iterator
from typing import Any

from arithmoscope.studies.manifolds.names import NAMES
from arithmoscope.studies.settings.experiments import BeyondAdditionSettings, ClockSettings, WarningSettings
from arithmoscope.studies.settings.sweep import Sweep
from arithmoscope.studies.sweeps.arm import Arm

WIDTH = 48
SMALL = {"embedding_width": WIDTH, "hidden_width": 128, "learning_rate": 3e-3, "initialisation": "lecun"}
TASKS = {
    "addition": "a+b mod 23",
    "multiplication": "a*b mod 23",
    "subtraction": "a-b mod 23",
    "dihedral": "D11",
}
SUMS = ("mlp_add", "attention_0")  # with one table, a sum cannot tell a from b
TOKENS = {"ab": "a b", "equals": "a b ="}  # by their part of an arm's name
GROKKERS: dict[str, dict[str, Any]] = {
    "mlp": {"architecture": "mlp_add", "table_per_operand": True, "train_fraction": 0.6},
    "transformer": {"equals_token": True, "train_fraction": 0.5},
}


def clock_arms(settings: ClockSettings) -> Iterator[Arm]:
    """List every rate at the usual width, and the other widths at rate 1; each without `=` and with it."""
    cells = [(rate, WIDTH) for rate in sorted({0, *settings.rates, 1})] + [
        (1, width) for width in settings.widths
    ]
    for tokens in TOKENS:
        for rate, width in dict.fromkeys(cells):
            changes = {"attention_rate": rate, "embedding_width": width, "equals_token": tokens == "equals"}
            changes |= {"train_fraction": 0.75, **_watched(settings.steps, 12)}
            name = f"{tokens}_rate_{100 * rate:g}_width_{width}".replace(".", "_")
            yield _arm(name, TASKS["addition"], settings.seeds, SMALL | changes, prefix="clock_")
    if settings.zhong_seeds:
        yield _arm("zhong", None, settings.zhong_seeds, _watched(settings.zhong_steps, 8), prefix="clock_")


def start_arms(settings: ClockSettings) -> Iterator[Arm]:
    """List each initialisation at rate 1 and the usual width, without `=` and with it."""
    for initialisation in dict.fromkeys(settings.initialisations):
        for tokens in TOKENS:
            changes = {
                "initialisation": initialisation,
                "equals_token": tokens == "equals",
                "train_fraction": 0.75,
                "keep_weights": False,
                "steps": settings.steps,
                "check_every": max(1, settings.steps // 12),
            }
            name = f"{initialisation}_{tokens}"
            yield _arm(name, TASKS["addition"], settings.seeds, SMALL | changes, prefix="start_")


def task_arms(settings: BeyondAdditionSettings) -> Iterator[Arm]:
    for task in settings.tasks:
        for name in NAMES:
            changes = {
                "architecture": name,
                "table_per_operand": name in SUMS and task in ("subtraction", "dihedral"),
                "train_fraction": 0.9,
                "learning_rate": 1e-2,
                "keep_weights": False,
                "steps": settings.steps,
                "check_every": max(1, settings.steps // 20),
            }
            yield _arm(f"{task}_{name}", TASKS[task], settings.seeds, SMALL | changes)


def warning_arms(settings: WarningSettings) -> Iterator[Arm]:
    """List each network that groks, with two twins that are meant never to generalise."""
    for model, groks in GROKKERS.items():
        kinds = {
            "groks": {},
            "no_decay": {"weight_decay": 0},
            "little_data": {"train_fraction": groks["train_fraction"] / 2},
        }
        for kind, change in kinds.items():
            changes = SMALL | groks | change | _watched(settings.steps, 40)
            yield _arm(f"{model}_{kind}", "a+b mod 31", settings.seeds, changes)


def _arm(name: str, task: str | None, seeds: int, changes: dict[str, Any], prefix: str = "") -> Arm:
    """Describe an arm by Zhong et al.'s recipe. Only one that keeps their task is of their full size."""
    recipe = "zhong, small" if task else "zhong"
    labels = {"arm": name, "population": "experiment", "recipe": f"{recipe}, {changes['steps']:,} steps"}
    return Arm(prefix + name, Sweep(task, "zhong", seeds, changes), labels)


def _watched(steps: int, checks: int) -> dict[str, Any]:
    return {"steps": steps, "check_every": -(-steps // checks), "checkpoints": checks}
