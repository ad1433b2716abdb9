"""What a step is given."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from inspect import signature
from pathlib import Path
from types import ModuleType
from typing import Any, get_type_hints

from arithmoscope.monitor import Monitor
from arithmoscope.store.provenance import Provenance
from arithmoscope.store.sections import restore_settings


@dataclass(frozen=True)
class Task:
    """A job with its paths resolved. `inputs` holds both other jobs' results and outside files."""

    outputs: tuple[Path, ...]
    inputs: Mapping[str, list[Path]]
    modules: Mapping[str, str]
    provenance: Provenance
    monitor: Monitor
    parts: tuple["Task", ...] = ()  # of a block: its seeds that are still to train

    @property
    def settings(self) -> dict[str, Any]:
        return self.provenance.settings

    def input(self, name: str) -> Path:
        return self.inputs[name][0]

    def output(self, suffix: str) -> Path:
        return next(path for path in self.outputs if path.suffix == suffix)

    def module(self, role: str) -> ModuleType:
        return import_module(self.modules[role])

    def call(self, function: Callable[..., Any], provide: Callable[[str], Any]) -> Any:
        """Call `function`, giving each parameter the settings of that name, or else what `provide` finds."""
        hints = get_type_hints(function)
        arguments = {
            name: restore_settings(hints.get(name), self.settings[name])
            if name in self.settings
            else provide(name)
            for name in signature(function).parameters
        }
        return function(**arguments)
