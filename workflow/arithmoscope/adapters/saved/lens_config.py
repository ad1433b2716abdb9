"""What a transformer's weights do not record, read as data from the config that lies beside them."""

import json
from argparse import Namespace
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from arithmoscope.errors import UserError
from arithmoscope.measures.activations import activation_name
from arithmoscope.modular.settings.model import Activation
from arithmoscope.store.torch_file import Skipped

KEYS = ("config", "cfg", "model_config", "model_cfg", "hyper_parameters", "hparams", "args")
OTHER_NAMES = {"act_type": "act_fn", "activation": "act_fn", "num_heads": "n_heads"}
UNSUPPORTED = ("use_NTK_by_parts_rope", "use_yarn_rope", "rope_scaling", "use_logn_attn", "scale_embedding")
LARGEST_FILE = 2**24


@dataclass(frozen=True)
class Architecture:
    """Those of TransformerLens's settings that leave no trace in the weights, by its own names."""

    act_fn: Activation = "relu"
    normalization_type: Literal["LN", "LNPre", "RMS", "RMSPre"] | None = None
    attention_dir: Literal["causal", "bidirectional"] = "causal"
    positional_embedding_type: Literal["standard", "shortformer", "rotary"] = "standard"
    n_heads: int | None = None
    eps: float = 1e-5
    final_rms: bool = False
    use_attn_scale: bool = True
    attn_scale: float = -1
    scale_attn_by_inverse_layer_idx: bool = False
    parallel_attn_mlp: bool = False
    use_local_attn: bool = False
    window_size: int | None = None
    attn_types: tuple[str, ...] | None = None
    rotary_dim: int | None = None
    rotary_base: float = 10_000
    rotary_adjacent_pairs: bool = False
    attn_scores_soft_cap: float = -1
    output_logits_soft_cap: float = -1


class Config(NamedTuple):
    """Some of an architecture's settings, and where they were found."""

    values: Mapping[str, Any] = {}
    source: str = ""


def given_config(config: Any) -> Config:
    """Read the option `config`: a JSON file, a mapping, or a config object."""
    if not isinstance(config, str | Path):
        return Config(_settings(config if isinstance(config, Mapping) else vars(config)), "the config given")
    path = Path(config).expanduser()
    if not path.is_file():
        raise UserError(f"There is no file {path}, to read the config from.")
    return Config(_settings(_read_json(path)), path.name)


def find_config(content: Any, path: Path | None) -> Config:
    """Look for a config in a run file's content, and then in the JSON files beside it."""
    if isinstance(content, Mapping):
        for key in KEYS:
            if values := _settings(content.get(key)):
                return Config(values, f"the file's {key}")
    for file in config_files(path) if path else ():
        if values := _settings(_read_json(file)):
            return Config(values, file.name)
    return Config()


def config_files(path: Path) -> Iterator[Path]:
    """Yield the files beside some weights that may hold their config, most particular first."""
    for name in (path.stem, f"{path.stem}_config", f"{path.stem}_cfg", "config", "cfg"):
        if (file := path.with_name(f"{name}.json")).is_file():
            yield file


def _read_json(path: Path) -> Any:
    if path.stat().st_size > LARGEST_FILE:
        raise UserError(f"{path} is too large to be a config.")
    try:
        return json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} should hold the weights' config, and is not JSON: {error}.") from None


def _settings(config: Any, depth: int = 2) -> dict[str, Any]:
    """Pick the architecture's settings out of a mapping, a pickled object's state, or one that they hold."""
    config = config.state if isinstance(config, Skipped) else config
    config = vars(config) if is_dataclass(config) or isinstance(config, Namespace) else config
    if not isinstance(config, Mapping):
        return {}
    for key in (*KEYS, "model") if depth else ():
        if inner := _settings(config.get(key), depth - 1):
            return inner
    if used := [key for key in UNSUPPORTED if config.get(key)]:
        raise UserError(
            f"The config sets {used[0]}, which saved weights cannot be run with. Give the model live."
        )
    known = {field.name for field in fields(Architecture)}
    renamed = {OTHER_NAMES[key]: value for key, value in config.items() if key in OTHER_NAMES}
    values = renamed | {key: value for key, value in config.items() if key in known}
    if "act_fn" in values:
        values["act_fn"] = activation_name(str(values["act_fn"] or "relu"))
    return values
