"""Telling a checkpoint from saved activations, and opening either. Only a checkpoint loads JAX."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from arithmoscope.adapters.options import ReadingOptions
from arithmoscope.adapters.saved.files import NamedArrays, check_file, file_arrays, read_content
from arithmoscope.adapters.saved.recorded_run import last_recording
from arithmoscope.adapters.saved.state_dicts import find_state_dict
from arithmoscope.adapters.saved.trained_task import trained_steps, trained_task
from arithmoscope.adapters.saved.weight_files import SavedWeights, saved_weights
from arithmoscope.errors import UserError
from arithmoscope.modular.models.file_kinds import NETWORK, OWN_NETWORK, RECORDED_RUN, zhong_config_path
from arithmoscope.recordings.recording import Recording
from arithmoscope.store.checkpoints import read_checkpoint, read_header
from arithmoscope.store.provenance import NewerFormat
from arithmoscope.tasks.task import Task

if TYPE_CHECKING:
    from arithmoscope.modular.models.network import Network


def load_network(path: str | os.PathLike[str], architecture: "type[Network] | None" = None) -> "Network":
    """A modular network from one of our checkpoints, or from one of Zhong et al.'s.

    A checkpoint of your own architecture needs its class, since nothing that a file names is imported.
    """
    file = Path(path).expanduser()
    if architecture is not None:
        from arithmoscope.modular.models.own import load_own

        return load_own(file, architecture)
    content = read_model_file(file, ReadingOptions())
    if isinstance(content, NamedArrays | SavedWeights | Recording):
        raise UserError(
            f"{file} holds arrays, not a checkpoint of ours or of Zhong et al.'s. Give it to `inspect`."
        )
    return content


def read_model_file(
    path: Path, options: ReadingOptions
) -> "Network | Recording | SavedWeights | NamedArrays":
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
    if options.layers:
        return file_arrays(path, content)
    if (
        path.suffix == ".pt"
        and zhong_config_path(path).exists()
        and find_state_dict(content, options.weights)
    ):
        from arithmoscope.modular.models import zhong

        return zhong.load(path)
    return saved_weights(path.name, content, options, path) or file_arrays(path, content)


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
    except NewerFormat:
        raise
    except UserError:
        return None  # someone else's, or damaged: reading its arrays tells which
