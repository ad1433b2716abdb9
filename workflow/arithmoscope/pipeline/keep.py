"""Keeping trained networks through an upgrade, or through an edit that changes nothing."""

from collections.abc import Sequence
from functools import cache

from arithmoscope.pipeline.job import Job
from arithmoscope.pipeline.plan import Plan
from arithmoscope.pipeline.staleness import CODE_CHANGED
from arithmoscope.pipeline.store_care import take_in_everything
from arithmoscope.pipeline.user_files import edited_user_files
from arithmoscope.store.checkpoints import checkpoint_digest, read_checkpoint
from arithmoscope.store.digests import file_digest
from arithmoscope.store.networks import StoredNetwork
from arithmoscope.studies.specification import answers_digest, settings_digest
from arithmoscope.tasks.task import Task, table_file

KEEP_HINT = (
    "Some networks were trained by other code, and stay in the store. If today's code trains the same "
    "networks, as after an upgrade, `arithmoscope keep` keeps them in use."
)


def could_be_kept(plan: Plan, job: Job) -> bool:
    """Tell whether a network would be trained again for its code alone."""
    by_code = any(change.why == CODE_CHANGED for change in plan.staleness.changes(job))
    return by_code and plan.staleness.needs_training(job)


def keep_networks(plan: Plan) -> int:
    """Let each network that the store lacks be one of equal specification by other code, and count them.

    No checkpoint is rewritten, and this lasts only once the plan's fingerprints are saved.
    """
    take_in_everything(plan)
    by_specification: dict[tuple[str, int | None], list[StoredNetwork]] = {}
    for stored in plan.staleness.store:
        by_specification.setdefault((_settings_digest(stored), stored.provenance.seed), []).append(stored)
    kept = 0
    for job in plan.stored_jobs():
        if job.is_copy or plan.staleness.in_store(job):
            continue
        settings = job.training.design.settings_digest if job.training else settings_digest(job.settings, "")
        if earlier := _choose(plan, job, by_specification.get((settings, job.seed), [])):
            plan.fingerprints.keep(job, earlier.provenance.fingerprint)
            kept += 1
    return kept


def _choose(plan: Plan, job: Job, equal: Sequence[StoredNetwork]) -> StoredNetwork | None:
    """Choose the network that is in place if it will do, and otherwise the newest that will."""
    inputs = [plan.staleness.in_store(file.job) for file in job.needs]
    if not all(inputs):
        return None
    suitable = [stored for stored in equal if _was_made_from(plan, stored, job, [*filter(None, inputs)])]
    placed = plan.staleness.store.holding(plan.path(job.record)) if plan.staleness.exists(job) else []
    return next((stored for stored in (*placed, *suitable) if stored in suitable), None)


def _was_made_from(plan: Plan, stored: StoredNetwork, job: Job, inputs: Sequence[StoredNetwork]) -> bool:
    is_of_another_file = stored.provenance.settings.get("file") not in (None, job.settings.get("file"))
    if is_of_another_file or edited_user_files(stored.provenance):
        return False
    contents = [checkpoint_digest(earlier.path) for earlier in inputs]
    if not stored.provenance.inputs:  # format version 1 does not name them, so they must be of that time too
        return {*contents} <= _contents_naming_no_inputs(plan)
    contents += [file_digest(path) for paths in job.files.values() for path in paths]
    return stored.was_made_from(contents)


@cache
def _contents_naming_no_inputs(plan: Plan) -> set[str]:
    """Digest the stored images and painters of format version 1."""
    painting = (stored for stored in plan.staleness.store if "training" not in stored.provenance.settings)
    return {checkpoint_digest(stored.path) for stored in painting if not stored.provenance.inputs}


def _settings_digest(stored: StoredNetwork) -> str:
    settings = stored.provenance.settings
    if "loop" in settings:
        return settings_digest(settings, _stored_answers(stored))
    if "training" not in settings:
        return settings_digest(settings, "")
    if table_file(settings["training"]["task"]) is None:
        return settings_digest(
            settings, _formula_answers(settings["training"]["task"], settings["model"]["modulus"])
        )
    return settings_digest(settings, _stored_answers(stored))


def _stored_answers(stored: StoredNetwork) -> str:
    table = read_checkpoint(stored.path, stored.kind).arrays.get("task/table")
    return "unknown, as its training failed" if table is None else answers_digest(Task.from_table(table))


@cache
def _formula_answers(name: str, modulus: int) -> str:
    return answers_digest(Task.parse(name, modulus))
