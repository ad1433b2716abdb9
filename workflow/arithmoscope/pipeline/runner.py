"""A job's own process: its threads, device, log and errors."""

import gc
import json
import logging
import os
import platform
import sys
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

from arithmoscope.errors import UserError
from arithmoscope.pipeline import finished
from arithmoscope.pipeline.progress import JobMonitor
from arithmoscope.pipeline.source import code_digest
from arithmoscope.steps.task import Task
from arithmoscope.store.libraries import library_versions
from arithmoscope.store.provenance import Provenance

log = logging.getLogger("arithmoscope")


def execute(order_text: str, threads: int, log_file: str) -> NoReturn:
    """Do the job that `Run.order` describes, and end the process.

    Most of a short job is importing libraries. Collecting garbage during that, and taking them all apart at
    the end, would add half as much again.
    """
    gc.set_threshold(500_000)
    order = json.loads(order_text)
    root = Path(order["root"])
    _start_log(Path(log_file), name=order["outputs"][0].partition("/")[2].rpartition(".")[0])
    _configure_jax(threads, order["gpu"], root)
    try:
        _work(order, root)
    except UserError as error:
        log.error("Error: %s", error)
        sys.exit(1)
    except Exception:
        log.exception("This is a fault in the code, not in its input.")
        sys.exit(1)
    log.debug("Done.")
    logging.shutdown()
    sys.stdout.flush()
    os._exit(0)


def _work(order: dict[str, Any], root: Path) -> None:
    output, held = root / order["outputs"][0], finished.held(root, order["outputs"][0])
    if held.exists() and finished.holds(held, order["fingerprint"]):
        log.debug("Taking the finished checkpoint %s.", held)
        finished.link(held, output)
        return
    if order["from_block"]:  # this job has no GPU, and may be on a login node
        raise UserError(f"{output} is trained in a block of seeds, which has not run. Run again to train it.")
    if code_digest(order["step"], *order["modules"].values()) != order["code_as_planned"]:
        raise UserError(f"The code that makes {output} has been edited since this run began. Run again.")
    if order["gpu"]:
        _require_gpu()
    due = [
        part for part in order["parts"] if not finished.trained(root, part["outputs"][0], part["fingerprint"])
    ]
    parts = tuple(_task(part, root / finished.FOLDER) for part in due)
    task = replace(_task(order, root, *due), parts=parts)
    import_module(order["step"]).run(task)
    if output.suffix == ".safetensors" and "SLURM_JOB_ID" in os.environ:
        finished.link(output, held)
    for done in (task, *parts):
        _state_file(done.outputs).unlink(missing_ok=True)


def _state_file(outputs: tuple[Path, ...]) -> Path:
    return outputs[0].with_suffix(".resume")


def _task(order: dict[str, Any], destination: Path, *parts: dict[str, Any]) -> Task:
    provenance = Provenance(
        fingerprint=order["fingerprint"],
        code=order["code"],
        seed=order["seed"],
        settings=order["settings"],
        libraries=library_versions(),
    )
    outputs = tuple(destination / output for output in order["outputs"])
    inputs = {name: [*map(Path, paths)] for name, paths in order["inputs"].items()}
    # A block's saved state is of the seeds that it is training, not of all that it could.
    resumed = Provenance(fingerprint=" ".join(job["fingerprint"] for job in (order, *parts)))
    monitor = JobMonitor(_state_file(outputs), resumed, order["save_every"])
    return Task(outputs, inputs, order["modules"], provenance, monitor)


def _start_log(path: Path, name: str) -> None:
    """Everything goes to the log file. Progress and problems go to the terminal too."""
    logging.raiseExceptions = False  # a log on a full disk must not bury the error that says so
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


def _configure_jax(threads: int, gpu: bool, root: Path) -> None:
    """JAX reads these when it is imported, which no module has done yet. Snakemake limits BLAS itself."""
    os.environ["PJRT_NPROC"] = str(threads)
    if gpu:
        os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    else:
        os.environ["JAX_PLATFORMS"] = "cpu"
    # One cache a machine, because compiled code may use instructions that another lacks.
    os.environ.setdefault("JAX_COMPILATION_CACHE_DIR", str(root / ".cache" / platform.node()))
    os.environ.setdefault("JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS", "0.05")


def _require_gpu() -> None:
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
