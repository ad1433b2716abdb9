"""Keeping trained networks through an edit that changes nothing."""

import json

from arithmoscope.errors import UserError
from arithmoscope.pipeline.plan import Plan, upstream
from arithmoscope.pipeline.staleness import KEPT, Ledger, current_code
from arithmoscope.store.atomic import write_atomically


def keep_networks(plan: Plan) -> int:
    """Declare today's training code equal to the code that made the stored networks, and count what is kept.

    No checkpoint is rewritten. The declaration is a file among the results, and deleting it takes it back.
    """
    before = plan.ledger
    jobs = upstream(plan.trainings)
    stale = [job for job in jobs if before.why_stale(job)]
    earlier: dict[str, set[str]] = {}
    for job in jobs:
        if stored := before.stored(job):
            earlier.setdefault(current_code(job), set()).add(stored.code)
    if any(len(codes) > 1 for codes in earlier.values()):
        raise UserError(
            f"The networks in {plan.root} were made by more than one version of the code, so there is no one "
            "version to keep. Undo the edit, finish the run, then make the edit and keep."
        )
    equal = {now: then for now, (then,) in earlier.items() if before.kept.get(now, now) != then}
    if not equal:
        return 0
    write_atomically(plan.root / KEPT, json.dumps(before.kept | equal, indent=1) + "\n")
    after = Ledger(plan.root)
    return sum(not after.why_stale(job) for job in stale)
