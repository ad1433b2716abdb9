"""The record that every stored file carries of how it was made (docs/formats.md)."""

import json
import platform
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from arithmoscope.errors import UserError
from arithmoscope.store.migrations import upgrade_settings

FORMAT_VERSION = 3
KEY = "arithmoscope"
LIBRARIES = ("arithmoscope", "jax", "jaxlib", "equinox", "optax", "numpy", "scipy", "xarray", "ripser")


@dataclass(frozen=True)
class Provenance:
    """How a file was made. docs/formats.md describes each field.

    Format version 1 has no `inputs`, `input_libraries`, `outputs` or `helpers`.
    """

    fingerprint: str = ""
    code: str = ""
    seed: int | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    libraries: dict[str, str] = field(default_factory=dict)
    inputs: dict[str, str] = field(default_factory=dict)
    input_libraries: dict[str, list[str]] = field(default_factory=dict)
    outputs: dict[str, str] = field(default_factory=dict)
    helpers: dict[str, str] = field(default_factory=dict)

    def encode(self) -> str:
        return json.dumps({"format_version": FORMAT_VERSION, **asdict(self)})


def library_versions() -> dict[str, str]:
    """Look up the version of each library that is installed. A machine that only trains lacks some."""
    versions = {"python": platform.python_version()}
    for name in LIBRARIES:
        with suppress(PackageNotFoundError):
            versions[name] = version(name)
    return versions


def versions_behind(records: Iterable[Provenance]) -> dict[str, list[str]]:
    """Every version of each library that made one of these files, or anything that they were made from."""
    found: dict[str, set[str]] = {}
    for record in records:
        for name in {**record.libraries, **record.input_libraries}:
            direct = [record.libraries[name]] if name in record.libraries else []
            found.setdefault(name, set()).update(direct, record.input_libraries.get(name, ()))
    return {name: sorted(versions) for name, versions in found.items()}


def mixed_versions(records: Iterable[Provenance]) -> str:
    """The libraries of which more than one version lies behind these files, in words; "" if there is none."""
    mixed = {name: versions for name, versions in versions_behind(records).items() if len(versions) > 1}
    return "; ".join(f"{name} {' and '.join(versions)}" for name, versions in mixed.items())


class NewerFormat(UserError):
    """A file is of a format that only a later release reads."""


class Damaged(UserError):
    """A file of ours is no longer as it was written."""


def unreadable(path: Path, why: str) -> UserError:
    return UserError(
        f"{path} {why}. Restore it from a copy, or delete it and run again with its path as the target."
    )


def damaged(path: Path, why: str) -> Damaged:
    return Damaged(*unreadable(path, why).args)


def decode(text: str | None, path: Path) -> Provenance:
    """Read the record that was found in `path`; `text` is None if there was none."""
    try:
        record = json.loads(text or "")
        written = record.pop("format_version")
        if written <= FORMAT_VERSION:
            return Provenance(**record | {"settings": upgrade_settings(record["settings"])})
    except (ValueError, KeyError, TypeError, AttributeError):
        raise unreadable(path, "was not written by arithmoscope") from None
    raise NewerFormat(
        f"{path} has format version {written}, and this release reads up to {FORMAT_VERSION}. "
        "Upgrade arithmoscope."
    )
