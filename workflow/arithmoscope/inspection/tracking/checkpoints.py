"""A run's checkpoints, wherever they lie: each one's step, and a way to record it when its turn comes."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple

from arithmoscope.adapters.options import ReadingOptions
from arithmoscope.adapters.saved import roles
from arithmoscope.adapters.saved.files import READERS, read_content
from arithmoscope.adapters.saved.lens_config import find_config
from arithmoscope.adapters.saved.model_files import checkpoint_kind, read_training
from arithmoscope.adapters.saved.splits import TEST, TRAIN
from arithmoscope.adapters.saved.state_dicts import saved_checkpoints, saved_step
from arithmoscope.adapters.saved.weight_files import saved_weights, split_arrays
from arithmoscope.adapters.sources import record
from arithmoscope.errors import UserError
from arithmoscope.inspection.tracking.file_names import IRRELEVANT, steps_in_names
from arithmoscope.modular.models.file_kinds import RECORDED_RUN
from arithmoscope.recordings.recording import Recording


class Checkpoint(NamedTuple):
    """One checkpoint of a run. `load` records it, and takes the options of `record`."""

    step: int
    name: str
    load: Callable[..., Recording]


class Series(NamedTuple):
    """The checkpoints of one run. `splits` has the files among the checkpoints that may hold the split."""

    name: str
    checkpoints: list[Checkpoint]
    warnings: list[str]
    splits: Sequence[Path] = ()


def find_checkpoints(source: Any) -> Series:
    """A run's checkpoints, in order of step.

    They come from a folder, a run file, several files, a dict by step, or recordings that know their steps.
    """
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        series = _from_files(path.resolve().name, _files_in(path)) if path.is_dir() else _from_run_file(path)
    elif isinstance(source, Mapping) and all(isinstance(step, Integral) for step in source):
        checkpoints = [
            Checkpoint(int(step), f"step {step}", partial(record, model)) for step, model in source.items()
        ]
        series = Series("checkpoints", checkpoints, [])
    elif isinstance(source, list | tuple) and all(isinstance(item, str | os.PathLike) for item in source):
        if len(source) == 1:
            series = find_checkpoints(source[0])
        else:
            series = _from_files("checkpoints", [Path(file).expanduser() for file in source])
    elif isinstance(source, list | tuple) and all(
        isinstance(item, Recording) and item.step is not None for item in source
    ):
        checkpoints = [
            Checkpoint(recording.step, f"step {recording.step}", partial(record, recording))
            for recording in source
        ]
        series = Series("checkpoints", checkpoints, [])
    else:
        series = _from_content("checkpoints", source)
    by_step: dict[int, Checkpoint] = {}
    for checkpoint in series.checkpoints:
        if checkpoint.step in by_step:
            raise UserError(
                f"{by_step[checkpoint.step].name} and {checkpoint.name} are both of step {checkpoint.step}. "
                "Give the checkpoints of one run."
            )
        by_step[checkpoint.step] = checkpoint
    if not by_step:
        raise UserError(" ".join([f"Found no checkpoint in {series.name}.", *series.warnings[:3]]))
    return series._replace(checkpoints=[by_step[step] for step in sorted(by_step)])


def _files_in(folder: Path) -> list[Path]:
    """A folder's readable files, with the one model file of each numbered folder inside.

    An example of those is `checkpoint-500/model.safetensors`.
    """

    def readable(inside: Path) -> list[Path]:
        return [
            path
            for path in sorted(inside.iterdir())
            if path.suffix.lower() in READERS and not IRRELEVANT.search(path.name)
        ]

    files = readable(folder)
    for inner in sorted(folder.iterdir()):
        if inner.is_dir() and re.search(r"\d", inner.name):
            candidates = readable(inner)
            if len(candidates) > 1:
                candidates = [path for path in candidates if "model" in path.name]
            if len(candidates) == 1:
                files.append(candidates[0])
    return files


def _from_files(name: str, files: Sequence[Path]) -> Series:
    """The series of these files, each with the step that its name or its content gives.

    A file such as `final.pt` counts if it says which step it is of, and no other file is of that step.
    """
    splits = [path for path in files if roles.named([path.stem], (*TRAIN, *TEST, "split"))]
    paths = [path for path in files if path not in splits]
    by_folder = len({path.parent for path in paths}) > 1
    shown = [f"{path.parent.name}/{path.name}" if by_folder else path.name for path in paths]
    steps = steps_in_names(
        [label.removesuffix(path.suffix) for label, path in zip(shown, paths, strict=True)]
    )
    initial = [path for path in paths if path.stem == "init"]
    series = Series(name, [], [], [*splits, *initial])
    taken = {*steps}
    for path, label, named_step in zip(paths, shown, steps, strict=True):
        step = _step_inside(path) if named_step is None else named_step
        if step is None:
            series.warnings.append(
                f"Passed over {label}: its step is clear neither from its name nor from what it holds."
            )
        elif named_step is not None or step not in taken:
            taken.add(step)
            series.checkpoints.append(Checkpoint(step, label, partial(record, path)))
    return series


def _step_inside(path: Path) -> int | None:
    try:
        return saved_step(read_content(path))
    except UserError:
        return None


def _from_run_file(path: Path) -> Series:
    if checkpoint_kind(path) == RECORDED_RUN:
        raise UserError(
            f"{path} holds only the last step of your loop, which `inspect` reads. The sweep's dataset has "
            "its curves, and `track(train(task, train=your_loop))` measures every step."
        )
    if read_training(path)[0] is None:
        return _from_content(path.name, read_content(path), path)
    from arithmoscope.adapters.live.networks import kept_networks

    task, networks = kept_networks(path)

    def load(network: Callable[[], Any], **options: Any) -> Recording:
        recording = record(network(), **{**options, "task": options.get("task") or task})
        same = options.get("train") is None and (recording.task.table == task.table).all()
        return recording.with_split(task.split if same else None)

    if not networks:
        raise UserError(
            f"{path} holds only its final weights. Train with the setting `checkpoints` to keep more."
        )
    checkpoints = [
        Checkpoint(step, f"step {step}", partial(load, rebuild)) for step, rebuild in networks.items()
    ]
    return Series(path.name, checkpoints, [])


def _from_content(name: str, content: Any, path: Path | None = None) -> Series:
    if not (saved := saved_checkpoints(content)):
        raise UserError(
            f"{name} is not a run with many checkpoints, which it would have under `checkpoints` or "
            "`state_dicts`. Give a folder or several files, or use `inspect` for one model."
        )
    unnumbered = any(step is None for step, _ in saved)

    def load(label: str, weights: Any, **options: Any) -> Recording:
        state_dict = saved_weights(label, weights, ReadingOptions(weights=options.get("weights")))
        assert state_dict is not None
        return record(
            state_dict._replace(beside=split_arrays(content), config=find_config(content, path)), **options
        )

    checkpoints = []
    for index, (given_step, weights) in enumerate(saved):
        step = index if unnumbered else given_step
        label = f"{name}, checkpoint {step}"
        checkpoints.append(Checkpoint(step or 0, label, partial(load, label, weights)))
    warnings = []
    if unnumbered:
        warnings.append(f"{name} does not give its checkpoints' steps, so they are numbered from 0.")
    return Series(name, checkpoints, warnings)
