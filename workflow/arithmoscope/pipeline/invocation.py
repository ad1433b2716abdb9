"""What Snakemake was asked to do. This is the only module that reads its settings, and it changes none."""

import os
import uuid
from collections.abc import Collection, Mapping
from functools import cached_property, reduce
from pathlib import Path
from typing import Any

from snakemake.cli import parse_config

from arithmoscope.config.files import read_config, read_pair, with_default_file
from arithmoscope.config.layers import merge_configs, nest_dotted_keys

RUN_VARIABLE = "ARITHMOSCOPE_RUN"


class Invocation:
    """One Snakemake process. On a cluster, each job has one too, and only the main process plans."""

    def __init__(self, workflow: Any) -> None:
        self._workflow = workflow
        self.is_main: bool = workflow.is_main_process
        if self.is_main or RUN_VARIABLE not in os.environ:
            os.environ[RUN_VARIABLE] = uuid.uuid4().hex[:8]
        self.run = os.environ[RUN_VARIABLE]

    def config_as_typed(self, config: dict[str, Any]) -> dict[str, Any]:
        """Read the config's files and options again, since Snakemake would take `00417` for a number."""
        given = self._workflow.config_settings
        files = sorted(map(Path, self._workflow.configfiles), key=given.configfiles.__contains__)
        layers = [layer for layer in map(read_config, files) if "__use_yte__" not in layer]
        if given.config_args and parse_config(given.config_args) == given.config:
            layers += map(read_pair, given.config_args)
        else:  # through Snakemake's API, the options were never text
            layers.append(nest_dotted_keys(given.config))
        return with_default_file(reduce(merge_configs, layers, nest_dotted_keys(config)))

    @property
    def has_gpu(self) -> bool:
        """Whether `--resources gpu=N` declares any."""
        return bool(getattr(self._workflow.resource_settings.resources.get("gpu"), "value", 0))

    @property
    def group_sizes(self) -> Mapping[str, int]:
        """How many jobs each group joins, by `--group-components`. Without that, no job is in a group."""
        return self._workflow.group_settings.group_components

    @property
    def uses_conda(self) -> bool:
        return any(method.name == "CONDA" for method in self._workflow.deployment_settings.deployment_method)

    @property
    def locks(self) -> bool:
        return bool(self._workflow.execution_settings.lock)

    @property
    def touches(self) -> bool:
        return bool(self._workflow.touch)

    @property
    def local_cores(self) -> int:
        """The cores on which this process will itself run jobs. A dry run and a cluster's have none."""
        settings = self._workflow.dag_settings
        is_partial = settings.until or settings.omit_from or settings.allowed_rules
        runs_here = self.is_main and self._workflow.local_exec and not (self._workflow.dryrun or self.touches)
        return (self._workflow.resource_settings.cores or 1) if runs_here and not is_partial else 0

    def targets(self) -> Collection[str]:
        return self._workflow.dag_settings.targets

    @property
    def forces_anything(self) -> bool:
        return bool(self._workflow.dag_settings.forceall or self._forced)

    def forces(self, rule: str, output: Path | None = None) -> bool:
        """Tell whether `--forceall`, `--forcerun` or `--force` names a rule, or this output of it."""
        if self._workflow.dag_settings.forceall or rule in self._forced:
            return True
        return output is not None and os.path.abspath(output) in self._forced

    @cached_property
    def _forced(self) -> set[str]:
        settings = self._workflow.dag_settings
        names = {*settings.forcerun, *(settings.targets if settings.forcetargets else ())}
        return {*map(str, names), *map(os.path.abspath, names)}
