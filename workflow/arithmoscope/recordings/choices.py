"""What had to be guessed of how a source is read."""

from collections.abc import Iterable
from typing import Any, NamedTuple


class Choice(NamedTuple):
    """One thing that was settled, and a sentence on what and why.

    `option` and `value` would settle it the same way, where an option of `record` can.
    """

    reason: str
    option: str | None = None
    value: Any = None


def reasons(choices: Iterable[Choice]) -> tuple[str, ...]:
    return tuple(choice.reason for choice in choices if choice.reason)


def as_options(choices: Iterable[Choice]) -> dict[str, Any]:
    return {choice.option: choice.value for choice in choices if choice.option}
