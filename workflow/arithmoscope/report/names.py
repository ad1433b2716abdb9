"""A variable's name as people read it."""

from collections.abc import Hashable


def name_in_words(name: Hashable) -> str:
    """Write `peak_power` as `peak power`. A name that is no identifier is in words already, and stays."""
    text = str(name)
    return text.replace("_", " ") if text.isidentifier() else text
