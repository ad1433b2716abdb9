"""Checking a user's settings, and what they are told about those that cannot run."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from arithmoscope.errors import UserError

Settings = TypeVar("Settings")


def refusal(problems: Sequence[str]) -> UserError:
    return UserError(
        "\n".join(["The config cannot run (see docs/settings.md):", *(f"  {p}" for p in problems)])
    )


def unknown_key(key: tuple[str, ...], siblings: Mapping[str, Any], root: Mapping[str, Any]) -> str:
    """Suggest a key beside it, or failing that one of much the same name in another section."""
    everywhere = [*_keys(root)]
    beside = [(*key[:-1], name) for name in get_close_matches(key[-1].lower(), siblings, 1, 0.7)]
    alike = get_close_matches(key[-1].lower(), {known[-1] for known in everywhere}, 1, 0.8)
    elsewhere = sorted(
        (known for known in everywhere if known[-1] in alike), key=lambda known: known[0] != key[0]
    )
    if key[0] == "sweeps" and not beside:
        return f"{'.'.join(key)}: unknown key; a setting of the networks goes under `set` or `vary`."
    if guesses := beside or elsewhere[:4]:
        return f"{'.'.join(key)}: unknown key; did you mean {' or '.join('.'.join(g) for g in guesses)}?"
    return f"{'.'.join(key)}: unknown key; the keys here are {', '.join(siblings)}."


def bad_value(problem: Mapping[str, Any]) -> str:
    """One of pydantic's errors, as a line that gives the key and what is allowed."""
    key = ".".join(map(str, problem["loc"]))
    if problem["type"] == "value_error":
        return f"{key}: {problem['ctx']['error']}".removeprefix(": ")
    allowed = problem["msg"].partition(", unable to")[0].replace("Input should", "should")
    shown = "empty" if problem["input"] is None else repr(problem["input"])
    return f"{key}: {allowed.replace('valid tuple', 'list')}, and it is {shown}."


def did_you_mean(word: str, known: Collection[str]) -> str:
    """The end of a sentence about an unknown word."""
    guesses = get_close_matches(str(word).lower().replace("-", "_"), known, 2, 0.65)
    guesses = guesses or [name for name in known if {*str(word).lower().split("_")} <= {*name.split("_")}][:3]
    return f"did you mean {' or '.join(guesses)}?" if guesses else f"there are {', '.join(known)}."


def checked_value(kind: Any, value: Any, name: str = "") -> Any:
    """The value as one of this type, so that the text `3e-1` is a number where a number is needed."""
    try:
        return _adapter(kind).validate_python(_with_powers_of_ten(value))
    except ValidationError as error:
        problems = (
            {**problem, "loc": (*filter(None, [name]), *problem["loc"])} for problem in error.errors()
        )
        raise UserError(" ".join(map(bad_value, problems))) from None


def checked_section(section: Settings, changes: Mapping[str, Any]) -> Settings:
    """`dataclasses.replace`, with the checks that a config gets."""
    for name, value in changes.items():
        if isinstance(value, bool) and not isinstance(getattr(section, name), bool):
            raise UserError(f"{name}: this is not a yes-or-no setting, and it is {str(value).lower()}.")
    return checked_value(type(section), {**vars(section), **changes}) if changes else section


def _with_powers_of_ten(value: Any) -> Any:
    """Read text such as 1e5 as a number. As text, it would pass for a real number but not a whole one."""
    if isinstance(value, dict):
        return {name: _with_powers_of_ten(item) for name, item in value.items()}
    return float(value) if isinstance(value, str) and re.fullmatch(r"\d+\.?\d*[eE]\+?\d\d?", value) else value


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def _keys(section: Mapping[str, Any], at: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    for name, value in section.items():
        yield (*at, name)
        if isinstance(value, Mapping):
            yield from _keys(value, (*at, name))
