"""Jobs that Snakemake's executor would wait on for ever, in a toy workflow on a real Slurm.

The executor's polls grow ten seconds further apart each time, so runs that end alike go side by side.
"""

import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
from one_node_slurm import ACCOUNT, QOS, one_node_slurm

PATIENCE = 300  # seconds, after which a wait is a hang
SNAKEFILE = f"""
from pathlib import Path
from arithmoscope.pipeline.slurm_states import watch_for_ended_jobs

watch_for_ended_jobs(Path(".snakemake/arithmoscope/slurm"))

rule sleep_at_first:
    output: "done"
    resources: slurm_account="{ACCOUNT}", slurm_partition="cpus", qos="{QOS}", runtime=10, mem_mb=1000
    shell: "if mkdir started; then sleep 600; fi; touch done"
"""


@pytest.fixture(scope="module")
def slurm():
    with tempfile.TemporaryDirectory(prefix="slurm") as folder, one_node_slurm(Path(folder)) as environment:
        yield environment


class ToyRun:
    """Snakemake, running one job that sleeps until it is ended and succeeds on its retry."""

    def __init__(self, folder, environment, status_command):
        self.folder = folder
        self.log = folder / "log"
        folder.mkdir()
        (folder / "Snakefile").write_text(SNAKEFILE)
        command = [sys.executable, "-m", "snakemake", "--executor=slurm", "--jobs=1", "--retries=1"]
        command += ["--latency-wait=1", f"--slurm-status-command={status_command}"]
        command += ["--slurm-init-seconds-before-status-checks=1", "--seconds-between-status-checks=1"]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert self.process.poll() is None, self.log.read_text()
            assert time.monotonic() < deadline, self.log.read_text()
            time.sleep(0.5)

    def wait_for_the_job(self):
        self.wait_until((self.folder / "started").exists)

    def wait_for_a_poll_to_see_it(self):
        memories = self.folder / ".snakemake/arithmoscope/slurm"
        self.wait_until(lambda: any(path.read_text() != "[{}, {}]" for path in memories.glob("*.json")))

    def finish(self):
        """Wait for the retry to succeed, and return the log."""
        assert self.process.wait(PATIENCE) == 0, self.log.read_text()
        assert (self.folder / "done").exists()
        assert self.log.read_text().count("has been submitted") == 2
        return self.log.read_text()


@pytest.fixture
def start(slurm, tmp_path):
    """A function that starts a ToyRun, which does not outlive the test."""
    runs = []

    def start_run(status_command, **variables):
        runs.append(ToyRun(tmp_path / f"toy run {len(runs)}", slurm | variables, status_command))
        return runs[-1]

    yield start_run
    for run in runs:
        run.process.kill()
        run.process.wait()
    call(slurm, "scancel", "--user=root")


def call(slurm, *command):
    return subprocess.check_output(command, env=slurm, text=True)


def test_a_cancelled_job_is_retried_under_sacct(slurm, start):
    run = start("sacct")
    run.wait_for_the_job()
    assert call(slurm, "squeue", "--noheader", "--format=%q").split() == [QOS]
    call(slurm, "scancel", "--user=root")
    assert "SLURM status is: 'CANCELLED'" in run.finish()


def test_a_preempted_job_that_is_not_requeued_is_retried(slurm, start):
    runs = [start("squeue"), start("sacct")]
    for run in runs:
        run.wait_for_the_job()
    call(slurm, "sbatch", "--partition=urgent", "--cpus-per-task=2", "--output=/dev/null", "--wrap=true")
    for run in runs:
        assert "SLURM status is: 'CANCELLED'" in run.finish()


def test_a_job_that_squeue_has_forgotten_is_retried_with_or_without_accounting(slurm, start, tmp_path):
    (tmp_path / "sacct").write_text("#!/bin/sh\necho Slurm accounting storage is disabled >&2\nexit 1\n")
    (tmp_path / "sacct").chmod(0o755)
    accounted = start("squeue")
    unaccounted = start("squeue", PATH=f"{tmp_path}:{slurm['PATH']}")
    for run in (accounted, unaccounted):
        run.wait_for_the_job()
        run.wait_for_a_poll_to_see_it()
        run.process.send_signal(signal.SIGSTOP)
    call(slurm, "scancel", "--user=root")
    accounted.wait_until(lambda: not call(slurm, "squeue", "--noheader", "--states=all"))
    for run in (accounted, unaccounted):
        run.process.send_signal(signal.SIGCONT)

    assert "SLURM status is: 'CANCELLED'" in accounted.finish()
    assert "MissingOutputException" in unaccounted.finish()
