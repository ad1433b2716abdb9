"""Config files as people save them, and the command-line options that name them."""

from collections.abc import Sequence
from functools import reduce
from pathlib import Path
from typing import Any

from bs4 import UnicodeDammit

from arithmoscope.config.layers import merge_configs, nest_dotted_keys
from arithmoscope.config.yaml_text import parse_yaml
from arithmoscope.errors import UserError

DEFAULT_FILE = Path("config.yaml")
OPTIONS = {"--config": "pairs", "-C": "pairs", "--configfile": "files", "--configfiles": "files"}


def read_config(path: Path) -> dict[str, Any]:
    """Read YAML or JSON, in UTF-8, UTF-16 or Windows-1252."""
    try:
        text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    except OSError as error:
        raise UserError(f"Could not read the config {path}: {error.strerror}.") from None
    if text.lstrip().startswith("{"):
        text = text.replace("\t", " ")  # JSON allows tabs, and is otherwise YAML
    config = parse_yaml(text.replace("\N{NO-BREAK SPACE}", " "), str(path))
    if not isinstance(config, dict | None):
        raise UserError(f"{path} must hold lines of `key: value`, with a space after each colon.")
    return nest_dotted_keys(config or {})


def with_default_file(config: dict[str, Any]) -> dict[str, Any]:
    """`config`, laid over this folder's config.yaml if it has one."""
    return merge_configs(read_config(DEFAULT_FILE) if DEFAULT_FILE.exists() else {}, nest_dotted_keys(config))


def split_arguments(arguments: Sequence[str]) -> tuple[dict[str, Any], list[str]]:
    """What Snakemake's --configfile and --config options say, and the other arguments."""
    found: dict[str, list[str]] = {"files": [], "pairs": [], "other": []}
    taking = "other"
    for index, argument in enumerate(arguments):
        if argument == "--":  # all that follows is a target
            found["other"] += arguments[index:]
            break
        option, equals, value = argument.partition("=")
        if option in OPTIONS:
            taking = OPTIONS[option]
            found[taking] += [value] if equals else []
            continue
        names_a_target = found[taking] and not Path(argument).suffix and not Path(argument).is_file()
        if argument.startswith("-") or (not equals if taking == "pairs" else names_a_target):
            taking = "other"
        found[taking].append(argument)
    layers = [read_config(Path(file).expanduser()) for file in found["files"]]
    return reduce(merge_configs, [*layers, *map(read_pair, found["pairs"])], {}), found["other"]


def config_from_arguments(arguments: Sequence[str]) -> dict[str, Any]:
    """The config that a run in this folder would have with these options."""
    config, others = split_arguments(arguments)
    if others:
        raise UserError(f"Expected only --config KEY=VALUE and --configfile FILE, and got {others[0]}.")
    return with_default_file(config)


def read_pair(pair: str) -> dict[str, Any]:
    """Read one KEY=VALUE of --config."""
    key, _, value = pair.partition("=")
    return nest_dotted_keys({key: parse_yaml(value, f"--config {key}", key)})
