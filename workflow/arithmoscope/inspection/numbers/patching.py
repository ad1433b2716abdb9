"""Edits of a language model on held-out prompts: moving its answer, and removing the form that makes it."""

from collections.abc import Callable
from functools import partial

import numpy as np
import xarray as xr

from arithmoscope.inspection.numbers.adding import Adding, Gathered
from arithmoscope.interventions.layer_tests import FORMS
from arithmoscope.interventions.parts import LayerParts, scrambled
from arithmoscope.interventions.scores import score
from arithmoscope.recordings.model import LOGITS, Model
from arithmoscope.store.labelled import labelled


def patch_answers(model: Model, gathered: Gathered, each_block: Callable[[int], None]) -> xr.Dataset:
    """After each block in turn, add the difference between another answer's mean and the right one's."""
    task, rng = model.task, np.random.default_rng(0)
    targets = (task.table + rng.integers(1, task.order, task.table.shape)) % task.order
    moved = []
    for block in range(1, sum(site.startswith("stream") for site in model.sites)):
        each_block(block)
        site = f"stream {block}"
        means = gathered.means(site)
        by_answer = np.array([means[task.table == answer].mean(axis=0) for answer in range(task.order)])
        difference = by_answer[targets] - by_answer[task.table]
        random = rng.standard_normal(difference.shape, np.float32)
        random *= np.linalg.norm(difference, axis=-1, keepdims=True) / np.linalg.norm(
            random, axis=-1, keepdims=True
        )
        answers = (
            model.read(LOGITS, {site: partial(np.add, added)}).argmax(axis=-1)
            for added in (difference, random)
        )
        moved.append([(answered == targets).mean() for answered in answers])
    patched, control = np.transpose(moved)
    return xr.Dataset(
        {
            "patched": labelled(
                "block", patched, "share of held-out prompts that get the answer that was aimed at"
            ),
            "patch_control": labelled("block", control, "the same, for a random vector that is as long"),
        }
    )


def remove_form(model: Model, gathered: Gathered, adding: Adding) -> xr.Dataset:
    """Subtract the form's fit in the blocks that make the answer or, without one, their tuned waves."""
    task, form, rng = model.task, adding.dataset.verdict.item(), np.random.default_rng(0)
    removals, controls = {}, {}
    for block in adding.making:
        clusters = {f: cluster for f, cluster in adding.clusters[block - 1].items() if cluster.is_real}
        if form in FORMS:
            clusters = {f: cluster for f, cluster in clusters.items() if cluster.form == form}
        if not clusters:
            continue
        site = f"layer {block}"
        parts = LayerParts(gathered.means(site), task)
        pieces = [
            parts.form(form, f, cluster.neurons) if form in FORMS else parts.harmonics([f], cluster.neurons)
            for f, cluster in clusters.items()
        ]
        piece = np.sum(pieces, axis=0)
        removals[site] = partial(np.add, -parts.only(piece))
        controls[site] = partial(np.add, -parts.only(scrambled(piece, rng)))
    scores = np.array([score(model.read(LOGITS, edits), task) for edits in ({}, removals, controls)])
    if not removals:
        scores[1:] = np.nan
    return xr.Dataset(
        {
            "edited_accuracy": labelled(
                "test", scores[:, 0], "share of held-out prompts with the right remainder"
            ),
            "edited_loss": labelled("test", scores[:, 1], "cross-entropy over the remainders"),
        },
        {"test": ["intact", "form_removed", "control"]},
    )
