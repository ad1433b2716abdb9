"""A progress bar in place of Snakemake's paragraph on each job. Snakemake finds it by this package's name."""

import logging
import os
from dataclasses import dataclass, field
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn
from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent
from snakemake_interface_logger_plugins.settings import LogHandlerSettingsBase

from arithmoscope.pipeline.running import TERMINAL_LEVEL

ROUTINE = {
    LogEvent.WORKFLOW_STARTED,
    LogEvent.RESOURCES_INFO,
    LogEvent.RUN_INFO,
    LogEvent.JOB_INFO,
    LogEvent.GROUP_INFO,
    LogEvent.JOB_STARTED,
    LogEvent.JOB_FINISHED,
}


@dataclass
class LogHandlerSettings(LogHandlerSettingsBase):
    pages: str = field(default="", metadata={"help": "The pages to name at the end, one a line."})


class LogHandler(LogHandlerBase):
    """Shows warnings and errors whole, and a dry run as it is. Snakemake's log file still has everything."""

    writes_to_stream = True
    writes_to_file = has_filter = has_formatter = needs_rulegraph = False
    settings: LogHandlerSettings

    def __post_init__(self) -> None:
        self._console = Console(stderr=not self.common_settings.stdout)
        columns = ("jobs", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
        self._bar = Progress(*columns, console=self._console, redirect_stdout=False, redirect_stderr=False)
        self._task = self._bar.add_task("", total=None)
        self._shows_all = self.common_settings.dryrun or self.common_settings.verbose
        if not self._shows_all:
            os.environ[TERMINAL_LEVEL] = "WARNING"
        self._pages = [] if self.common_settings.dryrun else [*map(Path, self.settings.pages.splitlines())]

    def emit(self, record: logging.LogRecord) -> None:
        event = getattr(record, "event", None)
        if record.levelno >= logging.ERROR:
            self._pages = []  # which would be an earlier run's
        if self._shows_all or record.levelno >= logging.WARNING or event == LogEvent.SHELLCMD:
            self._print(self.format(record))
        elif event == LogEvent.PROGRESS:
            self._bar.update(self._task, completed=vars(record)["done"], total=vars(record)["total"])
        elif event == LogEvent.JOB_STARTED:
            self._bar.start()
        elif event not in ROUTINE and not self._bar.live.is_started:
            self._print(self.format(record))

    def close(self) -> None:
        if self._bar.live.is_started:
            self._bar.stop()
        for page in filter(Path.exists, self._pages):
            self._print(f"Open {page}")
        self._pages = []
        super().close()

    def _print(self, text: str) -> None:
        self._console.out(text, highlight=False)
