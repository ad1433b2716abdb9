"""The experiments. Each is a study: its arms, one analysis, and a module that answers its question."""

from dataclasses import replace
from types import SimpleNamespace
from typing import NamedTuple

from arithmoscope.errors import UserError
from arithmoscope.studies.catalogue import Analysis, Catalogue
from arithmoscope.studies.cost import Cost
from arithmoscope.studies.experiments.arms import experiment_arms
from arithmoscope.studies.networks import Networks
from arithmoscope.studies.painting.catalogue import CATALOGUE as PAINTING
from arithmoscope.studies.settings.experiments import ExperimentSettings
from arithmoscope.studies.study import Study
from arithmoscope.studies.sweeps.cells import members_of


class Experiment(NamedTuple):
    """One experiment. Its name is that of its target, its arms in `arms.py` and its module in `answers/`."""

    family: str
    analysis: str
    cost: Cost
    title: str
    question: str
    figure: str = ""  # a module beside the answer's, where that does not draw its own


EXPERIMENTS = {
    "trunks": Experiment(
        "painting",
        "circuits",
        Cost(1.5),
        "Is it the Yat layer?",
        "Does the × knock-out circuit also form in ReLU units, in squared dot products, and in two Yat "
        "layers?",
    ),
    "contrast": Experiment(
        "painting",
        "circuits",
        Cost(1.5),
        "The paper's proposed cure",
        "With a contrastive loss between − and ÷ in phase 1, does their cosine fall, and do they gain "
        "circuits?",
    ),
    "recall": Experiment(
        "painting",
        "recall",
        Cost(0.5, 1500),
        "Does it compute, or remember?",
        "Does a painter answer expressions that training never showed, with one-digit operands and with two? "
        "Do its units still prefer mod 11 when the results have four digits?",
    ),
    "modular_painter": Experiment(
        "painting",
        "trunk_manifolds",
        Cost(0.2),
        "A painter that adds modulo 10",
        "When a and b are handwritten, do the trunk's units tune to one frequency and form discs or tori?",
    ),
    "causes": Experiment(
        "modular",
        "interventions",
        Cost(0.3),
        "Causal tests of the manifolds",
        "Does losing a frequency cluster hurt more than losing as many other neurons, "
        "and does rotating its phase move the answer by the predicted amount?",
    ),
    "pizza_to_clock": Experiment(
        "modular",
        "development",
        Cost(0.4, 1500),
        "From fixed attention to learned",
        "Do the two attention models differ by their attention or by their optimiser? When does the disc "
        "form? Does it survive a composite modulus, and subtraction?",
        "attention_and_task",
    ),
    "true_clock": Experiment(
        "modular",
        "clock_measures",
        Cost(0.15),
        "Does a Clock occur?",
        "At which attention rates, token formats, widths and lengths of training does the first layer become "
        "a Clock, and at which do the older metrics say so?",
        "clock_map",
    ),
    "beyond_addition": Experiment(
        "modular",
        "form_shares",
        Cost(0.05),
        "Discs and tori beyond addition",
        "Does each architecture make the same form on multiplication, subtraction and a dihedral group?",
    ),
    "early_warning": Experiment(
        "modular",
        "warning_signs",
        Cost(0.1),
        "What warns of grokking first?",
        "Which of restricted loss, phase locking and homology first tells a run that will generalise from "
        "runs that never do?",
    ),
    "clock_by_start": Experiment(
        "modular",
        "clock_tests",
        Cost(0.05),
        "Does a Clock depend on the initial weights?",
        "From which initial weights does the first layer form a Clock, and does it then compute by it?",
    ),
}
BY_ANOTHER_RECIPE = replace(
    PAINTING,
    figures=[
        "figure_02_phases",
        "figure_03_trunk_geometry",
        "figure_04_decoder_atlas",
        "figure_08_knockouts",
        "figure_09_operator_geometry",
        "figure_10_steering",
    ],
    tables=["table_2", "steering"],
)


def studies(settings: ExperimentSettings, networks: Networks) -> list[Study]:
    """List the experiments, then the painting study again on painters trained by each of two recipes."""
    sections = vars(networks.modular.analysis) | vars(networks.painting.analysis) | vars(settings.analysis)
    arms = experiment_arms(settings, networks.modular, networks.painting)
    members = {name: members_of(arms[name], networks) for name in arms}
    names = {name: {member.name for member in members[name]} for name in members}
    if unknown := set(settings.exclude).difference(*names.values()):
        raise UserError(f"experiments.exclude: no experiment has a network named {min(unknown)}.")

    def study(name: str, title: str, family: str, catalogue: Catalogue, **about: str) -> Study:
        exclude = [network for network in settings.exclude if network in names[name]]
        analysis = SimpleNamespace(**sections)
        return Study(name, title, family, catalogue, members[name], analysis, exclude, **about)

    experiments = []
    for name, experiment in EXPERIMENTS.items():
        catalogue = Catalogue(
            analyses=[Analysis(f"experiments.analyses.{experiment.analysis}", cost=experiment.cost)],
            figures=[f"experiments.answers.{experiment.figure or name}"],
            claims=[f"experiments.answers.{name}"],
        )
        experiments.append(
            study(name, experiment.title, experiment.family, catalogue, question=experiment.question)
        )
    papers = study(
        "paper_recipe",
        "The phased painter by the paper's recipe",
        "painting",
        BY_ANOTHER_RECIPE,
        question="Which results on the phased painter depend on the pooled recipe?",
        repeats="painting",
    )
    pooled = study(
        "pooled_recipe",
        "The painters by the pooled recipe",
        "painting",
        replace(BY_ANOTHER_RECIPE, tables=["table_1", "headline", "errors", *BY_ANOTHER_RECIPE.tables]),
        question="Which results hold by our faster recipe too, and what do the ablations show by it?",
        repeats="painting",
    )
    return [*experiments, papers, pooled]
