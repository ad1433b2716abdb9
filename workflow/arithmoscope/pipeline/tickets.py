"""Tickets, by which a modular network waits for its block.

A network's job always has its ticket as an input, so that changing `gpu` or `modular.block` makes nothing
stale. The ticket is an empty file, which is there unless a block must first train the network.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path

from arithmoscope.errors import UserError
from arithmoscope.pipeline.blocks import Block
from arithmoscope.store.memo import SCRATCH
from arithmoscope.studies.networks import Training

TICKETS = SCRATCH / "tickets"


def ticket(training: Training) -> str:
    return f"{TICKETS}/{training.name}"


def block_flag(block: Block | None) -> str:
    """Name the output of a block's job, whose networks go to the store.

    For no block it is a file that nothing makes, so that Snakemake takes the ticket as it is. A job that
    renewed the ticket would keep Snakemake from looking at the staleness of all that follows.
    """
    return f"{SCRATCH}/{block.name if block else 'no_block'}"


def issue_tickets(trainings: Iterable[Training], awaited: Mapping[str, Block]) -> None:
    try:
        for training in trainings:
            path = Path(ticket(training))
            if block := awaited.get(training.name):
                path.unlink(missing_ok=True)
                Path(block_flag(block)).unlink(missing_ok=True)
            elif not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.touch()
    except OSError as error:
        raise UserError(f"Could not write under {SCRATCH}: {error.strerror}.") from None
