"""Every study that a run's settings describe."""

from arithmoscope.config.settings import Settings
from arithmoscope.painting.data.mnist import check_validation_digits
from arithmoscope.studies.experiments import catalogue as experiments
from arithmoscope.studies.manifolds import population as manifolds
from arithmoscope.studies.networks import Networks
from arithmoscope.studies.painting import population as painting
from arithmoscope.studies.signatures import own_analysis_file
from arithmoscope.studies.study import Study
from arithmoscope.studies.sweeps.catalogue import sweep_study

PAPERS = ("modular", "painting")
EXPERIMENTS = tuple(experiments.EXPERIMENTS)
OTHER_RECIPES = ("paper_recipe", "pooled_recipe")


class Studies(dict[str, Study]):
    """The two papers' studies, the experiments, the other recipes and a user's sweeps, by name."""

    def __init__(self, settings: Settings) -> None:
        images = settings.painting.data
        check_validation_digits(images.validation_digits, images.mnist_folder or None)
        networks = Networks(settings.modular, settings.painting)
        user_analyses = [*dict.fromkeys(map(own_analysis_file, settings.own_analyses))]
        studies = [
            manifolds.study(networks, user_analyses),
            painting.study(networks),
            *experiments.studies(settings.experiments, networks),
            *(sweep_study(name, sweep, networks, user_analyses) for name, sweep in settings.sweeps.items()),
        ]
        super().__init__({study.name: study for study in studies})
