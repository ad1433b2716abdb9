"""What a job's script is told. It loads nothing heavy, since every job's process unpickles one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arithmoscope.source.digests import Code

if TYPE_CHECKING:
    from arithmoscope.studies.specification import Design


@dataclass(frozen=True)
class Storing:
    """How a job uses the store. A `forced` job takes only what this same run has added."""

    forced: bool
    save_every: float
    design: Design | None
    trains: bool  # false where a block has done that


@dataclass(frozen=True)
class Order:
    """A `Job`, with real paths in place of other jobs, and with its digests as they were when planned."""

    name: str
    run: str  # a word that is the same in every process of one run
    script: str
    root: Path
    outputs: Sequence[Path]
    inputs: Mapping[str, Sequence[Path]]
    files: Mapping[str, Sequence[Path]]
    settings: Mapping[str, Any]
    seed: int | None
    modules: Sequence[str | Path]
    sources: Mapping[str, Path]
    user_files: Sequence[Path]
    code: Code
    code_digest: str
    fingerprint: str
    storing: Storing | None
    ahead: Sequence[Order] = ()  # for a training, the analyses that its process makes afterwards

    def __repr__(self) -> str:
        """Show the name alone. Snakemake's report puts params in a script, which a user's text could end."""
        return f"Order({self.name})"
