"""Config files as people save them, and the command-line options that name them."""

import codecs
from collections.abc import Sequence
from functools import reduce
from pathlib import Path
from typing import Any

import yaml

from arithmoscope.config.layers import merge_configs, nest_dotted_keys
from arithmoscope.errors import UserError

DEFAULT_FILE = Path("config.yaml")
OPTIONS = {"--config": "pairs", "-C": "pairs", "--configfile": "files", "--configfiles": "files"}


class _Loader(yaml.SafeLoader):
    """Refuses a key that is given twice, where YAML would silently drop the first."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.value in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value} is given twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def _integer(loader: yaml.SafeLoader, node: yaml.ScalarNode) -> int | str:
    """YAML 1.1 would read 010 as eight and 1:30 as ninety. Such text is left for the settings to judge."""
    return int(node.value) if node.value.lstrip("+-").isdecimal() else node.value


_Loader.add_constructor("tag:yaml.org,2002:int", _integer)
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda loader, node: node.value)


def read_config(path: Path) -> dict[str, Any]:
    """YAML or JSON, in UTF-8, UTF-16 or Windows-1252. Tags that would run code are refused."""
    try:
        text = _decode_text(path.read_bytes())
    except OSError as error:
        raise UserError(f"Could not read the config {path}: {error.strerror}.") from None
    if text.lstrip().startswith("{"):
        text = text.replace("\t", " ")  # JSON allows tabs, and is otherwise YAML
    config = _parse_yaml(text.replace("\N{NO-BREAK SPACE}", " "), str(path))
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
    for argument in arguments:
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
    for key, _, value in (pair.partition("=") for pair in found["pairs"]):
        layers.append(nest_dotted_keys({key: _parse_yaml(value, f"--config {key}")}))
    return reduce(merge_configs, layers, {}), found["other"]


def config_from_arguments(arguments: Sequence[str]) -> dict[str, Any]:
    """The config that a run in this folder would have with these options."""
    config, others = split_arguments(arguments)
    if others:
        raise UserError(f"Expected only --config KEY=VALUE and --configfile FILE, and got {others[0]}.")
    return with_default_file(config)


def _decode_text(content: bytes) -> str:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", errors="replace")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        return content.decode("cp1252", errors="replace")


def _parse_yaml(text: str, source: str) -> Any:
    try:
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        hint = " Use spaces, not tabs." if "'\\t'" in str(error.problem) else ""
        raise UserError(f"{source}{line}: {error.problem}.{hint}") from None
    except yaml.YAMLError:
        raise UserError(f"{source} is not text. Save it as YAML, in UTF-8.") from None
