"""Lets Snakemake's own triggers see what only the provenance inside a result shows.

A job's params hold its fingerprint, so Snakemake sees an edit wherever it has a record of the job. For the
rest, every job has one more input, the marker, which each run writes anew. It is `ancient` unless the result
is stale for a reason that Snakemake cannot know: it came from elsewhere, it is damaged, or a file that a
user's code reads has changed.
"""

import atexit
import os
from contextlib import suppress
from functools import cache
from pathlib import Path

from arithmoscope.pipeline.job import SCRIPTS, Job
from arithmoscope.pipeline.notes import write_note
from arithmoscope.pipeline.plan import Plan
from arithmoscope.store.atomic import write_atomically
from arithmoscope.store.memo import SCRATCH

MARKER = SCRATCH / "stale_by_provenance"


class Triggers:
    """Prepares each job's files for Snakemake's look at them. With `touches`, that run is `--touch`."""

    def __init__(self, plan: Plan, touches: bool) -> None:
        self._plan = plan
        self._staleness = plan.staleness
        self._touches = touches
        self._latest = cache(self._put_times_in_order)
        write_atomically(MARKER, plan.run)
        self._marked = MARKER.stat().st_mtime

    def needs_marker(self, job: Job, forced: bool) -> bool:
        """Tell whether the marker must make this job run, and see to it that nothing else does by mistake."""
        self._latest(job)
        changes = self._staleness.changes(job)
        if changes and self._touches:
            atexit.register(self._accept_if_touched, job, self._modified(job))
        if not (changes or forced) or not self._staleness.exists(job):
            return False
        if (
            not forced
            and all(change.in_params for change in changes)
            and self._staleness.note(job) is not None
        ):
            return False
        if self._modified(job) >= self._marked:  # by the clock of another machine
            _set_times([self._plan.path(job.record)], self._marked - 1)
        return True

    def _put_times_in_order(self, job: Job) -> float:
        """Make a current result newer than its inputs and its script, and return the time of its newest file.

        A copy, a checkout or an upgrade changes modification times, and nothing that a job reads.
        """
        inputs = max((self._latest(file.job) for file in job.needs), default=0.0)
        outputs = [path for path in map(self._plan.path, job.results) if path.exists()]
        if not outputs:
            return inputs  # Snakemake then compares these with what was made from the missing file
        benchmark = self._plan.root / "benchmarks" / f"{job.name}.tsv"
        compared = [*outputs, benchmark] if benchmark.exists() else outputs
        oldest = min(path.stat().st_mtime for path in compared)
        is_out_of_order = oldest < inputs or oldest <= _script_time(job.script)
        if is_out_of_order and not self._staleness.changes(job):
            _set_times(compared, None)
        return max(path.stat().st_mtime for path in outputs)

    def _accept_if_touched(self, job: Job, modified_before: float) -> None:
        states = [change.state for change in self._staleness.changes(job) if change.state]
        if states and self._staleness.exists(job) and self._modified(job) > modified_before:
            accepted = [*(self._staleness.note(job) or []), *states]
            write_note(self._plan.path(job.record), self._staleness.provenance(job).fingerprint, accepted)

    def _modified(self, job: Job) -> float:
        return self._plan.path(job.record).stat().st_mtime


@cache
def _script_time(script: str) -> float:
    return (SCRIPTS / script).stat().st_mtime


def _set_times(paths: list[Path], time: float | None) -> None:
    """Set modification times, where that is allowed. None stands for now."""
    with suppress(OSError):
        for path in paths:
            os.utime(path, None if time is None else (time, time))
