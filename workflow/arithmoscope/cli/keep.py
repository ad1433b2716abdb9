"""Keeping trained networks through an upgrade, or an edit that changes nothing."""

import json
from pathlib import Path

from arithmoscope.errors import UserError
from arithmoscope.pipeline.results import KEPT, Results
from arithmoscope.pipeline.staleness import Staleness
from arithmoscope.store.atomic import write_atomically


def keep_networks(staleness: Staleness) -> int:
    """Declare today's training code equal to the code that made the stored networks, and count what is kept.

    No checkpoint is rewritten. The declaration is a file among the results, and deleting it takes it back.
    """
    results, snakefile = staleness.results, staleness.workflow.globals
    checkpoints = map(Path, snakefile["checkpoints_of"](*snakefile["STUDIES"]))
    stored = [path for path in (results.root / "data/painting.safetensors", *checkpoints) if path.exists()]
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
    equal = {now: then for now, (then,) in earlier.items() if results.kept.get(now, now) != then}
    if not equal:
        return 0
    write_atomically(results.root / KEPT, json.dumps(results.kept | equal, indent=1) + "\n")
    after = Staleness(staleness.workflow, Results(results.root))
    return sum(not after.why_stale(job) for job in stale)
