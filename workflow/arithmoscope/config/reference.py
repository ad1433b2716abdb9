"""The tables of docs/settings.md, from the declarations: `python -m arithmoscope.config.reference`."""

import json
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from typing import Any, Literal, get_args, get_origin, get_type_hints

from arithmoscope.config.settings import Settings
from arithmoscope.report.tables import as_markdown

SIGNS = {"ge": "≥", "gt": ">", "le": "≤", "lt": "<"}


def reference() -> str:
    return "\n".join(_sections(Settings(), ""))


def _sections(section: Any, name: str) -> Iterator[str]:
    """A table for the section, then its subsections. Siblings of one class share a table."""
    hints = get_type_hints(type(section))
    rows: list[dict[str, str]] = []
    inner: dict[type, list[str]] = {}
    for field in fields(section):
        value = getattr(section, field.name)
        if is_dataclass(value):
            inner.setdefault(type(value), []).append(field.name)
            continue
        limits = [
            f"{sign} {field.metadata[word]:,}" for word, sign in SIGNS.items() if word in field.metadata
        ]
        options = (hints[field.name], *get_args(hints[field.name]))  # it may be optional
        choices = [choice for kind in options if get_origin(kind) is Literal for choice in get_args(kind)]
        default = "" if value in (None, (), {}) else json.dumps(value).strip('"')
        allowed = ", ".join([*map(str, choices), *limits])
        rows.append(
            {
                "Key": field.name,
                "Default": default,
                "Allowed": allowed,
                "Meaning": field.metadata["description"],
            }
        )
    if rows:
        yield f"### {f'`{name}`' if name else 'At the top'}\n\n{as_markdown(rows)}"
    for keys in inner.values():
        label = keys[0] if len(keys) == 1 else f"{{{', '.join(keys)}}}"
        yield from _sections(getattr(section, keys[0]), f"{name}.{label}".lstrip("."))


if __name__ == "__main__":
    print(reference(), end="")
