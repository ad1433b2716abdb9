"""The networks that a run's studies ask for. Each specification is trained once, whoever asks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arithmoscope.errors import UserError
from arithmoscope.studies.cost import Cost
from arithmoscope.studies.settings.manifolds import ModularSettings
from arithmoscope.studies.settings.painting import PaintingSettings
from arithmoscope.studies.specification import Design

Labels = Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Training:
    """A specification, which is a design and a seed, under the name of its checkpoint.

    Attributes:
        name: The checkpoint's path under `checkpoints/FAMILY/`, less the suffix. It is only a label.
        start: The phase before.
        same_as: The training that first asked for this specification, if that was under another name.
    """

    name: str
    design: Design
    seed: int
    cost: Cost
    start: "Training | None" = None
    same_as: "Training | None" = None

    @property
    def settings(self) -> dict[str, Any]:
        return {"seed": self.seed, **self.design.settings}

    @property
    def original(self) -> "Training":
        return self.same_as or self

    def with_earlier(self) -> Iterator["Training"]:
        """Yield the trainings that this one needs, and then itself."""
        if earlier := self.same_as or self.start:
            yield from earlier.with_earlier()
        yield self


@dataclass(frozen=True)
class Member:
    """One network of a study.

    Attributes:
        labels: Its coordinates in gathered datasets. The label `network` names it.
        trainings: A phased painter has three, and a model that was trained elsewhere none.
        size: That of its activations, as a multiple of the paper's, by which analyses cost more.
        stopped: Whether it is its training as the stopping rule would have left it.
        files: Those of a model that was trained elsewhere.
        reading: For a user's outside model, the options by which it is read.
    """

    labels: Labels
    trainings: Sequence[Training] = ()
    size: float = 1
    stopped: bool = False
    files: Sequence[Path] = ()
    reading: Mapping[str, Any] | None = None

    @property
    def name(self) -> str:
        return self.labels["network"]


class Networks:
    """Every training of a run, with the two sections of the config that its sweeps may start from."""

    def __init__(self, modular: ModularSettings, painting: PaintingSettings) -> None:
        self.modular = modular
        self.painting = painting
        self._by_specification: dict[tuple[str, int], Training] = {}
        self._by_name: dict[tuple[str, str], Training] = {}

    def add(
        self, name: str, design: Design, seed: int, cost: Cost, start: Training | None = None
    ) -> Training:
        """Ask for a network under a name, and return its training."""
        original = self._by_specification.get((design.key, seed))
        asked = Training(name, design, seed, cost, start, same_as=original)
        training = self._by_name.setdefault((design.family, name), asked)
        if training.design.key != design.key:
            raise UserError(f"Two different networks would both be named {name}.")
        self._by_specification.setdefault((design.key, seed), training)
        return training
