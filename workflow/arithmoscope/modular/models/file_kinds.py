"""How the files of modular networks are recognised, which takes no JAX."""

from pathlib import Path

NETWORK = "modular network"
OWN_NETWORK = "network of a user's own architecture"
RECORDED_RUN = "recording of a user's own training loop"


def zhong_config_path(path: str | Path) -> Path:
    """Where the config of Zhong et al.'s `model_ID.pt` belongs."""
    return Path(path).with_name(f"config_{Path(path).stem.removeprefix('model_')}.json")
