"""How settings are declared.

Sections are standard-library dataclasses, so that training runs where pydantic is not installed;
`arithmoscope.config` has pydantic check them. Modules under a `settings` package are left out of code
digests, because a job is given their values. They must therefore hold fields and checks, never logic.
"""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields, is_dataclass, make_dataclass
from typing import Any, ClassVar, get_type_hints


@dataclass(frozen=True)
class Section:
    """A group of settings. A check across fields goes in `__post_init__`, and raises `UserError`."""

    __pydantic_config__: ClassVar[dict[str, Any]] = {
        "extra": "forbid",
        "allow_inf_nan": False,
        "coerce_numbers_to_str": True,
    }


def setting(default: Any, description: str, **limits: float) -> Any:
    """Declare a field. `limits` are pydantic's: `ge`, `gt`, `le`, `lt`, `min_length`, `max_length`."""
    metadata = {"description": description, **limits}
    if isinstance(default, dict) or is_dataclass(default):
        return field(default_factory=lambda: default, metadata=metadata)
    return field(default=default, metadata=metadata)


def plain_settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Write settings out as a provenance stores them: every field of each section, as JSON's types."""
    return json.loads(json.dumps(dict(settings), default=vars, sort_keys=True))


def differences(section: Any, usual: Any, ignore: Collection[str] = ()) -> list[str]:
    """The fields in which a section departs from another of its kind, in words such as `modulus 60`."""
    changed = {name: value for name, value in vars(section).items() if value != getattr(usual, name)}
    return [
        name if value is True else f"{name} {value}" for name, value in changed.items() if name not in ignore
    ]


def excerpt(section: type, name: str, only: Collection[str]) -> Any:
    """A section with some of the fields of another."""
    hints = get_type_hints(section)
    kept = [
        (item.name, hints[item.name], field(default=item.default, metadata=item.metadata))
        for item in fields(section)
        if item.name in only
    ]
    return make_dataclass(name, kept, bases=(Section,), frozen=True)
