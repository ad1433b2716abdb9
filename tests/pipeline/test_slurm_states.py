"""The wrappers of sacct and squeue, around fake SLURM programs and under the executor's own queries."""

import os
import shlex
import shutil
import subprocess

import pytest
from snakemake_executor_plugin_slurm.job_status_query import query_job_status_sacct, query_job_status_squeue

from arithmoscope.pipeline.slurm_states import POLLS, watch_for_ended_jobs

QUERIES = {"sacct": query_job_status_sacct, "squeue": query_job_status_squeue}
FORGOTTEN = "slurm_load_jobs error: Invalid job id specified"
UNREACHABLE = "slurm_load_jobs error: Unable to contact slurm controller (connect failure)"


class FakeSlurm:
    """A cluster without accounting whose controller knows no job, until it is given other answers."""

    def __init__(self, folder):
        self.programs = folder / "l'outil $HOME"
        self.wrappers = folder / "mes données" / "slurm"
        self.programs.mkdir()
        self.answers("sbatch")
        self.answers("squeue")
        self.answers("sacct", error="Slurm accounting storage is disabled")
        self.answers("scontrol", error=FORGOTTEN)

    def install(self, name, script):
        (self.programs / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.programs / name).chmod(0o755)

    def answers(self, name, *lines, error=None):
        script = [f"echo {shlex.quote(line)}" for line in lines]
        if error:
            script.append(f"echo {shlex.quote(error)} >&2; exit 1")
        self.install(name, "\n".join(script))

    def poll(self, name, *lines, error=None, run="first-run"):
        """The lines that the executor reads when the program answers so, or None if the poll fails."""
        self.answers(name, *lines, error=error)
        done = subprocess.run(shlex.split(QUERIES[name](run)), capture_output=True, text=True)
        assert done.stderr.strip() == (error or "")
        return done.stdout.splitlines() if done.returncode == 0 else None

    def polls(self, count, name, *lines):
        return [self.poll(name, *lines) for _ in range(count)]


@pytest.fixture
def unwatched(tmp_path, monkeypatch):
    cluster = FakeSlurm(tmp_path)
    monkeypatch.setenv("PATH", str(cluster.programs))
    return cluster


@pytest.fixture
def cluster(unwatched):
    watch_for_ended_jobs(unwatched.wrappers)
    return unwatched


def test_nothing_happens_without_sbatch(unwatched):
    (unwatched.programs / "sbatch").unlink()
    watch_for_ended_jobs(unwatched.wrappers)
    assert os.get_exec_path() == [str(unwatched.programs)]
    assert not unwatched.wrappers.exists()


def test_a_second_call_wraps_nothing_twice(cluster):
    wrapper = (cluster.wrappers / "squeue").read_text()
    watch_for_ended_jobs(cluster.wrappers)
    assert os.get_exec_path() == [str(cluster.wrappers), str(cluster.programs)]
    assert (cluster.wrappers / "squeue").read_text() == wrapper


def test_a_program_that_is_not_installed_gets_no_wrapper(cluster, monkeypatch):
    (cluster.programs / "sacct").unlink()
    monkeypatch.setenv("PATH", str(cluster.programs))
    watch_for_ended_jobs(cluster.wrappers)
    assert shutil.which("sacct") is None
    assert cluster.poll("squeue", "1|RUNNING") == ["1|RUNNING"]


@pytest.mark.parametrize("name", QUERIES)
def test_other_invocations_reach_the_program_unchanged(cluster, name):
    cluster.install(name, 'printf "%s\\n" "$@"; echo warning >&2; exit 3')
    arguments = ["--name", "two words", "", "1|CANCELLED by 0"]
    done = subprocess.run([name, *arguments], capture_output=True, text=True)
    assert (done.stdout.splitlines(), done.stderr, done.returncode) == (arguments, "warning\n", 3)


def test_who_cancelled_a_job_is_dropped(cluster):
    assert cluster.poll("sacct", "1|CANCELLED by 1000", "2|RUNNING") == ["1|CANCELLED", "2|RUNNING"]


@pytest.mark.parametrize("name", QUERIES)
@pytest.mark.parametrize("controller", ["JobId=1 JobState=PREEMPTED Reason=None", FORGOTTEN])
def test_a_job_that_stays_preempted_is_cancelled(cluster, name, controller):
    cluster.answers("scontrol", controller)
    assert cluster.polls(POLLS, name, "1|PREEMPTED") == [["1|PREEMPTED"]] * (POLLS - 1) + [["1|CANCELLED"]]


@pytest.mark.parametrize("controller", ["JobId=1 JobState=PENDING Reason=BeginTime", UNREACHABLE])
def test_a_preempted_job_that_may_be_requeued_is_left_alone(cluster, controller):
    cluster.answers("scontrol", controller)
    assert cluster.polls(POLLS + 1, "sacct", "1|PREEMPTED")[-1] == ["1|PREEMPTED"]


def test_one_missed_poll_is_not_an_end_however_often_it_happens(cluster):
    for _ in range(POLLS):
        assert cluster.poll("squeue", "1|RUNNING", "2|RUNNING") == ["1|RUNNING", "2|RUNNING"]
        assert cluster.poll("squeue", "2|RUNNING") == ["2|RUNNING"]


def test_failed_polls_do_not_count(cluster):
    cluster.poll("squeue", "1|RUNNING")
    for _ in range(POLLS):
        assert cluster.poll("squeue", error=UNREACHABLE) is None
    assert cluster.polls(POLLS, "squeue") == [[]] * (POLLS - 1) + [["1|UNKNOWN"]]


@pytest.mark.parametrize("controller", ["JobId=1 JobState=RUNNING Reason=None", UNREACHABLE])
def test_empty_polls_end_nothing_unless_the_controller_has_forgotten_the_job(cluster, controller):
    cluster.answers("scontrol", controller)
    cluster.poll("squeue", "1|RUNNING")
    assert cluster.polls(POLLS + 1, "squeue") == [[]] * (POLLS + 1)


@pytest.mark.parametrize(
    ("accounted", "reported"),
    [
        ("COMPLETED", "COMPLETED"),
        ("TIMEOUT", "TIMEOUT"),
        ("CANCELLED by 0", "CANCELLED"),
        ("PREEMPTED", "CANCELLED"),
        ("RUNNING", "UNKNOWN"),
    ],
)
def test_a_forgotten_job_has_its_state_from_accounting_even_if_no_poll_saw_it(cluster, accounted, reported):
    cluster.answers("sacct", f"1|{accounted}", "2|PENDING")
    assert cluster.polls(POLLS, "squeue", "2|RUNNING")[-1] == [f"1|{reported}", "2|RUNNING"]


def test_an_end_is_repeated_without_asking_again_and_only_to_its_run(cluster):
    cluster.poll("squeue", "1|RUNNING")
    cluster.polls(POLLS, "squeue")
    cluster.answers("scontrol", error=UNREACHABLE)
    assert cluster.poll("squeue") == ["1|UNKNOWN"]
    assert cluster.poll("squeue", run="second-run") == []
