"""Blocks: modular networks that one job trains.

On a GPU those are seeds of one design, side by side. On a CPU they are small networks that share their
compiled code, one after another, since starting a process and compiling take longer than training one.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from arithmoscope.config.settings import Settings
from arithmoscope.studies.cost import Cost
from arithmoscope.studies.networks import Training
from arithmoscope.studies.study import Study

GPU_BLOCK = 64
SMALL = 0.5  # minutes. A network that is expected to take longer gains little by sharing a process.
FEWEST, MOST = 4, 25  # networks that share a process. With more, a run would seem to stand still.


class Block(NamedTuple):
    name: str
    trainings: Sequence[Training]
    side_by_side: bool = True

    @property
    def cost(self) -> Cost:
        count = len(self.trainings)
        alone = self.trainings[0].cost
        return Cost(
            minutes=alone.minutes * count,
            mem_mb=alone.mem_mb + round(12 * alone.disk_mb * (count if self.side_by_side else 1)),
            disk_mb=alone.disk_mb * count,
        )


def block_size(settings: Settings) -> int:
    return settings.modular.block or (GPU_BLOCK if settings.gpu else 1)


def modular_trainings(studies: Iterable[Study]) -> list[Training]:
    """List the modular networks that some studies train, each once."""
    trainings = dict.fromkeys(training for study in studies for training in study.trainings)
    return [
        training for training in trainings if training.design.family == "modular" and not training.same_as
    ]


def form_blocks(studies: Iterable[Study], size: int) -> list[Block]:
    """Put each modular training in one block. A block has the seeds of one study, so it trains no others."""
    blocks: list[Block] = []
    placed: set[Training] = set()
    for study in studies:
        trainings = [training for training in modular_trainings([study]) if training not in placed]
        placed.update(trainings)
        for seeds in _grouped(trainings, lambda training: training.design.key):
            # A user's architecture need not allow more than one, and their loop cannot.
            step = 1 if {"architecture", "loop"} & {*seeds[0].design.sources} else size
            blocks += _cut(seeds, step, side_by_side=True)
    return blocks


def share_processes(trainings: Iterable[Training], cores: int) -> list[Block]:
    """Divide the small networks among the cores. A user's code may keep state, so it runs alone."""
    small = [run for run in trainings if run.cost.minutes <= SMALL and not run.design.sources]
    groups = [group for group in _grouped(small, lambda run: run.design.shape_key) if len(group) > 1]
    alike = [training for group in groups for training in group]
    if len(alike) < FEWEST:
        return []
    count = cores * math.ceil(len(alike) / cores / MOST)
    return [*_cut(alike, max(FEWEST, math.ceil(len(alike) / count)), side_by_side=False)]


def _grouped(trainings: Iterable[Training], key: Callable[[Training], Hashable]) -> list[list[Training]]:
    groups: dict[Hashable, list[Training]] = {}
    for training in trainings:
        groups.setdefault(key(training), []).append(training)
    return [*groups.values()]


def _cut(trainings: Sequence[Training], size: int, side_by_side: bool) -> Iterator[Block]:
    for first in range(0, len(trainings), size):
        yield Block(f"blocks/{trainings[first].name}", trainings[first : first + size], side_by_side)
