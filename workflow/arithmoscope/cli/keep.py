"""Keeping trained networks through an upgrade, or an edit that changes nothing."""

import json
from collections import Counter
from pathlib import Path

from arithmoscope.cli.status import upstream_jobs
from arithmoscope.pipeline.results import KEPT, Results
from arithmoscope.pipeline.staleness import RuleJob, Staleness
from arithmoscope.store.atomic import write_atomically
from arithmoscope.store.provenance import Provenance

FIRST_RELEASE_IMAGES = "a3c71576ec6099f57c7d"  # the digest of the code that drew them in format version 1


def keep_networks(staleness: Staleness) -> int:
    """Declare today's training code equal to the code that made the stored networks, and count what is kept.

    No checkpoint is rewritten. The declaration is a file among the results, and deleting it takes it back.
    """
    results, snakefile = staleness.results, staleness.workflow.globals
    images = results.root / "data/painting.safetensors"
    checkpoints = map(Path, snakefile["checkpoints_of"](*snakefile["STUDIES"]))
    stored = [path for path in (images, *checkpoints) if path.exists()]
    jobs = staleness.jobs_of(stored)
    stale = [job for job in jobs if staleness.why_stale(job)]
    earlier: dict[str, list[Provenance]] = {}
    for job in jobs:
        earlier.setdefault(job.params.code.digest, []).append(results.provenance(job.outputs[0]))
    usual = {now: _usual_code(made, results.kept_digests.get(now, now)) for now, made in earlier.items()}
    equal = {now: then for now, then in usual.items() if results.kept_digests.get(now, now) != then}
    # Format version 1 does not name a painter's inputs. Its images may be gone, or be drawn again already.
    (drawing,) = staleness.jobs_of([images])
    painters = [results.provenance(job.outputs[0]) for job in stale if images in job.inputs]
    redrawn = not images.exists() or results.provenance(images).code == drawing.params.code.digest
    if redrawn and any(not painter.inputs for painter in painters):
        code = drawing.params.code._replace(digest=FIRST_RELEASE_IMAGES)
        equal[staleness.fingerprint(images)] = results.fingerprint(
            code, drawing.params.settings, drawing.inputs, str
        )
    after = Staleness(staleness.workflow, Results(results.root))
    after.results.kept_digests |= equal
    # Inputs come first, since a file's fingerprint follows from theirs.
    for job, behind in upstream_jobs(after, after.jobs_of(stored)).items():
        _keep_singly(job, behind, after)
    if after.results.kept_digests == results.kept_digests:
        return 0
    write_atomically(results.root / KEPT, json.dumps(after.results.kept_digests, indent=1) + "\n")
    return sum(not after.why_stale(job) for job in stale)


def _usual_code(made: list[Provenance], current: str) -> str:
    """The version that today's code is to stand for. Files that name no inputs cannot all be kept singly."""
    counts = Counter(one.code for one in [one for one in made if not one.inputs] or made)
    return current if current in counts else counts.most_common(1)[0][0]


def _keep_singly(job: RuleJob, behind: list[RuleJob], staleness: Staleness) -> None:
    """Keep a file of any other version, if it has today's settings and was made from today's inputs."""
    results, path = staleness.results, job.outputs[0]
    if not all(one.exists() for one in (path, *job.inputs)):
        return
    stored = results.provenance(path)
    if (
        stored.code != results.code(job.params.code)
        and stored.settings == job.params.settings
        and stored.inputs == results.contents(job.inputs)
        and not any(map(staleness.why_stale, behind))
    ):
        results.kept_digests[staleness.fingerprint(path)] = stored.fingerprint
