"""Trained networks, held where Snakemake does not look until the run has succeeded.

When one job of a cluster group fails, Snakemake deletes the outputs of all and runs them again. With a second
link to each finished checkpoint here, that costs nothing. A block of seeds hands over its own the same way.
"""

from pathlib import Path

from arithmoscope.errors import UserError
from arithmoscope.store import links

FOLDER = ".finished"


def held(root: Path, record: str) -> Path:
    return root / FOLDER / record


def holds(path: Path, fingerprint: str) -> bool:
    """Whether `path` is a whole checkpoint with this fingerprint."""
    return _fingerprint(path) == fingerprint


def trained(root: Path, record: str, fingerprint: str) -> bool:
    """Whether this network is in its place, or held."""
    return holds(root / record, fingerprint) or holds(held(root, record), fingerprint)


def link(source: Path, target: Path) -> None:
    links.link(source, target)
    target.touch()  # Snakemake insists that an output is newer than the inputs


def release(root: Path) -> None:
    """Let go of every checkpoint that has reached its place, and of the blocks' records."""
    for path in [*(root / FOLDER).glob("checkpoints/**/*.safetensors")]:
        if _fingerprint(root / path.relative_to(root / FOLDER)) == _fingerprint(path):
            path.unlink()
    for record in [*(root / FOLDER).glob("blocks/*/*.json")]:
        record.unlink()


def _fingerprint(path: Path) -> str | None:
    from arithmoscope.store.checkpoints import read_header  # most jobs never need it

    try:
        return read_header(path)[1].fingerprint
    except UserError:
        return None
