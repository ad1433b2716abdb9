"""Forked jobs that start and end side by side, as they do in Snakemake's threads."""

import multiprocessing
import os
from concurrent.futures import ThreadPoolExecutor

from arithmoscope.execution.workers import run_process

FORKS = multiprocessing.get_context("forkserver")


def test_jobs_that_end_just_as_others_start_keep_their_exit_status():
    statuses = [0, 0, 3] * 100
    jobs = [FORKS.Process(target=os._exit, args=(status,)) for status in statuses]
    with ThreadPoolExecutor(4) as threads:
        assert [*threads.map(run_process, jobs)] == statuses


def test_one_job_does_not_wait_for_the_end_of_another():
    both = FORKS.Barrier(2)
    jobs = [FORKS.Process(target=both.wait, args=(60,)) for _ in range(2)]
    with ThreadPoolExecutor(2) as threads:
        assert [*threads.map(run_process, jobs)] == [0, 0]
