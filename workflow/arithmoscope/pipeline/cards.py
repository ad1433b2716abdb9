"""Sharing a machine's GPUs among the jobs of a run. Snakemake counts them, but does not say which is free."""

import fcntl
import itertools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from arithmoscope.store.digests import digest

VISIBLE = "CUDA_VISIBLE_DEVICES"


def visible_cards() -> list[str]:
    """List the GPUs that this process may use, as CUDA names them. A cluster gives a job only its own."""
    if VISIBLE in os.environ:
        return [card.strip() for card in os.environ[VISIBLE].split(",") if card.strip()]
    if not shutil.which("nvidia-smi"):
        return []
    query = ["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"]
    answer = subprocess.run(query, capture_output=True, text=True)
    return answer.stdout.split() if answer.returncode == 0 else []


def claim_card() -> dict[str, str]:
    """Take a GPU until this process ends, and give the environment that shows only that one.

    A card's first seat is taken before any card's second, and a seat is a lock on a temporary file.
    """
    cards = visible_cards()
    if len(cards) < 2:
        return {}
    seats = ((card, row) for row in itertools.count() for card in cards)
    return {VISIBLE: next(card for card, row in seats if _take_seat(card, row))}


def _take_seat(card: str, row: int) -> bool:
    path = Path(tempfile.gettempdir(), f"arithmoscope-{os.getuid()}-gpu-{digest(card)}-{row}")
    lock = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(lock)
        return False
    return True
