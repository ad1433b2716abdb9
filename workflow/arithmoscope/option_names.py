"""How a message names an option: as an argument in Python, a flag in the shell, or a key in a config."""

import json
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal

Caller = Literal["python", "shell", "config"]

_CALLER: ContextVar[Caller] = ContextVar("caller", default="python")


@contextmanager
def called_from(caller: Caller) -> Iterator[None]:
    """Name options as this caller writes them, in every message that is made meanwhile."""
    token = _CALLER.set(caller)
    try:
        yield
    finally:
        _CALLER.reset(token)


def option(name: str, value: object = None) -> str:
    """Write an option, with any value, as the caller would type it."""
    caller = _CALLER.get()
    if caller == "shell":
        flag = f"--{name.replace('_', '-')}"
        if isinstance(value, bool):
            return flag if value else f"--no-{flag[2:]}"
        return flag if value is None else f"{flag} {shlex.quote(str(value))}"
    if value is None:
        return f"`{name}`"
    return f"{name}={value!r}" if caller == "python" else f"`{name}: {json.dumps(value)}`"
