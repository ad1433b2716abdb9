"""Forked jobs that start and end side by side, as they do in Snakemake's threads."""

import json
import subprocess
import sys

# A fork imports the main module again. With pytest as that, jobs would be too slow to meet each other's ends.
PROGRAM = """
import json, multiprocessing, os
from concurrent.futures import ThreadPoolExecutor
from arithmoscope.execution.workers import run_process

forks = multiprocessing.get_context("forkserver")
both = forks.Barrier(2)
with ThreadPoolExecutor(4) as threads:
    print(json.dumps([*threads.map(run_process, {jobs})]))
"""


def exit_statuses(jobs):
    command = [sys.executable, "-c", PROGRAM.format(jobs=jobs)]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def test_jobs_that_end_just_as_others_start_keep_their_exit_status():
    statuses = [0, 0, 3] * 100
    assert exit_statuses(f"[forks.Process(target=os._exit, args=(one,)) for one in {statuses}]") == statuses


def test_one_job_does_not_wait_for_the_end_of_another():
    assert exit_statuses("[forks.Process(target=both.wait, args=(60,)) for _ in range(2)]") == [0, 0]
