"""A run's checkpoints, wherever they lie: each one's step, and a way to record it when its turn comes."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple

from arithmoscope.adapters.saved import roles
from arithmoscope.adapters.saved.files import READERS, read_content
from arithmoscope.adapters.saved.model_files import read_training, saved_weights, split_arrays
from arithmoscope.adapters.saved.splits import TEST, TRAIN
from arithmoscope.adapters.saved.state_dicts import saved_checkpoints, saved_step
from arithmoscope.adapters.sources import record
from arithmoscope.errors import UserError
from arithmoscope.inspection.tracking.file_names import IRRELEVANT, steps_in_names
from arithmoscope.recordings.recording import Recording


class Checkpoint(NamedTuple):
    """`load` takes the options of `record`."""

    step: int
    name: str
    load: Callable[..., Recording]


class Series(NamedTuple):
    """`splits` has the files among the checkpoints that may hold the split."""

    name: str
    checkpoints: list[Checkpoint]
    warnings: list[str]
    splits: Sequence[Path] = ()


def find_checkpoints(source: Any) -> Series:
    """From a folder, a run file, several files, a dict by step, or recordings that know their steps."""
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        series = _from_files(path.resolve().name, _files_in(path)) if path.is_dir() else _from_run_file(path)
    elif isinstance(source, Mapping) and all(isinstance(step, Integral) for step in source):
        series = Series(
            "checkpoints",
            [Checkpoint(int(step), f"step {step}", partial(record, own)) for step, own in source.items()],
            [],
        )
    elif isinstance(source, list | tuple) and all(isinstance(own, str | os.PathLike) for own in source):
        series = (
            find_checkpoints(source[0])
            if len(source) == 1
            else _from_files("checkpoints", [Path(own).expanduser() for own in source])
        )
    elif isinstance(source, list | tuple) and all(
        isinstance(own, Recording) and own.step is not None for own in source
    ):
        series = Series(
            "checkpoints",
            [Checkpoint(own.step, f"step {own.step}", partial(record, own)) for own in source],
            [],
        )
    else:
        series = _from_content("checkpoints", source)
    by_step: dict[int, Checkpoint] = {}
    for one in series.checkpoints:
        if by_step.setdefault(one.step, one) is not one:
            raise UserError(
                f"{by_step[one.step].name} and {one.name} are both of step {one.step}. Give the checkpoints "
                "of one run."
            )
    if not by_step:
        raise UserError(" ".join([f"Found no checkpoint in {series.name}.", *series.warnings[:3]]))
    return series._replace(checkpoints=[by_step[step] for step in sorted(by_step)])


def _files_in(folder: Path) -> list[Path]:
    """With the one model file of each numbered folder inside, as in `checkpoint-500/model.safetensors`."""

    def readable(inside: Path) -> list[Path]:
        return [
            own
            for own in sorted(inside.iterdir())
            if own.suffix.lower() in READERS and not IRRELEVANT.search(own.name)
        ]

    numbered = (own for own in sorted(folder.iterdir()) if own.is_dir() and re.search(r"\d", own.name))
    inner = (
        [own for own in files if len(files) == 1 or "model" in own.name] for files in map(readable, numbered)
    )
    return [*readable(folder), *(files[0] for files in inner if len(files) == 1)]


def _from_files(name: str, files: Sequence[Path]) -> Series:
    """A file such as `final.pt` counts if it says which step it is of, and no other file is of that step."""
    splits = [path for path in files if roles.named([path.stem], (*TRAIN, *TEST, "split"))]
    paths = [path for path in files if path not in splits]
    by_folder = len({path.parent for path in paths}) > 1
    shown = [f"{path.parent.name}/{path.name}" if by_folder else path.name for path in paths]
    steps = steps_in_names([own.removesuffix(path.suffix) for own, path in zip(shown, paths, strict=True)])
    series, taken = (
        Series(name, [], [], [*splits, *(path for path in paths if path.stem == "init")]),
        {*steps},
    )
    for path, called, named in zip(paths, shown, steps, strict=True):
        step = _step_inside(path) if named is None else named
        if step is None:
            series.warnings.append(
                f"Passed over {called}: its step is clear neither from its name nor from what it holds."
            )
        elif named is not None or step not in taken:
            taken.add(step)
            series.checkpoints.append(Checkpoint(step, called, partial(record, path)))
    return series


def _step_inside(path: Path) -> int | None:
    try:
        return saved_step(read_content(path))
    except UserError:
        return None


def _from_run_file(path: Path) -> Series:
    if read_training(path)[0] is None:
        return _from_content(path.name, read_content(path))
    from arithmoscope.adapters.live.jax_models import kept_networks

    task, networks = kept_networks(path)

    def load(network: Callable[[], Any], **options: Any) -> Recording:
        recording = record(network(), **{**options, "task": options.get("task") or task})
        same = options.get("train") is None and (recording.task.table == task.table).all()
        return recording.with_split(task.split if same else None)

    if not networks:
        raise UserError(
            f"{path} holds only its final weights. Train with the setting `checkpoints` to keep more."
        )
    return Series(
        path.name,
        [Checkpoint(step, f"step {step}", partial(load, own)) for step, own in networks.items()],
        [],
    )


def _from_content(name: str, content: Any) -> Series:
    if not (saved := saved_checkpoints(content)):
        raise UserError(
            f"{name} is not a run with many checkpoints, which it would have under `checkpoints` or "
            "`state_dicts`. Give a folder or several files, or use `inspect` for one model."
        )
    unnumbered = any(step is None for step, _ in saved)

    def load(called: str, weights: Any, **options: Any) -> Recording:
        found = saved_weights(called, weights)
        assert found is not None
        return record(found._replace(beside=split_arrays(content)), **options)

    steps = [index if unnumbered else step for index, (step, _) in enumerate(saved)]
    checkpoints = [
        Checkpoint(step or 0, called, partial(load, called, weights))
        for step, (_, weights) in zip(steps, saved, strict=True)
        for called in [f"{name}, checkpoint {step}"]
    ]
    return Series(
        name,
        checkpoints,
        [f"{name} does not give its checkpoints' steps, so they are numbered from 0."] * unnumbered,
    )
