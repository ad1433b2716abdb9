"""A trained network's checkpoint, whichever study it is from."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from arithmoscope.devices import PRECISION, device_name
from arithmoscope.errors import UserError
from arithmoscope.store.checkpoints import Checkpoint, read_checkpoint, write_checkpoint
from arithmoscope.store.provenance import Provenance, unreadable
from arithmoscope.store.sections import restore_settings
from arithmoscope.store.trees import fill_tree, named_arrays

Model = TypeVar("Model")


class Trained(NamedTuple):
    """What a training leaves: trees of arrays by the prefix of their names, and facts for the header."""

    trees: Mapping[str, object]
    about: Mapping[str, object]


def read_network(path: Path, kind: str, section: type, outline: Callable[[Any], Model]) -> Model:
    """Load a model. `outline` turns the stored settings, a `section`, into one of the right shapes."""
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


def write_network(path: Path, provenance: Provenance, kind: str, trained: Trained) -> None:
    arrays: dict[str, Any] = {}
    for prefix, tree in trained.trees.items():
        arrays |= named_arrays(tree, prefix)
    device = {"device": device_name(), "matmul_precision": PRECISION}
    about = {"kind": kind, "model": provenance.settings.get("model", {}), **device, **trained.about}
    write_checkpoint(path, Checkpoint(arrays, about, provenance))
