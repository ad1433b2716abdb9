"""Whether a stored result is what its rule would make now, going by the provenance inside the file."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from arithmoscope.pipeline.helpers import edited_helpers
from arithmoscope.pipeline.results import Results
from arithmoscope.source.digests import import_names
from arithmoscope.store.provenance import Damaged


@dataclass(frozen=True, eq=False)
class RuleJob:
    """One of Snakemake's rules with its wildcards filled in. The first output holds the provenance."""

    rule: str
    inputs: list[Path]
    outputs: list[Path]
    params: Any


class Staleness:
    """Reads the rules whose scripts stamp a provenance. Any other is left to Snakemake's own triggers."""

    def __init__(self, workflow: Any, results: Results) -> None:
        self.workflow, self.results, self._jobs = workflow, results, dict[object, RuleJob]()
        self.job_of, self.fingerprint = cache(self._job_of), cache(self._fingerprint)
        self._content = cache(self._current_content)

    @cached_property
    def rules(self) -> list[Any]:
        scripts = {rule: Path(str(rule.basedir), rule.script) for rule in self.workflow.rules if rule.script}
        python = {rule: path for rule, path in scripts.items() if path.suffix == ".py" and path.is_file()}
        return [
            rule for rule, path in python.items() if "arithmoscope.pipeline.job" in import_names("", path)
        ]

    def why_stale(self, job: RuleJob) -> str | None:
        """None if the result is current, or is not there at all."""
        if not job.outputs[0].exists():
            return None
        if always := job.params.get("always"):
            return always
        try:
            stored = self.results.checked_provenance(job.outputs[0])
        except Damaged:
            if self._takes_training(job):
                raise
            return f"damaged: {self.results.name(job.outputs[0])}"
        expected = self.fingerprint(job.outputs[0])
        if stored.fingerprint not in (expected, self.results.kept_digests.get(expected)):
            if changed := [*_changed_keys(stored.settings, job.params.settings)]:
                return f"settings changed: {', '.join(changed)}"
            return "code changed" if stored.code != self.results.code(job.params.code) else "inputs changed"
        for name, was in stored.outputs.items():
            if (now := self._content(name)) != was and (now or self.results.root / name not in job.outputs):
                return f"{'damaged' if now else 'missing'}: {name}"
        if any(self._content(name) not in (None, was) for name, was in stored.inputs.items()):
            return "an input's content changed"
        if edited := edited_helpers(stored):
            return f"code changed: {edited[0]}"
        return None

    def is_kept(self, job: RuleJob) -> bool:
        """Whether `arithmoscope keep` has declared its code, or this one result, equal to an earlier one."""
        kept = self.results.kept_digests
        return job.params.code.digest in kept or self.fingerprint(job.outputs[0]) in kept

    def are_current(self, paths: Iterable[str]) -> bool:
        """Whether all these results are there, and not stale."""
        files = [*map(Path, paths)]
        return all(map(Path.exists, files)) and not any(self.why_stale(job) for job in self.jobs_of(files))

    def jobs_of(self, paths: Iterable[Path]) -> list[RuleJob]:
        return [*dict.fromkeys(filter(None, map(self.job_of, paths)))]

    def _job_of(self, path: Path) -> RuleJob | None:
        rule = next((rule for rule in self.rules if rule.is_producer(path.as_posix())), None)
        if rule is None:
            return None
        wildcards = rule.get_wildcards(path.as_posix())
        if (key := (rule.name, *sorted(wildcards.items()))) not in self._jobs:
            inputs, outputs = rule.expand_input(wildcards)[0], rule.expand_output(wildcards)[0]
            params = rule.expand_params(wildcards, inputs, outputs, None)[0]
            self._jobs[key] = RuleJob(rule.name, [*map(Path, inputs)], [*map(Path, outputs)], params)
        return self._jobs[key]

    def _takes_training(self, job: RuleJob) -> bool:
        """Whether making its output again means training, which need not give the same network."""
        missing = self.jobs_of(path for path in job.inputs if not path.exists())
        trains = self.results.name(job.outputs[0]).startswith("checkpoints/")
        return trains or any(map(self._takes_training, missing))

    def _fingerprint(self, path: Path) -> str:
        if (job := self.job_of(path)) is None:
            return self.results.provenance(path).fingerprint
        return self.results.fingerprint(job.params.code, job.params.settings, job.inputs, self.fingerprint)

    def _current_content(self, name: str) -> str | None:
        """None for an input that is not here. It may have stayed on the cluster."""
        path = self.results.root / name
        try:
            return self.results.content(path) if path.exists() else None
        except Damaged:
            return "damaged"


def _changed_keys(old: Any, new: Any, name: str = "") -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in {**old, **new}:
            yield from _changed_keys(old.get(key), new.get(key), key)
    elif old != new:
        yield name
