"""A job of one of our rules, as it is planned."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from arithmoscope.report.sources import WORKFLOW
from arithmoscope.source.digests import Code
from arithmoscope.studies.cost import Cost
from arithmoscope.studies.networks import Training

SCRIPTS = WORKFLOW / "workflow" / "scripts"


class File(NamedTuple):
    """A result, by the job that makes it and its path in the results folder."""

    job: "Job"
    name: str


@dataclass(frozen=True, eq=False)
class Job:
    """All that decides a job's results, and what it is expected to take.

    Attributes:
        name: The wildcard `name` of its rule, which also names its log.
        outputs: Their paths in the results folder. The first holds the provenance.
        settings: Its slice of the config, as JSON's types.
        modules: The modules of a study's catalogue, or a user's files, that its script calls.
        inputs: Other jobs' results, by the names under which its script gets them.
        files: The same for files that no rule makes. They count by their content, wherever they are.
        sources: The files of a user's own `architecture`, `optimiser` or `loop` that it runs.
        training: What it trains, or copies if that is the same as another training.
        stored_code: For a job whose result goes to the store, the code that decides that result.
    """

    rule: str
    name: str
    outputs: Sequence[str]
    script: str
    cost: Cost
    settings: Mapping[str, Any] = field(default_factory=dict)
    modules: Sequence[str | Path] = ()
    inputs: Mapping[str, Sequence[File]] = field(default_factory=dict)
    files: Mapping[str, Sequence[Path]] = field(default_factory=dict)
    seed: int | None = None
    sources: Mapping[str, Path] = field(default_factory=dict)
    training: Training | None = None
    stored_code: Code | None = None

    @property
    def record(self) -> File:
        return File(self, self.outputs[0])

    @property
    def results(self) -> list[File]:
        return [File(self, name) for name in self.outputs]

    @property
    def needs(self) -> list[File]:
        return [file for files in self.inputs.values() for file in files]

    @property
    def is_copy(self) -> bool:
        """Whether it only copies a network that another job trains."""
        return bool(self.training and self.training.same_as)

    @cached_property
    def user_files(self) -> tuple[Path, ...]:
        return tuple(file for file in (*self.modules, *self.sources.values()) if isinstance(file, Path))

    @cached_property
    def code(self) -> Code:
        modules = tuple(module for module in self.modules if isinstance(module, str))
        return self.stored_code or Code(modules, (SCRIPTS / self.script, *self.user_files))


def with_suffixes(name: str, suffixes: Sequence[str]) -> list[str]:
    return [name + suffix for suffix in suffixes]
