"""Whatever a user hands over, as a network or as a recording of one."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import equinox as eqx
import jax
import numpy as np

from arithmoscope.errors import UserError
from arithmoscope.modular.models import checkpoint, own, zhong
from arithmoscope.modular.models.network import Network, grid_activations
from arithmoscope.modular.settings.user_models import ReadingOptions
from arithmoscope.recordings import roles
from arithmoscope.recordings.arrays import recording_of
from arithmoscope.recordings.files import SavedArray, check_file, named_arrays, read_arrays
from arithmoscope.recordings.limits import limit_exceeded
from arithmoscope.recordings.recording import Recording
from arithmoscope.store.checkpoints import read_header


class Opened(NamedTuple):
    """`origins` says how each layer of a recording was read."""

    name: str
    model: Network | Recording
    origins: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


def opened(source: Any, reading: ReadingOptions, logits: Any = None) -> Opened:
    """`source` is a path, a `Network`, a JAX function of (a, b), or arrays. `logits` is an array of them."""
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        name, source = path.name, _content(path, reading)
    elif isinstance(source, Network):
        name = type(source).__name__
    elif callable(source):
        name = getattr(source, "__name__", type(source).__name__)
        source = named_arrays(_over_grid(source, reading.modulus), "pre")
    else:
        name, source = "arrays", named_arrays(source, "pre")
    if isinstance(source, Network):
        _check_network(name, source, reading, logits)
        return Opened(name, source)
    read = recording_of(source, reading, _add_logits(source, reading.logits if logits is None else logits))
    return Opened(name, read.recording, tuple(read.origins), tuple(read.warnings))


def load_network(path: str | os.PathLike[str], architecture: type[Network] | None = None) -> Network:
    """A modular network from one of our checkpoints, or from one of Zhong et al.'s.

    A checkpoint of your own architecture needs its class, since nothing that a file names is imported.
    """
    file = Path(path).expanduser()
    if architecture is not None:
        return own.load_own(file, architecture)
    if not isinstance(network := _content(file, ReadingOptions()), Network):
        raise UserError(f"{file} holds arrays, not a checkpoint. Give it to `inspect`.")
    return network


def _content(path: Path, reading: ReadingOptions) -> Network | dict[str, SavedArray]:
    check_file(path)
    if kind := _our_kind(path):
        if kind == checkpoint.KIND:
            return checkpoint.load_network(path)
        if kind == own.KIND:
            raise UserError(
                f"{path} is of your own architecture, and code is never imported on a file's word. "
                "In Python: inspect(load_network(path, architecture=YourClass))."
            )
        raise UserError(f"{path} holds a {kind}, not a modular network.")
    arrays = read_arrays(path)
    if reading.layers or not roles.holds_weights(arrays):
        return arrays
    if path.suffix == ".pt" and zhong.config_path(path).exists():
        return zhong.load_zhong(path)
    raise UserError(
        f"{path} holds weights, not activations. If it is one of Zhong et al.'s checkpoints, it needs "
        f"{zhong.config_path(path).name} beside it. Otherwise, run the model on every pair and save its "
        "pre-activations (docs/own-models.md)."
    )


def _our_kind(path: Path) -> str | None:
    if path.suffix.lower() != ".safetensors":
        return None
    try:
        return str(read_header(path)[0].get("kind"))
    except UserError as error:
        if "format version" in str(error):
            raise
        return None  # someone else's, or damaged: reading its arrays tells which


def _check_network(name: str, network: Network, reading: ReadingOptions, logits: Any) -> None:
    if replace(reading, modulus=None) != ReadingOptions() or logits is not None:
        raise UserError(f"{name} is a network. --layout, --position, --layers and --logits are for arrays.")
    if reading.modulus not in (None, network.modulus):
        raise UserError(f"--modulus is {reading.modulus}, and that of {name} is {network.modulus}.")
    widths = [layer.shape[-1] for layer in eqx.filter_eval_shape(grid_activations, network).pre]
    if why := limit_exceeded(network.modulus, widths):
        raise UserError(f"{name} {why}")


def _over_grid(function: Callable[..., Any], modulus: int | None) -> Any:
    if modulus is None:
        raise UserError("A function of (a, b) needs its modulus: inspect(function, modulus=59).")
    if why := limit_exceeded(modulus, []):
        raise UserError(f"The function {why}")
    with jax.default_matmul_precision("highest"):
        return jax.vmap(function)(*np.divmod(np.arange(modulus**2), modulus))


def _add_logits(arrays: dict[str, SavedArray], logits: Any) -> str | None:
    """The name of the logits among `arrays`, to which they are added if they come from elsewhere."""
    if logits is None:
        return roles.logits_name(arrays)
    if not isinstance(logits, str | os.PathLike):
        others = named_arrays(logits, "logits")
    elif str(logits) in arrays:
        return str(logits)
    elif Path(logits).expanduser().exists():
        others = read_arrays(Path(logits).expanduser())
    else:
        raise UserError(
            f"--logits {logits} is neither a file nor one of the arrays: {roles.list_names([*arrays])}."
        )
    name = next(iter(others)) if len(others) == 1 else roles.logits_name(others)
    if name is None:
        raise UserError(
            f"--logits: none of its arrays is named logits. They are: {roles.list_names([*others])}."
        )
    arrays["logits"] = others[name]
    return "logits"
