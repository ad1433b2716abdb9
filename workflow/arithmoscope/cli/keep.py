"""Keeping trained networks through an upgrade, or an edit that changes nothing."""

import json
from pathlib import Path

from arithmoscope.errors import UserError
from arithmoscope.pipeline.results import KEPT, Results
from arithmoscope.pipeline.staleness import Staleness
from arithmoscope.store.atomic import write_atomically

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
    earlier: dict[str, set[str]] = {}
    for job in jobs:
        earlier.setdefault(job.params.code.digest, set()).add(results.provenance(job.outputs[0]).code)
    if any(len(codes) > 1 for codes in earlier.values()):
        raise UserError(
            f"The networks in {results.root} were made by more than one version of the code, so there is no "
            "one version to keep. Undo the edit, finish the run, then make the edit and keep."
        )
    equal = {now: then for now, (then,) in earlier.items() if results.kept_digests.get(now, now) != then}
    # Format version 1 does not name a painter's inputs. Its images may be gone, or be drawn again already.
    (drawing,) = staleness.jobs_of([images])
    painters = [results.provenance(job.outputs[0]) for job in stale if images in job.inputs]
    redrawn = not images.exists() or results.provenance(images).code == drawing.params.code.digest
    if redrawn and any(not painter.inputs for painter in painters):
        code = drawing.params.code._replace(digest=FIRST_RELEASE_IMAGES)
        equal[staleness.fingerprint(images)] = results.fingerprint(
            code, drawing.params.settings, drawing.inputs, str
        )
    if not equal:
        return 0
    write_atomically(results.root / KEPT, json.dumps(results.kept_digests | equal, indent=1) + "\n")
    after = Staleness(staleness.workflow, Results(results.root))
    return sum(not after.why_stale(job) for job in stale)
