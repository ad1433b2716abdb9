"""What the page calls its painters. No name shows more of a path than its last folder."""

from collections.abc import Sequence
from pathlib import Path


def full_name(checkpoint: Path, is_shipped: bool = False) -> str:
    """A painter's folder and file, and whether it comes with the package."""
    name = f"{checkpoint.absolute().parent.name}/{checkpoint.stem}"
    if is_shipped:
        return f"{name}, which comes with arithmoscope and was trained by the paper's recipe"
    return name


def labels_of(checkpoints: Sequence[Path]) -> list[str]:
    """The shortest labels that tell painters apart: their folders, their full names, or those numbered."""
    folders = [checkpoint.absolute().parent.name for checkpoint in checkpoints]
    names = [full_name(checkpoint) for checkpoint in checkpoints]
    for labels in (folders, names):
        if len(set(labels)) == len(labels):
            return labels
    return [f"{number}: {name}" for number, name in enumerate(names, start=1)]
