"""One unit of work, as planned."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Cost:
    """What a job is expected to take: minutes on one core, peak memory, and the size of its outputs."""

    minutes: float = 0.2
    mem_mb: int = 1000
    disk_mb: float = 0.2


@dataclass(frozen=True, eq=False)
class Job:
    """A step, and all that its result depends on.

    Paths are relative to the results folder. The first output is the one that holds the provenance.
    """

    rule: str
    outputs: tuple[str, ...]
    step: str  # the module whose `run(task)` does the work
    modules: Mapping[str, str] = field(default_factory=dict)  # modules that the step imports by name
    settings: Mapping[str, Any] = field(default_factory=dict)
    inputs: Mapping[str, Sequence["Job"]] = field(default_factory=dict)
    files: Mapping[str, Sequence[Path]] = field(default_factory=dict)  # from outside the pipeline
    cost: Cost = Cost()
    gpu: bool = False
    block: "Job | None" = None  # a job that does this one's work, along with others'

    @property
    def record(self) -> str:
        return self.outputs[0]

    @property
    def needs(self) -> list["Job"]:
        return [job for jobs in self.inputs.values() for job in jobs]

    @property
    def seed(self) -> int | None:
        """The seed of the one network that this job trains or measures, if there is just one."""
        if self.rule == "analyse":
            return next((need.seed for need in self.needs if need.seed is not None), None)
        return self.settings.get("seed")

    @property
    def settings_text(self) -> str:
        return json.dumps(dict(self.settings), default=asdict, sort_keys=True)
