"""Starting our jobs as forks of one process that has imported the libraries, which is most of a short job.

Each job still has a process of its own, and imports this package's code afresh.
"""

import multiprocessing
import multiprocessing.forkserver
import os
import subprocess
import sys
import threading
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Any

from snakemake.benchmark import benchmarked
from snakemake.script import PythonScript

from arithmoscope.pipeline.job import jax_environment
from arithmoscope.pipeline.staleness import Staleness

FEWEST_JOBS = 5  # fewer would not earn back the import of libraries that they do not need
SERVER_MB = 450
THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMEXPR_NUM_THREADS")
SERVER = "arithmoscope.execution.warm_process"
# Starting a process also reads the exit status of every one that has ended. A status can be read only once,
# and a second thread that reads at the same moment records 255 in its place.
READING_STATUS = threading.Lock()


def fork_jobs(staleness: Staleness) -> None:
    """A job with a GPU, more threads or an environment of its own starts as usual. So does any on macOS."""
    workflow, ours = staleness.workflow, {rule.name for rule in staleness.rules}
    build_dag, start_afresh = workflow._build_dag, PythonScript.execute_script

    def execute_script(script: Any, path: str, edit: bool = False) -> None:
        elsewhere = script.conda_env or script.container_img or script.env_modules or script.shadow_dir
        if script.rulename not in ours or script.threads != 1 or script.resources.get("gpu") or elsewhere:
            return start_afresh(script, path, edit)
        process = multiprocessing.get_context("forkserver").Process(target=_run_script, args=(path,))
        if status := run_process(process, script.bench_record):
            raise subprocess.CalledProcessError(status, path)
        return None

    def build_dag_and_warm_up() -> None:
        build_dag()
        if sys.platform == "linux" and len(workflow.dag) >= FEWEST_JOBS and _start_server(staleness):
            PythonScript.execute_script = execute_script

    workflow._build_dag = build_dag_and_warm_up


def run_process(process: BaseProcess, bench_record: Any = None) -> int | None:
    """Start a process and return its exit status. Snakemake calls this from one thread for each job."""
    with READING_STATUS:
        process.start()
    with benchmarked(process.pid if bench_record else False, bench_record):
        wait([process.sentinel])
    with READING_STATUS:
        process.join()
        return process.exitcode


def _start_server(staleness: Staleness) -> bool:
    """Libraries read their settings as they are imported, so it starts in a job's environment."""
    usual = os.environ.copy()
    os.environ.update(jax_environment(1, False, staleness.results.root), **dict.fromkeys(THREADS, "1"))
    os.environ["PYTHONSAFEPATH"] = "1"  # else a user's file in this folder could stand in for a library
    try:
        multiprocessing.set_forkserver_preload([SERVER])
        multiprocessing.forkserver.ensure_running()
    except OSError:  # it needs a socket in the temporary folder, whose path may be too long for one
        return False
    finally:
        os.environ.clear()
        os.environ.update(usual)
    return True


def _run_script(path: str) -> None:
    sys.modules[SERVER].run_script(path)
