"""A job's own process: its log, threads, device, provenance and errors."""

import gc
import logging
import os
import platform
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

from arithmoscope.errors import UserError
from arithmoscope.pipeline.cards import claim_card
from arithmoscope.pipeline.contents import new_provenance
from arithmoscope.pipeline.notes import write_note
from arithmoscope.pipeline.order import Order
from arithmoscope.pipeline.user_files import user_files
from arithmoscope.source.digests import code_digest
from arithmoscope.store.digests import file_digest
from arithmoscope.store.provenance import Provenance
from arithmoscope.store.records import read_provenance, write_record

TERMINAL_LEVEL = (
    "ARITHMOSCOPE_TERMINAL_LEVEL"  # the variable by which a progress bar keeps jobs from writing over it
)

log = logging.getLogger("arithmoscope")


class RunningJob:
    """What a script works with: its `order`, its `inputs` by name, and its first `output`."""

    def __init__(self, order: Order) -> None:
        if code_digest(order.code) != order.code_digest:
            raise UserError(
                f"The code that makes {order.name} has been edited since this run began. Run again."
            )
        self.order = order
        self.settings = order.settings
        self.inputs = {**order.inputs, **order.files}
        self.output = order.outputs[0]
        self._provenance = new_provenance(order)
        if order.user_files:
            user_files().watch(order.code, tuple(order.user_files))

    @property
    def provenance(self) -> Provenance:
        """The provenance for its output, with the files that a user's code has used so far."""
        return replace(self._provenance, helpers=user_files().digests() if self.order.user_files else {})

    def final_provenance(self, beside: Iterable[Path] = ()) -> Provenance:
        """Add a digest of each other output, and of any files `beside` them. All must be written by now."""
        others = (*self.order.outputs[1:], *beside)
        written = {path.relative_to(self.order.root).as_posix(): file_digest(path) for path in others}
        return replace(self.provenance, outputs=written)

    def write_record(self, beside: Iterable[Path] = (), **content: Any) -> None:
        """Write a first output that is a JSON record. It comes last, and vouches for the others."""
        write_record(self.output, self.final_provenance(beside), **content)


@contextmanager
def run_job(snakemake: Any) -> Iterator[RunningJob]:
    """Run a script's block as the job in its params."""
    order = snakemake.params.order
    with job_process(snakemake, order.root):
        yield RunningJob(order)
        write_note(order.outputs[0], read_provenance(order.outputs[0]).fingerprint)


@contextmanager
def job_process(snakemake: Any, root: Path) -> Iterator[None]:
    """Set a script's process up, and end it after the block, which is where the script imports its work.

    Most of a short job is importing libraries. Collecting garbage during that, and taking them all apart at
    the end, would add half as much again. JAX also reads its settings as it is imported.
    """
    gc.set_threshold(500_000)
    start_log(Path(snakemake.log[0]), _short(snakemake.wildcards.name))
    gpu = bool(snakemake.resources.get("gpu"))
    os.environ.update(jax_environment(gpu, root), PJRT_NPROC=str(snakemake.threads))
    if gpu:
        os.environ.update(claim_card())
    try:
        yield
    except UserError as error:
        log.error("Error: %s", error)
        sys.exit(1)
    except ImportError as error:
        log.debug("An import failed.", exc_info=True)
        log.error("Error: a library cannot be imported, so install it again: %s", error)
        sys.exit(1)
    except Exception:
        log.exception("This is a fault in the code, not in its input.")
        sys.exit(1)
    _end_process()


def start_log(path: Path, name: str) -> None:
    """Send everything to the log file, and progress and problems to the terminal too."""
    logging.raiseExceptions = False  # a log on a full disk must not bury the error that says so
    path.parent.mkdir(parents=True, exist_ok=True)
    file = logging.FileHandler(path, encoding="utf-8")
    file.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    terminal = logging.StreamHandler()
    terminal.setFormatter(logging.Formatter("%(job)s: %(message)s", defaults={"job": name}))
    terminal.setLevel(os.environ.get(TERMINAL_LEVEL, logging.INFO))
    log.setLevel(logging.DEBUG)
    log.propagate = False
    log.addHandler(file)
    log.addHandler(terminal)
    logging.captureWarnings(True)
    logging.getLogger("py.warnings").addHandler(file)
    log.debug("Started on %s.", platform.node())


@contextmanager
def logging_for(jobs: Sequence[RunningJob]) -> Iterator[None]:
    """Head the terminal's lines with these jobs, since a process that does many is named after its first."""
    heading = _short(jobs[0].order.name) + (f" and {len(jobs) - 1} more" if jobs[1:] else "")
    log.debug("Working on %s.", heading)

    def head(record: logging.LogRecord) -> bool:
        record.job = heading
        return True

    log.addFilter(head)
    try:
        yield
    finally:
        log.removeFilter(head)


def jax_environment(gpu: bool, root: Path) -> dict[str, str]:
    """List what JAX must find in the environment as it is imported. Snakemake limits BLAS itself."""
    unless_set = {
        # One cache a machine, because compiled code may use instructions that another lacks.
        "JAX_COMPILATION_CACHE_DIR": str(root / ".cache" / platform.node()),
        "JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS": "0.05",
        "XLA_PYTHON_CLIENT_PREALLOCATE": "false",
    }
    environment = {name: os.environ.get(name, value) for name, value in unless_set.items()}
    if not gpu:
        environment["JAX_PLATFORMS"] = "cpu"
    return environment


def _short(name: str) -> str:
    """A job's name, less the folder of its kind."""
    return name.partition("/")[2] or name


def _end_process() -> NoReturn:
    log.debug("Done.")
    logging.shutdown()
    sys.stdout.flush()
    os._exit(0)
