"""A user's config, laid over its scale and the defaults, and checked."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from functools import reduce
from pathlib import Path
from typing import Any, get_args

from pydantic import TypeAdapter, ValidationError

from arithmoscope.config.files import read_config
from arithmoscope.config.layers import merge_configs, nest_dotted_keys
from arithmoscope.config.paths import check_output_folder, expand_paths
from arithmoscope.config.settings import Scale, Settings
from arithmoscope.painting.settings.training import RECIPES
from arithmoscope.studies.settings.sweep import Sweep
from arithmoscope.validation import bad_value, refusal, unknown_key

SCALES = Path(__file__).parent / "scales"


def load_settings(config: Mapping[str, Any]) -> Settings:
    """Check a config and fill it in. Later layers win: the defaults, the recipe, the scale, `config`."""
    defaults = asdict(Settings())
    given = expand_paths(nest_dotted_keys(config))
    if isinstance(given.get("sweeps"), dict):
        defaults["sweeps"] = {name: asdict(Sweep()) for name in given["sweeps"]}
    if problems := [*_misfits(given, defaults, (), defaults)]:
        raise refusal(problems)
    scale = given.get("scale", Settings.scale)
    layers = [read_config(SCALES / f"{scale}.yaml"), given] if scale in get_args(Scale) else [given]
    recipe = reduce(merge_configs, layers, defaults)["painting"]["recipe"]
    if str(recipe) in RECIPES:
        layers.insert(0, {"painting": {"training": asdict(RECIPES[recipe])}})
    values = reduce(merge_configs, layers, defaults)
    try:
        settings = TypeAdapter(Settings).validate_python(_with_empty_lists(values, asdict(Settings())))
    except ValidationError as error:
        raise refusal([bad_value(problem) for problem in error.errors()]) from None
    check_output_folder("results", results_root(settings))
    if "publish_to" in given:
        check_output_folder("publish_to", Path(settings.publish_to).expanduser())
    return settings


def results_root(settings: Settings) -> Path:
    return Path(settings.results).expanduser() / settings.scale


def _with_empty_lists(value: Any, default: Any) -> Any:
    """Read a list whose items are all commented out as empty, and leave out an entry's empty keys."""
    if isinstance(value, dict) and isinstance(default, dict):
        return {key: _with_empty_lists(item, default.get(key)) for key, item in value.items()}
    if isinstance(value, list) and default == ():
        return [
            {key: item for key, item in entry.items() if item is not None}
            if isinstance(entry, dict)
            else entry
            for entry in value
        ]
    return () if value is None and isinstance(default, tuple) else value


def _misfits(
    given: dict[str, Any], known: dict[str, Any], at: tuple[str, ...], root: dict[str, Any]
) -> Iterator[str]:
    """Yield what pydantic would explain badly or let through: unknown keys, and values of the wrong build."""
    for key, value in given.items():
        name = ".".join((*at, key))
        if key not in known:
            yield unknown_key((*at, key), known, root)
        elif not isinstance(known[key], dict):
            if isinstance(value, bool) and not isinstance(known[key], bool):
                yield f"{name}: this is not a yes-or-no setting, and it is {str(value).lower()}."
        elif isinstance(value, dict):
            if known[key]:  # otherwise its keys are the user's to choose
                yield from _misfits(value, known[key], (*at, key), root)
        elif value is not None:
            keys = f"with the keys {', '.join(known[key])}" if known[key] else "of names and their values"
            yield f"{name}: {value!r} stands where a section should, {keys}."
