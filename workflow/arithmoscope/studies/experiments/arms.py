"""Each experiment's arms: sweeps around the studies' own networks, whose cells have names."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from arithmoscope.painting.settings.training import RECIPES, Recipe
from arithmoscope.studies.catalogue import Member
from arithmoscope.studies.experiments.small_networks import SUMS, Arm, clock_arms, task_arms, warning_arms
from arithmoscope.studies.painting.population import painters_of
from arithmoscope.studies.settings.experiments import ExperimentSettings
from arithmoscope.studies.settings.sweep import Sweep
from arithmoscope.studies.sweeps.cells import Run, sweep_cells
from arithmoscope.studies.sweeps.painter_cells import phases


def experiment_members(own: ExperimentSettings, run: Run) -> dict[str, list[Member]]:
    """Each experiment's networks, with the label `arm`, and those of the two other recipes."""
    sweeps = {
        **_painter_sweeps(own, run),
        "pizza_to_clock": _attention_sweeps(own, run),
        "true_clock": [*clock_arms(own.true_clock)],
        "beyond_addition": [*task_arms(own.beyond_addition)],
        "early_warning": [*warning_arms(own.early_warning)],
    }
    members = {
        name: [
            _in_arm(arm.format_map(cell.values), member, _recipe_label(sweep))
            for arm, folder, sweep in arms
            for cell in sweep_cells(sweep, run, folder)
            for member in cell.members
        ]
        for name, arms in sweeps.items()
    }
    return members | {
        "causes": [*_main_networks(own, run)],
        "paper_recipe": _by_the_papers_recipe(own, run),
        "pooled_recipe": _by_the_pooled_recipe(own, run),
    }


def _painter_sweeps(own: ExperimentSettings, run: Run) -> dict[str, list[Arm]]:
    def arm(name: str, folder: str, vary: dict[str, Any] | None = None, **changes: Any) -> Arm:
        return name, folder, Sweep(None, "painting", own.seeds, {"depth": 1, **changes}, vary or {})

    usual, plain = (
        run.painters.settings.training,
        "phased" if run.painters.phased.depth == 1 else "phased_one_layer",
    )
    unseen, longer = (
        {"unseen": own.analysis.recall.unseen},
        {"steps": usual.phase2.steps * own.two_digit_effort},
    )
    adds: dict[str, Any] = {
        "modulus": 10,
        "phase3": {"steps": math.ceil(usual.phase3.steps / 4)},
    }  # ten results to paint, not 49
    return {
        "trunks": [
            arm("yat", plain),
            arm("{trunk}", "trunk_{trunk}", {"trunk": ["relu", "squared"]}),
            arm("two_layers", "trunk_two_layers", depth=2),
        ],
        "contrast": [arm("plain", plain), arm("contrast", "contrast", phase1={"contrast": own.contrast})],
        "recall": [
            arm("all_seen", plain),
            arm("one_digit", "unseen", phase2=unseen, phase3=unseen),
            arm("two_digits", "two_digits", phase2=unseen | longer, phase3=unseen, operand_digits=2, depth=2),
        ],
        "modular_painter": [
            arm("{trunk}", "mod_10_{trunk}", {"trunk": ["yat", "relu"]}, **adds),
            arm("decayed", "mod_10_decayed", trunk="relu", phase2={"weight_decay": own.strong_decay}, **adds),
        ],
    }


def _attention_sweeps(own: ExperimentSettings, run: Run) -> list[Arm]:
    def arm(name: str, vary: dict[str, Any], **changes: Any) -> Arm:
        return name, name, Sweep(None, "modular", own.seeds, {"max_epochs": own.max_epochs, **changes}, vary)

    usual = run.networks.settings.training
    # The stopping rule spans as many epochs as usual, though its checks are closer.
    checks = 1 + math.ceil((usual.stop_checks - 1) * usual.check_every / own.check_every)
    tracked = {"keep_weights": True, "check_every": own.check_every, "stop_checks": checks}
    rates, all_four = sorted({0, *own.attention_rates, 1}), [*vars(run.networks.settings.architectures)]
    return [
        arm("sweep_{attention_rate:g}", {"attention_rate": rates}, architecture="attention_1", **tracked),
        arm("crossed_{attention_rate:g}", {"attention_rate": [0, 1]}, architecture="attention_0", **tracked),
        arm("composite_{architecture}", {"architecture": all_four}, modulus=own.composite_modulus),
        *(
            arm(
                f"subtract_{name}",
                {},
                architecture=name,
                operation="subtract",
                table_per_operand=name in SUMS,
            )
            for name in all_four
        ),
        arm("subtract_one_table", {}, architecture="mlp_add", operation="subtract"),
    ]


def _main_networks(own: ExperimentSettings, run: Run) -> Iterator[Member]:
    for name in vars(run.networks.settings.architectures):
        settings = run.networks.paper_settings(name)
        for member in run.networks.members(f"{name}_depth1", name, "main", own.seeds, *settings):
            yield _in_arm(name, member)


def _by_the_papers_recipe(own: ExperimentSettings, run: Run) -> list[Member]:
    painters, stages = run.painters, phases(RECIPES["paper"])
    if steps := own.paper_recipe_steps:
        stages = {stage: replace(schedule, steps=steps) for stage, schedule in stages.items()}
    return [
        painters.member("phased_paper", "phased", "v3", seed, painters.phased, stages, "paper")
        for seed in range(own.paper_recipe_seeds)
    ]


def _by_the_pooled_recipe(own: ExperimentSettings, run: Run) -> list[Member]:
    recipe = RECIPES["pooled"]
    if steps := own.pooled_recipe_steps:
        recipe = Recipe(**{name: replace(one, steps=steps) for name, one in vars(recipe).items()})
    return [*painters_of(run.painters, own.pooled_recipe_seeds, recipe, None, "pooled")]


def _recipe_label(sweep: Sweep) -> str:
    """Empty for a sweep around the config's own networks, whose labels say how they differ from those."""
    if sweep.recipe != "zhong":
        return ""
    return f"zhong{', small' * bool(sweep.task)}, {sweep.set['steps']:,} steps"


def _in_arm(arm: str, member: Member, recipe: str = "") -> Member:
    return replace(member, labels={**member.labels, "arm": arm, "recipe": recipe or member.labels["recipe"]})
