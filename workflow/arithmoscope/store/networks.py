"""A trained network's checkpoint, whichever study it is from."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from arithmoscope.errors import UserError
from arithmoscope.store.checkpoints import read_checkpoint
from arithmoscope.store.provenance import unreadable
from arithmoscope.store.sections import restore_settings
from arithmoscope.store.trees import fill_tree

Model = TypeVar("Model")


def read_network(path: Path, kind: str, section: type, outline: Callable[[Any], Model]) -> Model:
    """`outline` turns the stored settings, a `section`, into a model whose arrays need only have shapes."""
    checkpoint = read_checkpoint(path, kind)
    if "failure" in checkpoint.about:
        raise UserError(
            f"{path} holds no weights, because its training failed. {checkpoint.about['failure']}"
        )
    try:
        like = outline(restore_settings(section, checkpoint.about["model"]))
    except (KeyError, TypeError, AttributeError):
        raise unreadable(path, "does not describe its network in a way that this release knows") from None
    return fill_tree(like, checkpoint.under("model"), path)
