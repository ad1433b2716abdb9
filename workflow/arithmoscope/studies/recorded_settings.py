"""What the checkpoints of many networks record, said once."""

from collections.abc import Mapping, Sequence
from typing import Any


def shared_and_varied(recorded: Sequence[Mapping[str, Any]]) -> dict[str, dict[str, Any]]:
    """Part some networks' settings into those with one value, and those with a list of several."""
    parts: dict[str, dict[str, Any]] = {"networks": {}, "varied": {}}
    for key in dict.fromkeys(key for settings in recorded for key in settings):
        values = [settings[key] for settings in recorded if key in settings]
        if all(isinstance(value, Mapping) for value in values):
            for part, inner in shared_and_varied(values).items():
                parts[part] |= {key: inner} if inner else {}
            continue
        distinct = [*{repr(value): value for value in values}.values()]
        if len(distinct) == 1:
            parts["networks"][key] = distinct[0]
        else:
            parts["varied"][key] = distinct
    return parts
