"""`track`, as both Python and the command line call it."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import xarray as xr

from arithmoscope.adapters.saved.weight_files import CannotRun
from arithmoscope.errors import UserError
from arithmoscope.inspection.api import cluster_settings
from arithmoscope.inspection.json_object import as_json
from arithmoscope.inspection.measure import measure_recording
from arithmoscope.inspection.tracking.checkpoints import Checkpoint, Series, find_checkpoints
from arithmoscope.inspection.tracking.events import find_events
from arithmoscope.inspection.tracking.recorder import Recorder
from arithmoscope.instruments.curves import STRUCTURE
from arithmoscope.instruments.harmonics import logit_harmonics
from arithmoscope.instruments.progress import MEASURES
from arithmoscope.modular.settings.analysis import ClusterSettings
from arithmoscope.option_names import option
from arithmoscope.progress_bar import progress_bar
from arithmoscope.recordings.recording import Recording
from arithmoscope.store.digests import digest
from arithmoscope.store.labelled import labelled
from arithmoscope.tasks.splits import Split
from arithmoscope.tasks.task import TaskLike, given_task

LIVE_SERIES = """    recorder = arithmoscope.Recorder(model, "a+b mod 113")
    for step, path in your_checkpoints:
        model.load_state_dict(torch.load(path))
        recorder(step)
    arithmoscope.track(recorder)"""


def track(
    source: Any,
    *,
    task: TaskLike | None = None,
    train: Any = None,
    gradients: bool = False,
    smallest: int = ClusterSettings.smallest,
    live_threshold: float = ClusterSettings.live_threshold,
    **options: Any,
) -> xr.Dataset:
    """Measure the checkpoints of one run, one at a time. docs/tracking.md lists what the dataset holds.

    The last checkpoint settles the task, how pairs are written, and the key harmonics, for all of them.

    Args:
        source: A folder of checkpoints or a list of their files; a run file that holds many; a `Recorder`;
            what `train` returns; a dict of anything that `record` takes, by step; or recordings that know
            their steps.
        task, train, options: How each checkpoint is read, as for `record`.
        gradients: Whether gradient symmetricity is measured too, which is slow.
        smallest, live_threshold: Which neurons count, as for `inspect`.
    """
    settings = cluster_settings(smallest, live_threshold)
    if hasattr(source, "checkpoints"):
        source = source.checkpoints()
    if isinstance(source, Iterator):  # it can be gone through only once, and the last must come first
        recordings = source
        source = Recorder()
        for index, recording in enumerate(recordings):
            if not isinstance(recording, Recording):
                return track(
                    [recording, *recordings],
                    task=task,
                    train=train,
                    gradients=gradients,
                    **vars(settings),
                    **options,
                )
            source.save(index if recording.step is None else recording.step, recording)
    series = find_checkpoints(source.folder if isinstance(source, Recorder) else source)
    if isinstance(source, Recorder):
        series = series._replace(name="recorded run", warnings=source.warnings)
        if task is None:
            task = source.task
    options |= {
        "task": given_task(task),
        "train": train,
        "gradients": gradients,
    }
    with progress_bar(len(series.checkpoints)) as show:
        run = _measure_series(series, options, settings, show)
    return run.assign_attrs(notes="\n".join(source.notes)) if isinstance(source, Recorder) else run


def _measure_series(
    series: Series, options: dict[str, Any], settings: ClusterSettings, show: Callable[[int, str], None]
) -> xr.Dataset:
    """Measure each checkpoint, from the last to the first, and join the results along `step`."""
    rows: list[xr.Dataset] = []
    last: Recording | None = None
    key: list[int] = []
    failures = []
    steps_by_content: dict[str, list[int]] = {}
    for done, checkpoint in enumerate(reversed(series.checkpoints)):
        show(done, checkpoint.name)
        try:
            recording = _load(checkpoint, options, last)
        except UserError as error:
            failures.append((checkpoint.name, error))
            continue
        if last is None:
            split = recording.split or _split_elsewhere(series, checkpoint, options, recording)
            recording = recording.with_split(split)
            key = np.flatnonzero(logit_harmonics(recording).get("is_key", [])).tolist()
            last = replace(recording, pre=(), post=(), logits=None, readout=None, gradient_cosines=None)
        inspection = measure_recording(recording, settings, key, brief=True)
        inspection.attrs["untested"] = "track only measures. `inspect` tests a checkpoint"
        steps_by_content.setdefault(_content(recording), []).insert(0, checkpoint.step)
        del recording
        rows.append(_row(inspection).expand_dims(step=[checkpoint.step]))
    if last is None:
        why = failures[0][1]
        remedy = (
            f"{why.why} Record the model live instead:\n{LIVE_SERIES}" if isinstance(why, CannotRun) else why
        )
        raise UserError(f"No checkpoint could be read. {remedy}")
    run = xr.concat(rows[::-1], "step", data_vars="all", coords="minimal", compat="override", join="outer")
    if "logit_similarity" in run:
        run["is_key"] = labelled(
            "frequency", np.isin(range(run.sizes["frequency"]), key), "whether it is key at the end"
        )
    events = find_events(run, last.task.harmonics)
    passed_over = [f"Passed over {name}: {' '.join(str(why).split())}" for name, why in reversed(failures)]
    warnings = [
        *_identical(steps_by_content.values()),
        *series.warnings,
        *passed_over,
        *last.warnings,
        *_what_is_missing(run, last),
    ]
    return run.assign(
        {name: labelled("", step, "the step, or NaN") for name, step in events.items()}
    ).assign_attrs(
        source=series.name,
        task=last.task.name,
        task_source=last.task_source,
        notes="\n".join(last.notes),
        warnings="\n".join(dict.fromkeys(warnings)),
        **vars(settings),
    )


def _load(checkpoint: Checkpoint, options: dict[str, Any], last: Recording | None) -> Recording:
    """Record a checkpoint, with what the `last` one settled.

    An early checkpoint answers at random, and so shows neither its task nor how it is to be read.
    """
    if last is None:
        return checkpoint.load(**options)
    recording = checkpoint.load(**options | {**last.settled, "task": replace(last.task, split=None)})
    return replace(recording.with_split(recording.split or last.split), task_source=last.task_source)


def _content(recording: Recording) -> str:
    return digest(
        *(values.tobytes() for values in (*recording.pre[:1], recording.logits) if values is not None)
    )


def _identical(groups: Iterable[list[int]]) -> Iterator[str]:
    for steps in groups:
        if len(steps) > 1:
            yield (
                f"{len(steps)} checkpoints, from step {steps[0]:,} to {steps[-1]:,}, are identical, so the "
                "steps of any events may be wrong. A state dict that is kept without a copy follows the "
                "training."
            )


def _split_elsewhere(
    series: Series, final: Checkpoint, options: dict[str, Any], last: Recording
) -> Split | None:
    """Look for the split outside the last checkpoint.

    It may be saved only at the start, or in a file of its own, in the checkpoints' order of rows.
    """
    for path in series.splits:
        try:
            return _load(final, options | {"gradients": False, "train": path}, last).split
        except UserError as error:
            series.warnings.append(f"Found no split in {path.name}. {error}")
    try:
        return _load(series.checkpoints[0], options | {"gradients": False}, last).split
    except UserError:  # which is reported when its turn comes
        return None


def _row(inspection: xr.Dataset) -> xr.Dataset:
    """What is followed through training, and the whole of the inspection as JSON."""
    names = ["accuracy", *MEASURES, *STRUCTURE, "logit_similarity", "logits_explained", "verdict"]
    row = inspection[[name for name in names if name in inspection]].drop_attrs(deep=False)
    metrics = inspection[["gradient_symmetricity", "distance_irrelevance"]].sel(statistic="avg", drop=True)
    described = labelled("", json.dumps(as_json(inspection)), "as `inspect --json` gives it")
    row = row.assign(metrics).assign(inspection=described)
    if "verdict" not in inspection:
        return row
    first = inspection.sel(stage="layer 1", drop=True)
    power = first.cluster_power.fillna(0)
    total = float(power.sum()) or np.nan
    forms = ["disc", "torus", "clock", "mixed"]
    locking = (power * first.phase_locking).sum(min_count=1) / total
    return row.assign(
        purity=first.purity,
        phase_locking=labelled(
            "", locking, "the first layer's clusters' phase locking, weighted by their power"
        ),
        form_share=labelled(
            "form",
            [float(power.where(first.form == form).sum()) / total for form in forms],
            "share of the first layer's clusters' power",
        ),
    ).assign_coords(form=forms)


def _what_is_missing(run: xr.Dataset, last: Recording) -> Iterator[str]:
    if run.accuracy.isnull().all():
        yield "Without logits there are no accuracies, losses, harmonics or events."
        return
    if last.split is None:
        yield (
            "Without the split there is no training or test accuracy and no excluded loss, and the steps of "
            "memorising and generalising cannot be told. Save a train_mask or train_indices with the "
            f"checkpoints, or give {option('train')}."
        )
    if last.task.harmonics is None:
        yield "The task has no harmonics, so there is no restricted or excluded loss, nor a circuit to see."
    elif not run.is_key.any():
        yield "The last checkpoint has no key harmonic, so there is no restricted or excluded loss."
