"""A trained network's checkpoint, whichever study it is from."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from arithmoscope.devices import PRECISION, device_name
from arithmoscope.errors import UserError
from arithmoscope.monitor import Diverged
from arithmoscope.store.checkpoints import Checkpoint, read_checkpoint, write_checkpoint
from arithmoscope.store.provenance import Provenance, unreadable
from arithmoscope.store.sections import restore_settings
from arithmoscope.store.trees import fill_tree, named_arrays

Model = TypeVar("Model")
History = Mapping[str, np.ndarray]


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


def write_network(
    path: Path,
    provenance: Provenance,
    kind: str,
    model: object,
    history: History,
    beside: Mapping[str, object] | None = None,
    **about: object,
) -> None:
    """`beside` has any further trees of arrays, by the prefix of their names."""
    trees = {"model": model, "history": dict(history), **(beside or {})}
    arrays = {
        name: array for prefix, tree in trees.items() for name, array in named_arrays(tree, prefix).items()
    }
    trained_on = {"device": device_name(), "matmul_precision": PRECISION}
    described = {"kind": kind, "model": provenance.settings["model"], **trained_on, **about}
    write_checkpoint(path, Checkpoint(arrays, described, provenance))


@contextmanager
def divergence_as_result(path: Path, provenance: Provenance, kind: str) -> Iterator[None]:
    """A run that diverges would do so again, so that is its result: summaries name it, and the rest go on."""
    try:
        yield
    except Diverged as error:
        logging.getLogger("arithmoscope").error("Training failed, and this network is left out. %s", error)
        write_network(path, provenance, kind, None, {}, failure=str(error))
