"""One config laid over another."""

from collections.abc import Mapping
from typing import Any


def nest_dotted_keys(config: Mapping[Any, Any]) -> dict[str, Any]:
    """Write `a.b: 1` as `a: {b: 1}`."""
    whole: dict[str, Any] = {}
    for key, value in config.items():
        first, *rest = str(key).strip().split(".")
        inner = nest_dotted_keys(value) if isinstance(value, Mapping) else value
        for name in reversed(rest):
            inner = {name: inner}
        whole = merge_configs(whole, {first: inner})
    return whole


def merge_configs(under: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    whole = dict(under)
    for key, value in over.items():
        if isinstance(under.get(key), dict) and (value is None or isinstance(value, dict)):
            whole[key] = merge_configs(under[key], value or {})  # None is a heading with nothing under it
        else:
            whole[key] = value
    return whole
