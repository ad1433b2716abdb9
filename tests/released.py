"""A released working folder, taken up as the changelog says."""

import shutil

import yaml


def upgrade(release, folder):
    """Copy the folder, and ask in its config for the initial weights and the warm-up that it had."""
    shutil.copytree(release, folder, dirs_exist_ok=True)
    config = yaml.safe_load((folder / "config.yaml").read_text())
    config["modular"]["model"]["initialisation"] = "lecun"
    for sweep in config.get("sweeps", {}).values():
        sweep["set"] |= {"initialisation": "lecun", "warmup_steps": 10}
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
