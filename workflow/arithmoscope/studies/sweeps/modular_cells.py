"""The networks of a modular cell, with their labels and the cost of training them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.modular.settings.training import TrainingSettings
from arithmoscope.schema import differences
from arithmoscope.studies.cost import Cost
from arithmoscope.studies.networks import Member, Networks
from arithmoscope.studies.settings.manifolds import SHARED_OPTIMISER, Architectures, ModularSettings
from arithmoscope.studies.sweeps.arm import Cell, cell_folder
from arithmoscope.studies.sweeps.modular_settings import paper_settings, plan_network
from arithmoscope.tasks.splits import steps_per_epoch

UNSTATED = (
    *("depth", "one_hot", "max_epochs", "keep_weights"),
    *("early_stop", "check_every", "stop_accuracy", "stop_purity", "stop_checks"),
)
SHORTEST_DEEP = 1000  # epochs. The authors' code has one hidden layer, so it gives no length for more.


def modular_cell(
    recipe: str, changes: Mapping[str, Any], seeds: range, networks: Networks, folder: str
) -> Cell:
    plan = plan_network(recipe, changes, networks.modular, limited=not folder)
    model, design = plan.model, plan.design
    architecture = plan.values.get("architecture", model.kind)
    has_fast_path = not (plan.architecture or model.layer_norm)
    cost = training_cost(model, plan.training, slowness=1 if has_fast_path else 2)
    description = describe_recipe(architecture, model, plan.training)
    folder = cell_folder(folder, plan.values, design)
    members = []
    for seed in seeds:
        trained = networks.add(f"{folder}/seed_{seed}", design, seed, cost)
        labels = network_labels(trained.name, architecture, "sweep", model.depth, seed, description)
        members.append(Member(labels, [trained], _size(model)))
    return Cell({"recipe": recipe, **plan.values}, members, design)


def describe_recipe(architecture: str, model: ModelSettings, training: TrainingSettings) -> str:
    """Say how a network was trained: `paper` or whatever differs from the paper's, and then for how long.

    The initialisation, the schedule and the least length are those of the authors' code. The paper has no
    stopping rule.
    """
    length = "stopped on purity" if training.early_stop else f"{training.max_epochs:,} epochs"
    if architecture not in vars(Architectures()):
        return f"own architecture, {length}"
    papers_model, papers_training = paper_settings(ModularSettings(), architecture)
    source = "paper"
    if model.kind == "attention" and training == replace(training, **SHARED_OPTIMISER):
        source, papers_training = "paper's one optimiser", replace(papers_training, **SHARED_OPTIMISER)
    changes = [*differences(model, papers_model, UNSTATED), *differences(training, papers_training, UNSTATED)]
    shortest = papers_training.max_epochs if model.depth == 1 else SHORTEST_DEEP
    if not changes and not training.early_stop and training.max_epochs >= shortest:
        return f"{source}, {length}"
    return ", ".join([*changes, *(["one optimiser"] if source != "paper" else []), length])


def network_labels(
    network: str, architecture: str, population: str, depth: int, seed: int, recipe: str
) -> dict[str, str | int]:
    return {
        "network": network,
        "architecture": architecture,
        "population": population,
        "depth": depth,
        "seed": seed,
        "recipe": recipe,
    }


def training_cost(model: ModelSettings, training: TrainingSettings, slowness: float = 1) -> Cost:
    """Scale measurements at the paper's sizes by the weights and the pairs.

    An architecture that has none of the fast paths makes up for that with its `slowness`.
    """
    pairs, width = model.modulus**2, model.hidden_width
    weights = width * (2 * model.embedding_width + model.modulus) + (model.depth - 1) * width**2
    epochs = training.max_epochs * (0.6 if training.early_stop else 1)
    minutes = epochs * pairs * weights * 1.7e-12
    if model.kind == "decoder":  # every position passes through all its blocks but the last
        by_block = model.embedding_width * (2 * width + 4 * model.embedding_width)
        weights = model.depth * by_block
        minutes = epochs * training.train_fraction * pairs * (4 * model.depth - 2) * by_block * 1e-12
    elif training.batch_size is None:  # the first layer's work is then by token, unless attention precedes it
        by_pair = width * model.modulus + (model.depth - 1) * width**2
        if model.kind == "attention":
            by_pair += model.embedding_width * (width + model.modulus)
        minutes = epochs * (training.train_fraction * pairs * by_pair * 1.1e-12 + weights * 5e-11)
    if training.optimiser == "muon":  # its iterations multiply each matrix by itself fifteen times
        steps = epochs * steps_per_epoch(pairs, training.train_fraction, training.batch_size)
        minutes += steps * weights * (width if model.depth > 1 else model.embedding_width) * 6e-12
    checks_kept = 0.0
    if training.keep_weights:
        checks_kept = min(training.checkpoints or epochs, epochs / training.check_every)
    copies = checks_kept + (1 if training.early_stop else 2)
    return Cost(
        minutes=slowness * (0.1 + minutes),
        mem_mb=800 + pairs * width * model.depth * 40 // 2**20 + round(weights * 12e-6 * checks_kept),
        disk_mb=weights * 4e-6 * copies,
    )


def _size(model: ModelSettings) -> float:
    paper = ModelSettings()
    activations = model.depth * (model.modulus / paper.modulus) ** 2 * model.hidden_width / paper.hidden_width
    return max(1, activations)
