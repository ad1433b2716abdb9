"""How a study lists its networks, and what is made from them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from arithmoscope.pipeline.job import Cost, Job

Labels = Mapping[str, Any]


@dataclass(frozen=True)
class Analysis:
    """`analyses/NAME.py` defines `analyse`, which runs on each network whose labels `on` accepts."""

    name: str
    on: Callable[[Labels], bool] = lambda labels: True
    # At the paper's sizes. A function is given `Study.analysis` and the network's labels.
    cost: Cost | Callable[[Any, Labels], Cost] = Cost()


@dataclass(frozen=True)
class Summary:
    """`analyses/NAME.py` defines `summarise`, which runs once, on other datasets or on settings alone."""

    name: str
    cost: Cost = Cost()


@dataclass(frozen=True)
class Catalogue:
    """Module names. What a module's function reads is found from the names of its parameters.

    A name with dots, such as `experiments.answers.trunks`, is a module outside the study's own folders.
    """

    analyses: Sequence[Analysis] = ()
    summaries: Sequence[Summary] = ()
    figures: Sequence[str] = ()
    tables: Sequence[str] = ()
    claims: Sequence[str] = ()


@dataclass(frozen=True)
class Member:
    """One network. `labels` become its coordinates in gathered datasets; the label `network` names it."""

    labels: Labels
    subject: str  # the module whose `Subject` loads it for an analysis
    inputs: Mapping[str, Sequence[Job]] = field(default_factory=dict)
    files: Mapping[str, Sequence[Path]] = field(default_factory=dict)
    size: float = 1  # of its activations, as a multiple of the paper's, by which analyses cost more


@dataclass(frozen=True)
class Study:
    """`analysis` has a field for each section of settings that a function may ask for as `NAME_settings`."""

    name: str
    title: str
    family: str  # `modular` or `painting`: whose networks it measures, and whose modules it names
    catalogue: Catalogue
    members: Sequence[Member]
    analysis: object
    exclude: Sequence[str] = ()  # networks that are neither trained nor measured, but named in the summaries
    exports: Sequence[Job] = ()  # further jobs that belong to the study's target
    question: str = ""  # that an experiment asks; a paper's own study has none
    repeats: str = ""  # a study whose claims this one judges again, on other networks, to be shown beside it
