"""What a user is told about a config that cannot run."""

from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

from arithmoscope.errors import UserError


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


def _keys(section: Mapping[str, Any], at: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    for name, value in section.items():
        yield (*at, name)
        if isinstance(value, Mapping):
            yield from _keys(value, (*at, name))
