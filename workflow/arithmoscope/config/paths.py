"""The settings that name a file or a folder."""

import os
from collections.abc import Mapping
from pathlib import Path
from string import Template
from typing import Any

from arithmoscope.validation import refusal

PATHS = {"results", "publish_to", "own_analyses", "zhong_folder", "mnist_folder", "file", "logits", "source"}
PATHS |= {"task", "train", "architecture", "optimiser"}  # which may name files


def expand_paths(value: Any, at: tuple[str, ...] = ()) -> Any:
    """A config with each `$NAME` in a path filled in from the environment, as a shell would."""
    if isinstance(value, Mapping):
        return {
            key: item if key.endswith("options") else expand_paths(item, (*at, key))
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [expand_paths(item, at) for item in value]
    if not (isinstance(value, str) and at[-1] in PATHS):
        return value
    key, unset = ".".join(at), [name for name in Template(value).get_identifiers() if not os.getenv(name)]
    if "\0" in value or "\n" in value:
        raise refusal([f"{key}: a path must be one line of text."])
    if unset and not os.path.exists(value):
        raise refusal([f"{key}: the environment variable {unset[0]} is not set, and it is {value!r}."])
    if os.path.expanduser(expanded := os.path.expandvars(value)).startswith("~"):
        raise refusal([f"{key}: there is no user {Path(expanded).parts[0][1:]}, and it is {value!r}."])
    return expanded


def check_output_folder(key: str, folder: Path) -> None:
    if {"{", "}"} & {*str(folder)}:
        raise refusal([f"{key}: Snakemake would take the braces in {folder} for a wildcard. Leave them out."])
    if files := [path for path in (folder, *folder.parents) if os.path.isfile(path)]:
        raise refusal([f"{key}: {files[0]} is a file, where a folder is needed."])
    if any(len(os.fsencode(part)) > 255 for part in folder.parts):
        raise refusal([f"{key}: a folder's name may have at most 255 bytes."])
