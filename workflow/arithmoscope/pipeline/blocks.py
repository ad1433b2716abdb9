"""Blocks: seeds of one modular design that one job trains at once, as suits a GPU."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from arithmoscope.config.settings import Settings
from arithmoscope.studies.cost import Cost
from arithmoscope.studies.networks import Training
from arithmoscope.studies.study import Study

GPU_BLOCK = 64


class Block(NamedTuple):
    name: str
    trainings: Sequence[Training]

    @property
    def cost(self) -> Cost:
        seeds = len(self.trainings)
        alone = self.trainings[0].cost
        return Cost(
            minutes=alone.minutes * seeds,
            mem_mb=alone.mem_mb + round(12 * alone.disk_mb * seeds),
            disk_mb=alone.disk_mb * seeds,
        )


def block_size(settings: Settings) -> int:
    return settings.modular.block or (GPU_BLOCK if settings.gpu else 1)


def form_blocks(studies: Iterable[Study], size: int) -> list[Block]:
    """Put each modular training in one block. A block has the seeds of one study, so it trains no others."""
    blocks = []
    placed: set[Training] = set()
    for study in studies:
        by_design: dict[str, list[Training]] = {}
        for training in study.trainings:
            if training.design.family == "modular" and not training.same_as and training not in placed:
                by_design.setdefault(training.design.key, []).append(training)
                placed.add(training)
        for trainings in by_design.values():
            # A user's architecture need not allow more than one, and their loop cannot.
            step = 1 if {"architecture", "loop"} & {*trainings[0].design.sources} else size
            for first in range(0, len(trainings), step):
                blocks.append(Block(f"blocks/{trainings[first].name}", trainings[first : first + step]))
    return blocks
