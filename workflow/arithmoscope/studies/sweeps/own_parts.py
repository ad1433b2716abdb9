"""A user's own architecture or optimiser, among the settings of a network."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from arithmoscope.errors import UserError
from arithmoscope.source.user_code import UserCode
from arithmoscope.validation import did_you_mean

OPTIONS = {"architecture": "options", "optimiser": "optimiser_options"}  # where each part has its keywords


@dataclass(frozen=True)
class OwnPart:
    """Code that a config names or, from Python, the very object; and the keywords to call it with."""

    code: Any
    options: dict[str, Any]

    @property
    def name(self) -> str:
        if isinstance(self.code, UserCode):
            return self.code.name
        return getattr(self.code, "__name__", type(self.code).__name__)

    def __str__(self) -> str:
        return str(self.code) if isinstance(self.code, UserCode) else f"your own {self.name}"

    def load(self) -> Any:
        return self.code.load() if isinstance(self.code, UserCode) else self.code


def own_part(key: str, changes: Mapping[str, Any], ours: Collection[str]) -> OwnPart | None:
    """Read the setting `key`. It gives None if that is left out, or is one of `ours`."""
    given = changes.get(key)
    if given is None or (isinstance(given, str) and given in ours):
        return None
    if isinstance(given, str) and (".py" in given or ":" in given):
        given = UserCode.parse(given, key)
    elif not (callable(given) or hasattr(given, "init")):
        raise UserError(f"{key}: there is no {given!r}; {did_you_mean(given, ours)} Yours is FILE.py:NAME.")
    return OwnPart(given, _options(OPTIONS[key], changes))


def _options(name: str, changes: Mapping[str, Any]) -> dict[str, Any]:
    """Gather keywords, which come as a mapping or, from a sweep, each under a dotted name."""
    whole = changes.get(name) or {}
    if not isinstance(whole, Mapping):
        raise UserError(f"{name} must be names with their values, such as {{gain: 2}}, and it is {whole!r}.")
    dotted = {key.partition(".")[2]: value for key, value in changes.items() if key.startswith(f"{name}.")}
    return {**whole, **dotted}
