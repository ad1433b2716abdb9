"""Telling a checkpoint from saved activations, and opening either. Only a checkpoint loads JAX."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from arithmoscope.adapters.options import ReadingOptions
from arithmoscope.adapters.saved import roles
from arithmoscope.adapters.saved.files import (
    SavedArray,
    check_file,
    file_arrays,
    named_arrays,
    read_content,
)
from arithmoscope.adapters.saved.recorded_run import last_recording
from arithmoscope.adapters.saved.splits import TEST, TRAIN
from arithmoscope.adapters.saved.state_dicts import EMBEDDING, find_state_dict, saved_step, without_prefix
from arithmoscope.adapters.saved.trained_task import trained_steps, trained_task
from arithmoscope.errors import UserError
from arithmoscope.modular.models.file_kinds import NETWORK, OWN_NETWORK, RECORDED_RUN, zhong_config_path
from arithmoscope.recordings.recording import Recording
from arithmoscope.store.checkpoints import read_checkpoint, read_header
from arithmoscope.tasks.task import Task

if TYPE_CHECKING:
    from arithmoscope.modular.models.network import Network

LIVE = """    model = YourModel(...)
    model.load_state_dict(torch.load(path))
    arithmoscope.inspect(model, task="a+b mod 113")"""


def load_network(path: str | os.PathLike[str], architecture: "type[Network] | None" = None) -> "Network":
    """A modular network from one of our checkpoints, or from one of Zhong et al.'s.

    A checkpoint of your own architecture needs its class, since nothing that a file names is imported.
    """
    file = Path(path).expanduser()
    if architecture is not None:
        from arithmoscope.modular.models.own import load_own

        return load_own(file, architecture)
    content = read_model_file(file, ReadingOptions())
    if isinstance(content, dict | SavedWeights | Recording):
        raise UserError(
            f"{file} holds arrays, not a checkpoint of ours or of Zhong et al.'s. Give it to `inspect`."
        )
    return content


class SavedWeights(NamedTuple):
    """A state dict in a known naming, with the other arrays of its file and what is to be said of it."""

    name: str
    tensors: Mapping[str, Any]
    beside: Mapping[str, SavedArray]
    step: int | None = None
    notes: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()  # to be raised if it gets the task wrong

    def cannot_run(self, why: str) -> UserError:
        """The refusal of these weights, which shows how to record their model live."""
        return UserError(f"{why} Record the model live instead:\n{LIVE}")


def saved_weights(name: str, content: Any) -> SavedWeights | None:
    """The weights in a file's content, or None if it is not weights.

    Those in any other naming than Nanda's or TransformerLens's are refused.
    """
    located = find_state_dict(content)
    if not located:
        return None
    place, weights = located
    notes = (f"The weights are those of {place}.",) if place else ()
    saved = SavedWeights(name, {}, {}, saved_step(content), notes)
    tensors = without_prefix(weights, EMBEDDING)
    if not tensors:
        shown = roles.list_names([*map(str, weights)][:3])
        raise saved.cannot_run(
            f"{name} holds weights ({shown}) in neither Nanda's nor TransformerLens's naming, so their "
            "architecture is unknown."
        )
    in_memory = {
        key: named_arrays(tensor, key)[key].values if hasattr(tensor, "detach") else tensor
        for key, tensor in tensors.items()
    }
    return saved._replace(tensors=in_memory, beside=split_arrays(content))


def split_arrays(content: Any) -> dict[str, SavedArray]:
    """Only those arrays of a run file that may hold its split."""
    parts = {str(key): item for key, item in content.items()} if isinstance(content, Mapping) else {}
    return named_arrays({key: parts[key] for key in roles.named(parts, (*TRAIN, *TEST))}, "train")


def read_model_file(
    path: Path, reading: ReadingOptions
) -> "Network | Recording | SavedWeights | dict[str, SavedArray]":
    """Open a file as what it is: one of our checkpoints, a state dict, or named arrays."""
    check_file(path)
    kind = checkpoint_kind(path)
    if kind == NETWORK:
        from arithmoscope.modular.models import checkpoint

        return checkpoint.load_network(path)
    if kind == RECORDED_RUN:
        return last_recording(read_checkpoint(path, kind))
    if kind == OWN_NETWORK:
        raise UserError(
            f"{path} is of your own architecture, and code is never imported on a file's word. "
            "In Python: inspect(load_network(path, architecture=YourClass))."
        )
    if kind:
        raise UserError(f"{path} holds a {kind}, not a modular network.")
    content = read_content(path)
    config = zhong_config_path(path)
    if reading.layers or not find_state_dict(content):
        return file_arrays(path, content)
    if path.suffix == ".pt" and config.exists():
        from arithmoscope.modular.models import zhong

        return zhong.load(path)
    hints: tuple[str, ...] = ()
    if path.name.startswith("model_") and path.suffix == ".pt":
        hints = (f"If it is one of Zhong et al.'s checkpoints, it needs {config.name} beside it.",)
    try:
        saved = saved_weights(path.name, content)
    except UserError as error:
        raise UserError("\n".join([str(error), *hints])) from None
    assert saved is not None
    return saved._replace(doubts=hints)


def read_training(path: Path) -> tuple[Task | None, int | None]:
    """The task that the pipeline trained a checkpoint on, and its steps. Other files say neither."""
    if checkpoint_kind(path) != NETWORK:
        return None, None
    checkpoint = read_checkpoint(path, NETWORK)
    has_settings = {"model", "training", "seed"} <= {*checkpoint.provenance.settings}
    if "history/epoch" not in checkpoint.arrays or not has_settings:
        return None, None
    return trained_task(checkpoint), int(trained_steps(checkpoint)[-1])


def checkpoint_kind(path: Path) -> str | None:
    if path.suffix.lower() != ".safetensors":
        return None
    try:
        return str(read_header(path)[0].get("kind"))
    except UserError as error:
        if "format version" in str(error):
            raise
        return None  # someone else's, or damaged: reading its arrays tells which
