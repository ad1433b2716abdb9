"""How settings are declared.

Sections are standard-library dataclasses, so that training runs where pydantic is not installed;
`arithmoscope.config` has pydantic check them. Modules under a `settings` package are left out of code
digests, because a job is given their values. They must therefore hold fields and checks, never logic.
"""

from dataclasses import dataclass, field, is_dataclass
from typing import Any, ClassVar


@dataclass(frozen=True)
class Section:
    """A group of settings. A check across fields goes in `__post_init__`, and raises `UserError`."""

    __pydantic_config__: ClassVar[dict[str, Any]] = {"extra": "forbid", "allow_inf_nan": False}


def setting(default: Any, description: str, **limits: float) -> Any:
    """Declare a field. `limits` are pydantic's: `ge`, `gt`, `le`, `lt`, `min_length`, `max_length`."""
    metadata = {"description": description, **limits}
    if isinstance(default, dict) or is_dataclass(default):
        return field(default_factory=lambda: default, metadata=metadata)
    return field(default=default, metadata=metadata)
