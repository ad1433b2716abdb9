"""How a study lists what is made from its networks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arithmoscope.studies.cost import Cost
from arithmoscope.studies.networks import Labels


@dataclass(frozen=True)
class Analysis:
    """A module `analyses/NAME.py`, whose `analyse` runs on each network whose labels `on` accepts."""

    name: str
    on: Callable[[Labels], bool] = lambda labels: True
    # At the paper's sizes. A function is given `Study.analysis` and the network's labels.
    cost: Cost | Callable[[Any, Labels], Cost] = Cost()
    dataset: str = ""  # what its datasets are called, if not after the module

    @property
    def dataset_name(self) -> str:
        return self.dataset or self.name.rpartition(".")[2]


@dataclass(frozen=True)
class Summary:
    """A module `analyses/NAME.py`, whose `summarise` runs once, on other datasets or on settings alone."""

    name: str
    cost: Cost | Callable[[Any], Cost] = Cost()  # a function is given `Study.analysis`


@dataclass(frozen=True)
class Catalogue:
    """The names of a study's modules. The parameters of a module's function say what it reads.

    A name with dots, such as `experiments.answers.trunks`, is a module outside the study's own folders.
    """

    analyses: Sequence[Analysis] = ()
    summaries: Sequence[Summary] = ()
    figures: Sequence[str] = ()
    tables: Sequence[str] = ()
    claims: Sequence[str] = ()
    by_value: Sequence[str] = ()  # datasets that get a table of their single numbers and words
    together: Sequence[str] = ()  # cheap analyses of every network, which share one job to save its start-up
    user_analyses: Sequence[Path] = ()  # files, each with an analysis of every network and perhaps its figure
