"""Everything that the modular study makes from its networks. A new module needs one entry here."""

from arithmoscope.modular.settings.analysis import AnalysisSettings
from arithmoscope.studies.catalogue import Analysis, Catalogue, Summary
from arithmoscope.studies.cost import Cost
from arithmoscope.studies.networks import Labels


def in_figure_6(labels: Labels) -> bool:
    return "one_hot" not in labels["population"]


def is_example(labels: Labels) -> bool:
    first = labels["population"] in ("main", "own", "outside") and labels["seed"] == 0
    return first or labels["architecture"] in ("zhong_pizza", "zhong_clock")


def is_compared(labels: Labels) -> bool:
    """Tell whether CKA compares a network. It keeps a matrix for each, so it takes the first seeds only."""
    return (labels["population"], labels["depth"]) == ("main", 1) and labels["seed"] < 10


def homology_cost(settings: AnalysisSettings, labels: Labels) -> Cost:
    """Estimate Ripser's work, which grows with the triangles among the landmarks."""
    triangles = (settings.homology.landmarks / 250) ** 3
    return Cost(0.15 + 0.03 * triangles, round(1000 + 100 * triangles))


CATALOGUE = Catalogue(
    analyses=(
        Analysis("behaviour", cost=Cost(0.08, 1000)),
        Analysis("geometry", cost=Cost(0.06, 1000)),
        Analysis("topology", on=in_figure_6, cost=homology_cost),
        Analysis("examples", on=is_example, cost=Cost(0.04, 1000)),
        Analysis("representations", on=is_compared, cost=Cost(0.04, 1000, 1.5)),
    ),
    together=("behaviour", "geometry"),
    summaries=(
        Summary("planted", lambda settings: Cost(0.1 + 0.4 * settings.planted.draws, 1000)),
        Summary("planted_forms", lambda settings: Cost(0.1 + 0.03 * settings.planted.draws, 1000)),
        Summary("discrepancies", Cost(3, 2000)),
        Summary("bottlenecks", Cost(0.3, 1000)),
    ),
    figures=(
        "training_curves",
        "figure_01_clock_and_pizza",
        "figure_02_cluster_pca",
        "figure_03_summed_activations",
        "figure_04_torus_to_circle",
        "figure_05_phase_alignment",
        "figure_06_betti_numbers",
        "figure_07_torus_distances",
        "figure_08_older_metrics",
        "neuron_fits",
        "persistence_diagrams",
    ),
    tables=(
        "networks",
        "published_checkpoints",
        "table_1",
        "table_2",
        "table_3",
        "table_4",
        "factorisations",
        "betti_numbers",
        "bottleneck_distances",
        "planted_shapes",
        "form_confusion",
        "cka",
    ),
    claims=("neurons", "manifolds", "phases", "shapes", "older_metrics"),
)
