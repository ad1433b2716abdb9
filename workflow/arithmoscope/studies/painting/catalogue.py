"""Everything that the painting study makes from its networks."""

from arithmoscope.painting.settings.analysis import AnalysisSettings
from arithmoscope.studies.catalogue import Analysis, Catalogue, Summary
from arithmoscope.studies.cost import Cost
from arithmoscope.studies.networks import Labels


def is_joint(labels: Labels) -> bool:
    return labels["population"] == "joint"


def has_one_joint_layer(labels: Labels) -> bool:
    """Tell whether a painter is of the kind that the author's script draws Figures 3 and 4 from."""
    return labels["architecture"] == "v3_one_layer"


def is_any_joint(labels: Labels) -> bool:
    return is_joint(labels) or has_one_joint_layer(labels)


def is_phased(labels: Labels) -> bool:
    return labels["population"] == "phased"


def knockout_cost(settings: AnalysisSettings, labels: Labels) -> Cost:
    """Estimate the knock-outs' work from the nulls' triples, which are nearly all of it."""
    knockout = settings.knockout
    subsets = knockout.later_subsets if labels["seed"] else knockout.subsets
    return Cost(0.3 + subsets * min(knockout.null_samples, knockout.samples) * 2e-5, 1000)


CATALOGUE = Catalogue(
    analyses=[
        Analysis("performance", cost=Cost(0.35, 1200)),
        Analysis("divergence", on=is_joint, cost=Cost(0.1, 800)),
        Analysis("footprints", on=has_one_joint_layer, cost=Cost(0.1, 1200)),
        Analysis("geometry", on=is_any_joint, cost=Cost(0.15, 800), dataset="joint_geometry"),
        Analysis("geometry", on=is_phased, cost=Cost(0.15, 800)),
        Analysis("prototypes", on=is_phased, cost=Cost(0.15, 800)),
        Analysis("atlas", on=is_phased, cost=Cost(0.15, 1200)),
        Analysis("knockouts", on=is_phased, cost=knockout_cost),
        Analysis("flips", on=is_phased, cost=Cost(1.5, 800)),
        Analysis("knowledge", on=is_phased, cost=Cost(1.2, 800)),
    ],
    summaries=[Summary("proposition", cost=Cost(0.1, 400))],
    figures=[
        "figure_01_architecture",
        "figure_02_phases",
        "figure_03_trunk_geometry",
        "figure_04_decoder_atlas",
        "figure_05_jacobian_energy",
        "figure_06_prototype_gallery",
        "figure_07_interventions",
        "figure_08_knockouts",
        "figure_09_operator_geometry",
        "figure_10_steering",
        "figure_11_knowledge",
        "figure_12_gram_matrices",
        "figure_13_answer_centroids",
        "painted_answers",
        "training_curves",
        "operator_divergence",
        "joint_trunk_geometry",
        "joint_decoder_atlas",
    ],
    tables=[
        "painters",
        "table_1",
        "table_2",
        "headline",
        "errors",
        "operator_directions",
        "jacobian_energy",
        "steering",
        "formulas",
        "proposition_1",
    ],
    claims=["accuracy", "ablations", "geometry", "decoder", "circuits", "units"],
)
