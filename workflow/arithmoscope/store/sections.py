"""Settings that were stored as JSON, back as the dataclasses that they came from."""

from dataclasses import is_dataclass
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints


def restore_settings(kind: Any, value: Any) -> Any:
    """`value` as an instance of `kind`. It was checked before it was stored, so this needs no pydantic."""
    if value is None:
        return None
    if get_origin(kind) in (Union, UnionType):
        return restore_settings(next(option for option in get_args(kind) if option is not NoneType), value)
    if isinstance(kind, type) and is_dataclass(kind):
        hints = get_type_hints(kind)
        return kind(**{name: restore_settings(hints[name], item) for name, item in value.items()})
    if get_origin(kind) is tuple:
        return tuple(restore_settings(get_args(kind)[0], item) for item in value)
    if get_origin(kind) is dict:
        return {name: restore_settings(get_args(kind)[1], item) for name, item in value.items()}
    return value
