"""Fingerprints: digests of all that a job's results are made from. They need no result to exist."""

import json
from functools import cache
from pathlib import Path

from arithmoscope.errors import UserError
from arithmoscope.pipeline.job import Job
from arithmoscope.source.digests import code_digest
from arithmoscope.store.atomic import write_atomically
from arithmoscope.store.digests import digest, file_digest
from arithmoscope.store.memo import once_per_change

KEPT = "kept_code.json"


class Fingerprints:
    """The fingerprint of each job of one results folder.

    `arithmoscope keep` may declare that a network made by earlier code stands for the one that today's would
    make. The job then goes by the earlier fingerprint.
    """

    def __init__(self, root: Path) -> None:
        self._file = root / KEPT
        self._kept = self._read_kept()
        self._known: dict[Job, str] = {}
        self._digest_file = cache(lambda path: once_per_change(file_digest, path))

    def of(self, job: Job) -> str:
        if job not in self._known:
            todays = self._todays(job)
            self._known[job] = self._kept.get(todays, todays)
        return self._known[job]

    def is_kept(self, job: Job) -> bool:
        original = job.needs[0].job if job.is_copy else job
        return self.of(original) != self._todays(original)

    def keep(self, job: Job, earlier: str) -> None:
        """Let a job go by an earlier fingerprint. Ask for those of the jobs that need it only afterwards."""
        self._kept[self._todays(job)] = self._known[job] = earlier

    def save_kept(self) -> None:
        write_atomically(self._file, json.dumps(self._kept, indent=1) + "\n")

    def _todays(self, job: Job) -> str:
        if job.is_copy:
            return self.of(job.needs[0].job)
        if job.training:
            settings = f"{job.training.design.settings_digest} {job.seed}"
        else:
            settings = json.dumps(job.settings, sort_keys=True)
        inputs = [self.of(file.job) for file in job.needs]
        files = [self._digest_file(path) for paths in job.files.values() for path in paths]
        return digest(code_digest(job.code), settings, *inputs, *files)

    def _read_kept(self) -> dict[str, str]:
        if not self._file.exists():
            return {}
        try:
            return {today: str(earlier) for today, earlier in json.loads(self._file.read_bytes()).items()}
        except (ValueError, AttributeError):
            raise UserError(
                f"{self._file} is damaged. Delete it, and run `arithmoscope keep` again."
            ) from None
