"""A job's own process: its log, threads, device, provenance and errors."""

import gc
import logging
import os
import platform
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from arithmoscope.errors import UserError
from arithmoscope.pipeline.finished import backup_path, restore_backup
from arithmoscope.pipeline.helpers import watch_helpers
from arithmoscope.pipeline.results import Results
from arithmoscope.source.digests import code_digest, file_digest
from arithmoscope.store.atomic import link_atomically
from arithmoscope.store.provenance import Provenance
from arithmoscope.store.records import write_record

log = logging.getLogger("arithmoscope")


class Job(NamedTuple):
    """A script's inputs by their names in the rule, its first output, and the provenance for that."""

    inputs: dict[str, list[Path]]
    output: Path
    provenance: Provenance
    results: Results
    other_outputs: list[Path]

    def final_provenance(self, beside: Iterable[Path] = ()) -> Provenance:
        """With a digest of each other output, and of any files `beside` them. All must be written by now."""
        written = {self.results.name(path): file_digest(path) for path in (*self.other_outputs, *beside)}
        return replace(self.provenance, outputs=written)

    def write_record(self, beside: Iterable[Path] = (), **content: Any) -> None:
        """Write a first output that is a JSON record. It comes last, and vouches for the others."""
        write_record(self.output, self.final_provenance(beside), **content)


@contextmanager
def run_job(snakemake: Any) -> Iterator[Job]:
    """Set a script's process up, and end it after the block, which is where the script imports its work.

    Most of a short job is importing libraries. Collecting garbage during that, and taking them all apart at
    the end, would add half as much again. JAX also reads its settings as it is imported.
    """
    gc.set_threshold(500_000)
    output, params, seed = Path(snakemake.output[0]), snakemake.params, snakemake.wildcards.get("seed")
    root, gpu = Path(os.path.commonpath([output, snakemake.log[0]])), bool(snakemake.resources.get("gpu"))
    start_log(Path(snakemake.log[0]), name="/".join(output.relative_to(root).with_suffix("").parts[1:]))
    os.environ.update(jax_environment(snakemake.threads, gpu, root))
    try:
        if code_digest(*params.code.modules) != params.code.digest:
            raise UserError(f"The code that makes {output} has been edited since this run began. Run again.")
        results, paths = Results(root), [*map(Path, snakemake.input)]
        provenance = results.new_provenance(
            params.code, params.settings, paths, None if seed is None else int(seed)
        )
        if restore_backup(root, output, provenance):
            log.debug("Took the checkpoint that an earlier job had finished.")
            _end_process()
        if gpu:
            require_gpu()
        named = {
            name: [paths] if isinstance(paths, str) else paths for name, paths in snakemake.input.items()
        }
        inputs = {name: [*map(Path, paths)] for name, paths in named.items()}
        watch_helpers(params.code, results.helpers)
        yield Job(inputs, output, provenance, results, [*map(Path, snakemake.output[1:])])
        if output.suffix == ".safetensors" and "SLURM_JOB_ID" in os.environ:
            link_atomically(output, backup_path(root, output))
        output.with_suffix(".resume").unlink(missing_ok=True)
    except UserError as error:
        log.error("Error: %s", error)
        sys.exit(1)
    except Exception:
        log.exception("This is a fault in the code, not in its input.")
        sys.exit(1)
    _end_process()


def _end_process() -> NoReturn:
    log.debug("Done.")
    logging.shutdown()
    sys.stdout.flush()
    os._exit(0)


def start_log(path: Path, name: str) -> None:
    """Everything goes to the log file. Progress and problems go to the terminal too."""
    logging.raiseExceptions = False  # a log on a full disk must not bury the error that says so
    path.parent.mkdir(parents=True, exist_ok=True)
    file, terminal = logging.FileHandler(path, encoding="utf-8"), logging.StreamHandler()
    file.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    terminal.setFormatter(logging.Formatter("%(job)s: %(message)s", defaults={"job": name}))
    terminal.setLevel(logging.INFO)
    log.setLevel(logging.DEBUG)
    log.propagate = False
    log.addHandler(file)
    log.addHandler(terminal)
    logging.captureWarnings(True)
    logging.getLogger("py.warnings").addHandler(file)
    log.debug("Started on %s.", platform.node())


def jax_environment(threads: int, gpu: bool, root: Path) -> dict[str, str]:
    """What JAX must find in the environment as it is imported. Snakemake limits BLAS itself."""
    unless_set = {
        # One cache a machine, because compiled code may use instructions that another lacks.
        "JAX_COMPILATION_CACHE_DIR": str(root / ".cache" / platform.node()),
        "JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS": "0.05",
        "XLA_PYTHON_CLIENT_PREALLOCATE": "false",
    }
    chosen = {name: os.environ.get(name, value) for name, value in unless_set.items()}
    return chosen | {"PJRT_NPROC": str(threads)} | ({} if gpu else {"JAX_PLATFORMS": "cpu"})


def require_gpu() -> None:
    import jax

    try:
        backend = jax.default_backend()
    except RuntimeError as error:
        backend = f"nothing ({error})"
    if backend != "gpu":
        raise UserError(
            f"This job asked for a GPU, and on {platform.node()} JAX would run on {backend}. "
            "Install JAX's CUDA build (envs/gpu.yaml) and use a machine with a GPU, or set gpu: false."
        )
