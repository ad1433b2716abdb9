"""Each experiment's arms: sweeps around the papers' own networks, whose cells have names."""

import math
from typing import Any

from arithmoscope.studies.experiments.small_networks import (
    SUMS,
    clock_arms,
    start_arms,
    task_arms,
    warning_arms,
)
from arithmoscope.studies.manifolds.population import paper_arm
from arithmoscope.studies.painting.population import paper_arms
from arithmoscope.studies.settings.experiments import ExperimentSettings
from arithmoscope.studies.settings.manifolds import ModularSettings
from arithmoscope.studies.settings.painting import PaintingSettings
from arithmoscope.studies.settings.sweep import Sweep
from arithmoscope.studies.sweeps.arm import Arm


def experiment_arms(
    settings: ExperimentSettings, modular: ModularSettings, painting: PaintingSettings
) -> dict[str, list[Arm]]:
    """List each experiment's arms, which carry the label `arm`, and those of the two other recipes."""
    return {
        **_painter_arms(settings, painting),
        "pizza_to_clock": _attention_arms(settings, modular),
        "true_clock": [*clock_arms(settings.true_clock)],
        "beyond_addition": [*task_arms(settings.beyond_addition)],
        "early_warning": [*warning_arms(settings.early_warning)],
        "clock_by_start": [*start_arms(settings.true_clock)],
        "causes": [_main_arm(name, settings.seeds) for name in vars(modular.architectures)],
        **_other_recipes(settings, painting),
    }


def _painter_arms(settings: ExperimentSettings, painting: PaintingSettings) -> dict[str, list[Arm]]:
    def arm(name: str, folder: str, vary: dict[str, Any] | None = None, **changes: Any) -> Arm:
        sweep = Sweep(recipe="painting", seeds=settings.seeds, set={"depth": 1, **changes}, vary=vary or {})
        return Arm(folder, sweep, {"arm": name})

    plain = "phased" if painting.phased_depth == 1 else "phased_one_layer"
    unseen = {"unseen": settings.analysis.recall.unseen}
    longer = {"steps": painting.training.phase2.steps * settings.two_digit_effort}
    shorter = {"steps": math.ceil(painting.training.phase3.steps / 4)}  # ten results to paint, not 49
    adds: dict[str, Any] = {"modulus": 10, "phase3": shorter}
    decayed = {"weight_decay": settings.strong_decay}
    return {
        "trunks": [
            arm("yat", plain),
            arm("{trunk}", "trunk_{trunk}", {"trunk": ["relu", "squared"]}),
            arm("two_layers", "trunk_two_layers", depth=2),
        ],
        "contrast": [
            arm("plain", plain),
            arm("contrast", "contrast", phase1={"contrast": settings.contrast}),
        ],
        "recall": [
            arm("all_seen", plain),
            arm("one_digit", "unseen", phase2=unseen, phase3=unseen),
            arm("two_digits", "two_digits", phase2=unseen | longer, phase3=unseen, operand_digits=2, depth=2),
        ],
        "modular_painter": [
            arm("{trunk}", "mod_10_{trunk}", {"trunk": ["yat", "relu"]}, **adds),
            arm("decayed", "mod_10_decayed", trunk="relu", phase2=decayed, **adds),
        ],
    }


def _attention_arms(settings: ExperimentSettings, modular: ModularSettings) -> list[Arm]:
    def arm(name: str, vary: dict[str, Any], **changes: Any) -> Arm:
        changes = {"max_epochs": settings.max_epochs, **changes}
        sweep = Sweep(recipe="modular", seeds=settings.seeds, set=changes, vary=vary)
        return Arm(name, sweep, {"arm": name, "population": "experiment"})

    # The stopping rule spans as many epochs as in the paper's study, though its checks are closer.
    span = (modular.training.stop_checks - 1) * modular.training.check_every
    checks = 1 + math.ceil(span / settings.check_every)
    tracked = {"keep_weights": True, "check_every": settings.check_every, "stop_checks": checks}
    rates = sorted({0, *settings.attention_rates, 1})
    all_four = [*vars(modular.architectures)]
    return [
        arm("sweep_{attention_rate:g}", {"attention_rate": rates}, architecture="attention_1", **tracked),
        arm("crossed_{attention_rate:g}", {"attention_rate": [0, 1]}, architecture="attention_0", **tracked),
        arm("composite_{architecture}", {"architecture": all_four}, modulus=settings.composite_modulus),
        *(
            arm(f"subtract_{name}", {}, architecture=name, task="a-b", table_per_operand=name in SUMS)
            for name in all_four
        ),
        arm("subtract_one_table", {}, architecture="mlp_add", task="a-b"),
    ]


def _main_arm(architecture: str, seeds: int) -> Arm:
    main = paper_arm(architecture, "depth1", "main", seeds)
    return main._replace(labels={**main.labels, "arm": architecture})


def _other_recipes(settings: ExperimentSettings, painting: PaintingSettings) -> dict[str, list[Arm]]:
    """List the painting study's own painters again, at the config's sizes but by another recipe."""

    def sweep(recipe: str, training: str, steps: int | None, seeds: int = 1) -> Sweep:
        depth = painting.joint_depth if training == "joint" else painting.phased_depth
        changes = {**vars(painting.model), "training": training, "depth": depth}
        if steps:
            changes["steps"] = steps
        return Sweep(recipe=recipe, seeds=seeds, set=changes)

    by_paper = sweep("paper", "phased", settings.paper_recipe_steps, settings.paper_recipe_seeds)
    joint = sweep("pooled", "joint", settings.pooled_recipe_steps)
    phased = sweep("pooled", "phased", settings.pooled_recipe_steps)
    return {
        "paper_recipe": [Arm("phased_paper", by_paper, {})],
        "pooled_recipe": [*paper_arms(joint, phased, settings.pooled_recipe_seeds, suffix="_pooled")],
    }
